//! Open reading frames: listing them, scoring their codons, and choosing the likeliest.

pub mod candidates;
pub mod composition;
pub mod finder;
mod frames;
mod located;
mod path;
pub mod scan;
mod search;
mod stretches;

pub use finder::{OrfFinder, ScoredOrf};
pub(crate) use frames::frame_mask;
pub use frames::{Frames, Orf, START, has_open_blocks};
pub use located::{LocatedOrf, Repair};
pub use path::CodingPath;
pub use scan::Scan;
pub use search::OrfSearch;
pub use stretches::Stretches;
