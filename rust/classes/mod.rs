//! Naming the class of a non-coding RNA from its sequence and structure.

pub mod description;
pub mod experts;
mod linear;
mod model;
mod network;
mod seeds;
mod shape;
mod task;
mod traits;
mod words;

pub use model::{Classifier, Naming};
pub use task::{CHUNK_BYTES, ClassifyTask};
