//! The core of lncfast. `docs/development.md` says which module may use which.

#[cfg(feature = "python")]
mod bindings;
pub mod error;
pub mod features;
pub mod input;
pub mod model_file;
pub mod models;
pub mod orf;
pub mod orientation;
pub mod output;
pub mod pipeline;
pub mod proteins;
pub mod scoring;
pub mod sequence;
pub mod simd;
pub mod structure;
pub mod tasks;
#[cfg(test)]
mod testing;
pub mod threads;
mod word_filter;
