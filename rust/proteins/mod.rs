//! Likeness to known proteins, from a compact table of a sample of their words.
//!
//! A word is 11 amino acids in an alphabet that merges those which often replace one another.
//! The alphabet, the sampling and the hashing are part of the model format.

mod hiding;
mod matches;
mod orf_samples;
mod table;
mod tally;
mod words;

pub use hiding::Hiding;
pub use matches::Matches;
pub use orf_samples::{Likeness, OrfSamples, OrfWords};
pub use table::{ProteinTable, TableBuilder};
pub use tally::Tally;
pub use words::WORD_BASES;
