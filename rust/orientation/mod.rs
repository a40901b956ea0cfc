//! Which strands to read, judged along the whole of an input from the ORFs of its records.

mod mixtures;
mod tally;
mod tracker;
mod vote;

pub use tally::Tally;
pub use tracker::Tracker;
pub use vote::{CodingOrf, Vote};

use crate::error::{Error, Result};

/// How a record is read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StrandChoice {
    /// As given, on the user's or the annotation's word.
    Forward,
    /// On both strands; the likelier is reported.
    Both,
    /// As given, because the mRNAs around it are forward.
    Oriented,
    /// As given, because the reversed ORFs around it look like those of antisense lncRNAs.
    /// No mRNAs confirm that, so a record that codes in reverse is not trusted to be a lncRNA.
    Unproven,
    /// As given unless it clearly codes in reverse, because its neighbours show too little.
    Undecided,
}

impl StrandChoice {
    const NAMES: [(Self, &str); 5] = [
        (Self::Forward, "forward"),
        (Self::Both, "both"),
        (Self::Oriented, "oriented"),
        (Self::Unproven, "unproven"),
        (Self::Undecided, "undecided"),
    ];
    /// The decision for an input of which only some parts are read on both strands.
    const MIXED: &str = "mixed";

    /// The choice that an option or a note's decision names; none for `auto`.
    pub fn named(name: &str) -> Result<Option<Self>> {
        match Self::NAMES.iter().find(|(_, known)| *known == name) {
            Some((strands, _)) => Ok(Some(*strands)),
            // Such a decision does not say which part a record came from.
            None if name == Self::MIXED => Ok(Some(Self::Undecided)),
            None if name == "auto" => Ok(None),
            None => Err(Error::Usage(format!(
                "strand must be auto, forward or both, not {name:?}"
            ))),
        }
    }

    /// Whether a record's own vote can change its call.
    pub fn depends_on_votes(self) -> bool {
        !matches!(self, Self::Forward | Self::Both)
    }

    /// The word for it in a note's decision.
    pub fn name(self) -> &'static str {
        let found = Self::NAMES.iter().find(|(known, _)| *known == self);
        found.map_or("", |(_, name)| name)
    }
}
