//! Numbers that describe a sequence. Training and prediction both come here.

mod counts;
pub mod paper;
mod spectrum;

pub use counts::{Counter, Counts, kmer_names};
pub use spectrum::power_spectrum;
