//! Which words of a strand's three frames are known.

use std::ops::Range;

use fearless_simd::Level;

use super::words::{Letters, Word};
use super::{Hiding, ProteinTable, Tally};
use crate::sequence::Bases;
use crate::sequence::bases::BLOCK;

/// One codon in four starts a sampled word.
const BASES_PER_WORD: u32 = 12;

/// The words of the strand that was last looked up, in reusable buffers.
#[derive(Debug, Default)]
pub struct Matches {
    letters: Letters,
    starts: Vec<u32>,
    words: Vec<Word>,
    hits: Vec<bool>,
    known: Vec<u32>,
}

impl Matches {
    /// Looks up the sampled words of all frames.
    pub fn find(&mut self, level: Level, table: &ProteinTable, bases: &Bases, hiding: Hiding) {
        let letters = &mut self.letters;
        let blocks = (0..bases.blocks()).map(|block| block * BLOCK);
        letters.translate(level, bases.codons(), blocks);
        let sampled = letters.sample(level, bases.blocks(), u64::MAX, &mut self.starts);
        let starts = sampled.iter().map(|&start| start as usize);
        self.words.clear();
        self.words
            .extend(starts.map(|start| hiding.apply(letters.word(start), || start, bases.len())));
        table.look_up(&self.words, &mut self.hits);
        let words = sampled.iter().zip(&self.hits);
        self.known.clear();
        self.known
            .extend(words.filter_map(|(&start, &is_hit)| is_hit.then_some(start)));
    }

    /// The first base of each known word, in order.
    pub fn known(&self) -> &[u32] {
        &self.known
    }

    /// How many words were looked up.
    pub fn count(&self) -> usize {
        self.words.len()
    }

    /// The known words of all frames together.
    pub fn all(&self) -> Tally {
        Tally::of(self.known.iter().map(|start| start / BASES_PER_WORD))
    }

    /// Those that start in the codons of `sense`. They lie in them, since no word has a stop.
    pub fn within(&self, sense: Range<usize>) -> Tally {
        let first = self
            .known
            .partition_point(|&at| (at as usize) < sense.start);
        let inside = self.known[first..]
            .iter()
            .take_while(|&&at| (at as usize) < sense.end);
        let in_frame = inside.filter(|&&at| at as usize % 3 == sense.start % 3);
        Tally::of(in_frame.map(|start| start / BASES_PER_WORD))
    }
}
