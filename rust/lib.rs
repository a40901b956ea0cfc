//! The core of lncfast. Only `bindings` knows about Python.

pub mod annotation;
#[cfg(feature = "python")]
mod bindings;
pub mod classes;
pub mod error;
pub mod features;
pub mod input;
pub mod model_file;
pub mod orf;
pub mod orientation;
pub mod output;
pub mod pipeline;
pub mod predict;
pub mod scoring;
pub mod sequence;
pub mod simd;
pub mod structure;
#[cfg(test)]
mod testing;
