//! ClassCall the class of a non-coding RNA from its sequence and structure.

pub mod description;
pub mod experts;
mod housekeeping;
mod linear;
mod model;
mod network;
mod seeds;
mod shape;
mod traits;
mod words;

pub use model::{ClassCall, Classifier};
