//! Sequences in memory: records, strands, base and codon codes, genetic codes, structures.

pub mod bases;
pub mod dot_bracket;
pub mod genetic_code;
mod record;
mod strand;
pub mod tails;
mod translation;

pub use bases::Bases;
pub use genetic_code::GeneticCode;
pub use record::Record;
pub use strand::{Strand, reverse_complement};
pub use translation::Translator;
