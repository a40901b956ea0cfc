//! A sample of a sequence's words, by which training finds isoforms and near-duplicates.

use crate::error::Result;
use crate::input::Batch;
use crate::output::{Column, Piece, Table};
use crate::pipeline::Task;
use crate::sequence::bases::{AMBIGUOUS, code};
use crate::sequence::tails;

/// Long enough that unrelated transcripts share no word by chance.
const WORD: usize = 24;
/// One word in 2 to this power is kept: the same words in every sequence.
const SPARSENESS: u32 = 4;
/// Follows each record's words.
const END: i64 = -1;

fn is_kept(word: u64) -> bool {
    (word + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SPARSENESS) == 0
}

/// The distinct kept words, two bits a base, in rising order.
fn sketch(letters: &[u8]) -> Vec<i64> {
    let (mut kept, mut word, mut run) = (Vec::new(), 0, 0);
    for base in letters.iter().map(|&letter| code(letter)) {
        run = if base == AMBIGUOUS { 0 } else { run + 1 };
        word = (word << 2 | u64::from(base & 3)) & ((1 << (2 * WORD)) - 1);
        if run >= WORD && is_kept(word) {
            kept.push(word as i64);
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// Lists each record's words, tails aside, and then −1.
pub struct SketchTask;

impl Task for SketchTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let mut words = Vec::new();
        for record in batch.iter() {
            words.extend(sketch(&record.letters[tails::core(record.letters)]));
            words.push(END);
        }
        Ok(Table::new(words.len())
            .with("word", Column::Integer(words))
            .into())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::{plain, random_sequences};

    #[test]
    fn a_sketch_is_the_kept_ones_among_all_windows() {
        let number = |window: &[u8]| window.iter().fold(0, |n, &l| 4 * n + i64::from(code(l)));
        for letters in random_sequences() {
            let text = plain(&letters);
            let clean = text.windows(WORD).filter(|window| !window.contains(&b'N'));
            let kept: BTreeSet<_> = clean.map(number).filter(|&w| is_kept(w as u64)).collect();
            assert_eq!(sketch(&letters), Vec::from_iter(kept));
        }
    }
}
