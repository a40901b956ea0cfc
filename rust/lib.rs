//! The core of lncfast. Only `bindings` knows about Python.

#[cfg(feature = "python")]
mod bindings;
pub mod error;
pub mod model_file;
pub mod simd;
