//! Sequences in memory: batches of records, base and codon codes, genetic codes.

pub mod bases;
mod batch;
pub mod conversion;
pub mod genetic_code;
pub mod tails;

pub use bases::Bases;
pub use batch::{Batch, Record};
pub use genetic_code::GeneticCode;
