//! Which strands to read, and how `auto` decides from the head of an input.

use rayon::prelude::*;

use super::Predictor;
use crate::error::{Error, Result};
use crate::orf::Reading;
use crate::output::Note;
use crate::pipeline::Head;
use crate::sequence::Record;

/// The head ends at this many records or bases, whichever comes first.
const HEAD_RECORDS: usize = 10_000;
const HEAD_BASES: usize = 16_000_000;
/// Records that a thread weighs at a time.
const SHARE: usize = 32;
/// A strand clearly codes if its evidence is this much, and this much over the other's.
const CLEAR_SCORE: f32 = 25.0;
const CLEAR_MARGIN: f32 = 15.0;
/// The share of oriented lncRNAs that clearly code on their other strand: as a rule, and at most
/// (compact genomes, such as the fly's, have many antisense lncRNAs).
const ANTISENSE_SHARE: f64 = 0.03;
const MOST_ANTISENSE: f64 = 0.2;
/// The log-likelihood ratio against the usual share which shows that records are reversed.
const CONVINCING: f64 = 3.4;

/// How records are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strands {
    /// Decide for each input.
    Auto,
    /// As given.
    Forward,
    /// Both, reporting the likelier.
    Both,
    /// As given; a long coding ORF on the other strand makes a non-coding call unsure.
    Oriented,
    /// As given; any coding ORF on the other strand makes a non-coding call unsure.
    Unproven,
}

const NAMES: [(Strands, &str); 5] = [
    (Strands::Auto, "auto"),
    (Strands::Forward, "forward"),
    (Strands::Both, "both"),
    (Strands::Oriented, "oriented"),
    (Strands::Unproven, "unproven"),
];

impl Strands {
    /// The choice that an option or a [`Note::decision`] names.
    pub fn named(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|(_, known)| *known == name);
        found.map(|(strands, _)| *strands).ok_or_else(|| {
            Error::Usage(format!(
                "strand must be auto, forward or both, not {name:?}"
            ))
        })
    }

    fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

/// Whether the strand that scores `this` clearly codes, rather than the one that scores `other`.
pub(super) fn is_clear(this: f32, other: f32) -> bool {
    this >= CLEAR_SCORE && this >= other + CLEAR_MARGIN
}

/// How many records of the head clearly code, on each strand.
#[derive(Debug, Default, Clone, Copy)]
struct Evidence {
    records: usize,
    forward: usize,
    reverse: usize,
}

impl Evidence {
    fn decide(self) -> Strands {
        // Antisense lncRNAs also code in reverse, so reversed mRNAs must outnumber those.
        let others = (self.records - self.forward) as f64;
        let reversed = self.reverse as f64;
        let surprise = |count: f64, share: f64| count * (count.max(0.5) / others / share).ln();
        let ratio = surprise(reversed, ANTISENSE_SHARE)
            + surprise(others - reversed, 1.0 - ANTISENSE_SHARE);
        let unusual = reversed > ANTISENSE_SHARE * others && ratio >= CONVINCING;
        // Random orientation gives about as many each way; antisense lncRNAs alone do not.
        let not_antisense = reversed > MOST_ANTISENSE * others || 2 * self.forward >= self.reverse;
        if unusual && not_antisense && 5 * self.reverse >= self.forward {
            Strands::Both
        } else if self.forward >= 30 && 5 * self.forward >= self.records {
            Strands::Oriented
        } else {
            Strands::Unproven
        }
    }
}

fn add([a, b]: [usize; 2], [c, d]: [usize; 2]) -> [usize; 2] {
    [a + c, b + d]
}

/// Weighs the head of an input; `None` if it has no record.
pub(super) fn survey(head: &mut Head, predictor: &Predictor) -> Option<(Strands, Note)> {
    let (mut seen, mut bases, pool) = (Evidence::default(), 0, head.pool);
    let weigh = |records: &[Record]| {
        let mut reader = predictor.reader();
        let clear = records.iter().map(|record| {
            let forward = Reading::forward(record.letters);
            let [forward, reverse] = [forward, forward.flipped()].map(|r| reader.evidence(r));
            [is_clear(forward, reverse), is_clear(reverse, forward)].map(usize::from)
        });
        clear.fold([0; 2], add)
    };
    head.read(|batch| {
        let wanted = batch
            .iter()
            .take(HEAD_RECORDS - seen.records)
            .take_while(|record| {
                bases += record.letters.len();
                bases - record.letters.len() < HEAD_BASES
            });
        let records: Vec<Record> = wanted.collect();
        let [forward, reverse] = match pool {
            Some(pool) => {
                pool.install(|| records.par_chunks(SHARE).map(weigh).reduce(|| [0; 2], add))
            }
            None => weigh(&records),
        };
        seen.records += records.len();
        seen.forward += forward;
        seen.reverse += reverse;
        seen.records < HEAD_RECORDS && bases < HEAD_BASES
    });
    let (
        strands,
        Evidence {
            records,
            forward,
            reverse,
        },
    ) = (seen.decide(), seen);
    let (choice, meaning) = match strands {
        Strands::Both => ("both strands", "so the input is not oriented"),
        Strands::Oriented => ("the forward strand", "so the input is oriented"),
        _ => (
            "the forward strand",
            "too few to be sure, so a record that codes in reverse gets low confidence",
        ),
    };
    let message = format!(
        "reading {choice}: clear coding sequence is forward in {forward} and reversed in {reverse} \
         of {records} sampled, {meaning}"
    );
    let note = Note {
        input: head.name.into(),
        decision: strands.name(),
        message,
    };
    (records > 0).then_some((strands, note))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typical_heads_get_the_right_decision() {
        let decide = |records, forward, reverse| {
            Evidence {
                records,
                forward,
                reverse,
            }
            .decide()
        };
        assert_eq!(decide(10_000, 4000, 90), Strands::Oriented);
        assert_eq!(decide(10_000, 2000, 2100), Strands::Both);
        assert_eq!(decide(10_000, 80, 4000), Strands::Both);
        assert_eq!(decide(10_000, 300, 200), Strands::Unproven);
        assert_eq!(decide(2000, 16, 168), Strands::Unproven);
        assert_eq!(decide(1, 0, 1), Strands::Both);
        assert_eq!(decide(1, 1, 0), Strands::Unproven);
        assert_eq!(decide(20, 0, 1), Strands::Unproven);
        assert_eq!(decide(500, 497, 3), Strands::Oriented);
    }
}
