//! Open reading frames: listing them, scoring their codons, and choosing the likeliest.

pub mod candidates;
mod finder;
mod frames;
mod located;
pub mod makeup;
mod path;
pub mod scan;
mod stretches;

pub use finder::{Choice, Finder};
pub(crate) use frames::frame_masks;
pub use frames::{Frames, Orf, START, has_open_blocks, is_stop};
pub use located::{LocatedOrf, ORF_TYPES};
pub use path::Path;
pub use scan::{Reading, Scan};
pub use stretches::Stretches;
