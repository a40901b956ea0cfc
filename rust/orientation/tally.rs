//! Counts of an input's votes and decisions, and the words in which users are told of them.

use super::{StrandChoice, Vote};

/// What has been seen and decided in one input.
#[derive(Debug, Default)]
pub struct Tally {
    forward_votes: usize,
    reverse_votes: usize,
    both: usize,
    oriented: usize,
    unproven: usize,
    undecided: usize,
    last: Option<StrandChoice>,
}

impl Tally {
    pub(super) fn count_vote(&mut self, vote: Vote) {
        self.forward_votes += usize::from(vote.is_forward());
        self.reverse_votes += usize::from(vote.is_reverse());
    }

    pub(super) fn count_block(&mut self, strands: StrandChoice, records: usize) {
        self.last = Some(strands);
        match strands {
            StrandChoice::Both => self.both += records,
            StrandChoice::Forward | StrandChoice::Oriented => self.oriented += records,
            StrandChoice::Undecided => self.undecided += records,
            StrandChoice::Unproven => self.unproven += records,
        }
    }

    /// The latest decision.
    pub fn last(&self) -> Option<StrandChoice> {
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
            return Some((StrandChoice::MIXED, message));
        }
        let (strands, reading) = if self.both > 0 {
            (StrandChoice::Both, "so both strands are read")
        } else if self.oriented > self.unproven {
            (
                StrandChoice::Oriented,
                "so the input is oriented and is read forward",
            )
        } else if self.unproven > 0 {
            (
                StrandChoice::Unproven,
                "as among oriented lncRNAs, so the input is read forward",
            )
        } else {
            let reading = "which does not show the orientation, so a record is read forward \
                           unless it clearly codes in reverse";
            (StrandChoice::Undecided, reading)
        };
        Some((strands.name(), format!("{votes}, {reading}")))
    }
}
