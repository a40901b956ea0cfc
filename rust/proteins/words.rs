//! The words of all three frames of a strand, or of a protein.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use crate::sequence::bases::{AMBIGUOUS_CODON, BLOCK, load};
use crate::sequence::genetic_code::STANDARD;
use crate::simd::write_places;

/// The bases that a word's codons cover.
pub const WORD_BASES: usize = 33;
/// The amino acids that each letter stands for.
const ALPHABET: [&[u8]; 11] = [
    b"AST", b"CU", b"DN", b"EQ", b"FY", b"G", b"H", b"ILMV", b"KR", b"P", b"W",
];
/// The letter of a stop or an unknown amino acid, which no word holds.
const GAP: u8 = 15;
/// A word is sampled if its letters at these bases add up to a multiple of four.
const SAMPLED_BY: [usize; 3] = [9, 15, 18];

const fn letter(amino_acid: u8) -> u8 {
    let mut letter = 0;
    while letter < ALPHABET.len() {
        let mut at = 0;
        while at < ALPHABET[letter].len() {
            if ALPHABET[letter][at] == amino_acid.to_ascii_uppercase() {
                return letter as u8;
            }
            at += 1;
        }
        letter += 1;
    }
    GAP
}

const LETTER_OF_CODON: [u8; BLOCK] = {
    let (mut letters, mut codon) = ([GAP; BLOCK], 0);
    while codon < BLOCK {
        letters[codon] = letter(STANDARD[codon]);
        codon += 1;
    }
    letters
};

/// A word's letters, four bits each, with the unused bits clear.
pub type Word = u64;
/// Set in a protein's first word, and in its last. Those two are kept whether sampled or not.
pub const FIRST: Word = 1 << 16;
pub const LAST: Word = 1 << 17;
/// The word before a selenocysteine is kept with each of these. Such words are so rare that false
/// hits of the filter would outnumber them, unless all three must hit.
pub const BEFORE_SELENOCYSTEINE: [Word; 3] = [1 << 18, 1 << 19, 3 << 18];

/// The letter of the codon that starts at each base, in a reusable buffer.
#[derive(Debug, Default)]
pub struct Letters(Vec<u8>);

impl Letters {
    /// Translates a block of standardised `codons` from each of some `places`, one after another.
    #[inline]
    pub fn translate(
        &mut self,
        level: Level,
        codons: &[u8],
        places: impl ExactSizeIterator<Item = usize>,
    ) {
        let room = (places.len() + 1) * BLOCK;
        if self.0.len() < room {
            self.0.resize(room, GAP);
        }
        let (blocks, _) = self.0[..room].as_chunks_mut::<BLOCK>();
        blocks[places.len()].fill(GAP);
        dispatch!(level, simd => {
            let (table, gap) = (load(simd, &LETTER_OF_CODON, 0), u8x64::splat(simd, GAP));
            for (at, letters) in places.zip(blocks) {
                let codons = load(simd, codons, at);
                let is_ambiguous = codons.simd_eq(AMBIGUOUS_CODON);
                is_ambiguous.select(gap, table.swizzle_dyn(codons & 63)).store_slice(letters);
            }
        });
    }

    /// Lays a protein out in the first frame, so that it meets the same code as a transcript.
    pub fn spell(&mut self, protein: &[u8]) {
        self.0.clear();
        self.0.extend(
            protein
                .iter()
                .flat_map(|&amino_acid| [letter(amino_acid), GAP, GAP]),
        );
        self.0
            .resize(self.0.len().next_multiple_of(BLOCK) + 2 * BLOCK, GAP);
    }

