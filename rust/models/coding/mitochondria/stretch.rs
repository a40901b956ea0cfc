//! Codons of one frame, from one TAA or TAG to the next.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, EVERY_THIRD, codon_of, load};
use crate::sequence::genetic_code::STANDARD;

const AMINO_ACIDS: &[u8; 20] = b"ACDEFGHIKLMNPQRSTVWY";
/// The residue of AGA and AGG, which are serine in invertebrates and stops in vertebrates.
pub const AGR: u8 = 20;
/// The residue of an ambiguous codon.
pub const UNKNOWN: u8 = 21;
/// The amino acids and those two.
pub const RESIDUES: usize = 22;

/// Each codon's residue, in the order of [`AMINO_ACIDS`]. Both codes read TGA as W and ATA as M.
pub const RESIDUE_OF: [u8; 65] = {
    let mut meanings = *STANDARD;
    meanings[codon_of(b"TGA") as usize] = b'W';
    meanings[codon_of(b"ATA") as usize] = b'M';
    let (mut residues, mut at) = ([UNKNOWN; 65], 0);
    while at < 65 * AMINO_ACIDS.len() {
        if meanings[at % 65] == AMINO_ACIDS[at / 65] {
            residues[at % 65] = (at / 65) as u8;
        }
        at += 1;
    }
    residues[codon_of(b"AGA") as usize] = AGR;
    residues[codon_of(b"AGG") as usize] = AGR;
    residues
};

pub struct Stretch<'a> {
    /// Its bases in the trimmed strand, without the stop.
    pub span: Range<usize>,
    /// The codon that starts at each of them.
    codons: &'a [u8],
}

impl<'a> Stretch<'a> {
    /// The one that holds the codon at `at`, or that this codon stops.
    pub fn around(level: Level, bases: &'a Bases, at: usize) -> Self {
        let span = dispatch!(level, simd => between_stops(simd, bases, at));
        Self {
            codons: &bases.codons()[span.clone()],
            span,
        }
    }

    pub fn codons(&self) -> impl ExactSizeIterator<Item = u8> {
        self.codons.as_chunks::<3>().0.iter().map(|codon| codon[0])
    }

    pub fn residues(&self) -> Vec<u8> {
        let codons = self.codons();
        codons.map(|codon| RESIDUE_OF[usize::from(codon)]).collect()
    }
}

#[simd]
fn between_stops<S: Simd>(simd: S, bases: &Bases, at: usize) -> Range<usize> {
    // A step of 63 keeps the frame. TAA and TAG differ in one bit.
    const STEP: usize = BLOCK - 1;
    let stops = |from: usize| {
        let codons = load(simd, bases.codons(), from) | 2;
        codons.simd_eq(codon_of(b"TAG")).to_bitmask() & EVERY_THIRD
    };
    let (mut start, mut end, last) = (at, at, bases.len() - (bases.len() - at) % 3);
    while start >= 3 {
        let from = start.checked_sub(STEP).unwrap_or(at % 3);
        let before = stops(from) & ((1 << (start - from)) - 1);
        if before != 0 {
            start = from + before.ilog2() as usize + 3;
            break;
        }
        start = from;
    }
    while end < last {
        let after = stops(end);
        if after != 0 {
            end += after.trailing_zeros() as usize;
            break;
        }
        end += STEP;
    }
    start..end.min(last)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plain, random_sequences};

    #[test]
    fn a_stretch_equals_a_walk_codon_by_codon() {
        let (mut random, mut bases) = (fastrand::Rng::with_seed(6), Bases::default());
        for (_, level) in crate::simd::available() {
            for letters in random_sequences().iter().filter(|s| s.len() >= 3) {
                let (text, at) = (plain(letters), random.usize(..letters.len() - 2));
                let is_open = |at: usize| {
                    (text.get(at..at + 3)).is_some_and(|codon| !matches!(codon, b"TAA" | b"TAG"))
                };
                let mut span = at..at;
                while span.start >= 3 && is_open(span.start - 3) {
                    span.start -= 3;
                }
                while is_open(span.end) {
                    span.end += 3;
                }
                bases.load(level, letters, false, 0);
                assert_eq!(Stretch::around(level, &bases, at).span, span);
            }
        }
    }
}
