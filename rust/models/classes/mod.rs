//! Tells the class of a non-coding RNA from its sequence and structure.
//!
//! The default method is stacked: base learners score each class, and a perceptron weighs those
//! scores together with descriptors of the RNA.

pub mod base_learners;
mod descriptors;
pub mod features;
mod linear;
mod model;
mod pairing;
mod seeds;
mod words;

pub use model::{ClassCall, ClassModel, OTHER};
pub use seeds::MAX_CLASSES;