    /// Lists where the sampled words of the first `blocks` start, among the `allowed` bases of each.
    pub fn sample<'a>(
        &self,
        level: Level,
        blocks: usize,
        allowed: u64,
        room: &'a mut Vec<u32>,
    ) -> &'a [u32] {
        let count = dispatch!(level, simd => sample(simd, &self.0, blocks, allowed, room));
        &room[..count]
    }

    /// The word that starts at a base.
    #[inline(always)]
    pub fn word(&self, start: usize) -> Word {
        const THREE_LETTERS: u64 = 0x000F_0000_0F00_000F;
        const TWO_LETTERS: u64 = 0x0F00_000F;
        let bytes = &self.0[start..start + 35];
        let at = |base: usize| bytemuck::pod_read_unaligned::<u64>(&bytes[base..base + 8]).to_le();
        (at(0) & THREE_LETTERS)
            | (at(9) & THREE_LETTERS) << 4
            | (at(18) & THREE_LETTERS) << 8
            | (at(27) & TWO_LETTERS) << 12
    }

    /// How many different letters the word that starts at a base has; none if it has a gap.
    pub fn variety(&self, start: usize) -> Option<u32> {
        let letters = self.0[start..start + WORD_BASES].iter().step_by(3);
        let seen = letters.fold(0u16, |seen, letter| seen | 1 << letter);
        (seen >> GAP == 0).then(|| seen.count_ones())
    }
}

#[simd]
fn sample<S: Simd>(
    simd: S,
    letters: &[u8],
    blocks: usize,
    allowed: u64,
    found: &mut Vec<u32>,
) -> usize {
    let (mut count, mut gaps) = (0, load(simd, letters, 0).simd_eq(GAP).to_bitmask());
    for at in (0..blocks).map(|block| block * BLOCK) {
        let letters = &letters[at..at + 2 * BLOCK];
        let next_gaps = load(simd, letters, BLOCK).simd_eq(GAP).to_bitmask();
        let mut blocked = u128::from(gaps) | u128::from(next_gaps) << BLOCK;
        gaps = next_gaps;
        // Each step doubles how far ahead a gap is seen, from one codon to the word's eleven.
        for bases in [3, 6, 12, 9] {
            blocked |= blocked >> bases;
        }
        let [a, b, c] = SAMPLED_BY;
        let sum = load(simd, letters, a) + load(simd, letters, b) + load(simd, letters, c);
        let starts = (sum & 3).simd_eq(0).to_bitmask() & allowed & !blocked as u64;
        if found.len() < count + 2 * BLOCK {
            found.resize(count + 3 * BLOCK, 0);
        }
        count += match allowed {
            u64::MAX => write_places::<14>(starts, at, &mut found[count..]),
            _ => write_places::<6>(starts, at, &mut found[count..]),
        };
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sequence::{Bases, GeneticCode, Translator};
    use crate::testing::{plain, random_sequences};

    #[test]
    fn each_frames_words_are_those_of_its_protein_spelt_out() {
        let (mut bases, mut letters, mut room) = (Bases::default(), Letters::default(), Vec::new());
        let (mut translator, mut protein, mut total) =
            (Translator::default(), Letters::default(), 0);
        for (_, level) in crate::simd::available() {
            for text in random_sequences().iter().map(|letters| plain(letters)) {
                bases.load(level, &text, false, 0);
                let blocks = (0..bases.blocks()).map(|block| block * BLOCK);
                letters.translate(level, bases.codons(), blocks);
                let found = letters.sample(level, bases.blocks(), u64::MAX, &mut room);
                let mut expected = Vec::new();
                for (start, window) in text.windows(WORD_BASES).enumerate() {
                    let amino_acids = translator.translate(window, GeneticCode::standard());
                    let sum: u8 = SAMPLED_BY
                        .iter()
                        .map(|base| letter(amino_acids[base / 3]))
                        .sum();
                    if !window.contains(&b'N')
                        && !amino_acids.contains(&b'*')
                        && sum.is_multiple_of(4)
                    {
                        protein.spell(amino_acids);
                        expected.push((start as u32, protein.word(0)));
                    }
                }
                let words = found
                    .iter()
                    .map(|&start| (start, letters.word(start as usize)));
                assert_eq!(words.collect::<Vec<_>>(), expected);
                total += expected.len();
            }
        }
        assert!(total > 1000);
    }
}
