//! An ORF as users see it: on the sequence as given, tails included.

use std::ops::Range;

use super::{Orf, Reading};
use crate::sequence::GeneticCode;
use crate::sequence::bases::{AMBIGUOUS, code, codon};

/// The values of the `orf_type` column, in the order of [`LocatedOrf::type_index`].
pub const ORF_TYPES: [&str; 5] = [
    "complete",
    "5prime_partial",
    "3prime_partial",
    "internal",
    "none",
];

/// Whole codons of the input sequence, with the stop where there is one.
#[derive(Debug, Clone, PartialEq)]
pub struct LocatedOrf {
    /// 0-based and half-open, counted on the sequence as given whichever the strand.
    pub span: Range<usize>,
    /// Whether it begins with a start codon.
    pub has_start: bool,
    /// Whether it ends with a stop codon.
    pub has_stop: bool,
}

impl LocatedOrf {
    /// Places an ORF of a strand that lost `trimmed` bases at its 5' end.
    ///
    /// An open end runs on through the tail, and a stop counts only if the input has all of it.
    pub fn new(orf: Orf, trimmed: usize, reading: Reading, genetic_code: &GeneticCode) -> Self {
        let length = reading.letters.len();
        let base = |at: usize| match reading.reverse {
            false => code(reading.letters[at]),
            true => 3u8
                .checked_sub(code(reading.letters[length - 1 - at]))
                .unwrap_or(AMBIGUOUS),
        };
        let stops_at = |at: usize| {
            genetic_code.amino_acid(codon([base(at), base(at + 1), base(at + 2)])) == b'*'
        };
        let mut start = orf.start as usize + trimmed;
        while !orf.has_start && start >= 3 && !stops_at(start - 3) {
            start -= 3;
        }
        let (mut end, mut has_stop) = (orf.end as usize + trimmed - 3, false);
        while !has_stop && end + 3 <= length {
            has_stop = stops_at(end);
            end += 3;
        }
        let span = match reading.reverse {
            false => start..end,
            true => length - end..length - start,
        };
        Self {
            span,
            has_start: orf.has_start,
            has_stop,
        }
    }

    /// Its place in [`ORF_TYPES`].
    pub fn type_index(orf: Option<&Self>) -> usize {
        orf.map_or(4, |orf| {
            usize::from(!orf.has_start) + 2 * usize::from(!orf.has_stop)
        })
    }
}
