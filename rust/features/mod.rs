//! Numbers that describe a sequence. Training and prediction both come here.

mod counts;
pub mod fickett;
pub mod isoelectric;
pub mod kmers;
pub mod lncrnapred;
pub mod micropeptides;
pub mod repeats;
mod spectrum;

pub use counts::{Counter, Counts, kmer_names};
pub use spectrum::power_spectrum;
