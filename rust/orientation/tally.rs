//! Counts of an input's votes and decisions, and the words in which users are told of them.

use super::{Strands, Vote};

/// What has been seen and decided in one input.
#[derive(Debug, Default)]
pub struct Tally {
    forward_votes: usize,
    reverse_votes: usize,
    both: usize,
    oriented: usize,
    unproven: usize,
    undecided: usize,
    last: Option<Strands>,
}

impl Tally {
    pub(super) fn count_vote(&mut self, vote: Vote) {
        self.forward_votes += usize::from(vote.is_forward());
        self.reverse_votes += usize::from(vote.is_reverse());
    }

    pub(super) fn count_block(&mut self, strands: Strands, records: usize) {
        self.last = Some(strands);
        match strands {
            Strands::Both => self.both += records,
            Strands::Forward | Strands::Oriented => self.oriented += records,
            Strands::Undecided => self.undecided += records,
            Strands::Unproven => self.unproven += records,
        }
    }

    /// The latest decision.
    pub fn last(&self) -> Option<Strands> {
        self.last
    }

    /// The decision as a word, and as a sentence; none before any record is judged.
    pub fn decision(&self) -> Option<(&'static str, String)> {
        self.last?;
        let (forward, reverse) = (self.forward_votes, self.reverse_votes);
        let votes = format!(
            "{forward} {} forward and {reverse} in reverse",
            if forward == 1 {
                "record clearly codes"
            } else {
                "records clearly code"
            }
        );
        let as_given = self.oriented + self.unproven;
        if self.both > 0 && as_given > 0 {
            let message = format!(
                "only part of the input is oriented, so {as_given} records are read forward and {} \
                 on both strands",
                self.both + self.undecided
            );
            return Some((Strands::MIXED, message));
        }
        let (strands, reading) = if self.both > 0 {
            (Strands::Both, "so both strands are read")
        } else if self.oriented > self.unproven {
            (
                Strands::Oriented,
                "so the input is oriented and is read forward",
            )
        } else if self.unproven > 0 {
            (
                Strands::Unproven,
                "as among oriented lncRNAs, so the input is read forward",
            )
        } else {
            let reading = "which does not show the orientation, so a record is read forward \
                           unless it clearly codes in reverse";
            (Strands::Undecided, reading)
        };
        Some((strands.name(), format!("{votes}, {reading}")))
    }
}
