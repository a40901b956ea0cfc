//! A quick screen for housekeeping RNAs, by the 16-mers that known ones have.
//!
//! These RNAs are so conserved that even a piece of a new genus's shares many words with them.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::model_file::{ModelFile, damaged};
use crate::sequence::tails;
use crate::word_filter::WordFilter;

const WORD: usize = 16;
/// A word is looked up at every so many bases.
const STRIDE: usize = 4;
const BITS_PER_WORD: usize = 20;
/// A record is rRNA if this share of its words is known, counting so many more as unknown.
const RRNA_SHARE: f32 = 0.06;
const SPARE_WORDS: usize = 25;
/// It also is if it has this many known words, as a long precursor or a chimera does.
const RRNA_WORDS: usize = 100;
/// No small RNA makes up most of a longer record.
const LONGEST_SMALL_RNA: usize = 1600;
/// A record is a small RNA if this share of its words is known. Below that, it may merely host one.
const SMALL_RNA_SHARE: f32 = 0.55;

/// The words of rRNAs, and those of the small RNAs.
pub struct Screen {
    rrna: WordFilter,
    small: WordFilter,
}

impl Screen {
    /// Checks a model file and makes it ready.
    pub fn load(file: &ModelFile) -> Result<Self> {
        if file.setting::<String>("method")? != "housekeeping" {
            return Err(Error::Model(
                "this model does not screen for housekeeping RNAs".into(),
            ));
        }
        let filter = |name| WordFilter::load(file, name)?.ok_or_else(|| damaged("it has no words"));
        Ok(Self {
            rrna: filter("rrna")?,
            small: filter("small")?,
        })
    }

    /// Whether a record is a known housekeeping RNA, a close relative, or a piece of an rRNA.
    ///
    /// Both strands count: what is antisense to such an RNA is an artefact of its abundance.
    pub fn knows(&self, letters: &[u8]) -> bool {
        let letters = &letters[tails::core(letters)];
        let words: Vec<u64> = sampled_words(letters).collect();
        let hits = |filter: &WordFilter, words: &[u64]| {
            let mut hits = vec![false; words.len()];
            filter.mark(words, &mut hits);
            hits.into_iter().filter(|&is_hit| is_hit).count()
        };
        // Most records have no known word, and a sample of their words shows that.
        let known = |filter: &WordFilter, step: usize| {
            let sample: Vec<u64> = words.iter().step_by(step).copied().collect();
            if hits(filter, &sample) > 0 {
                hits(filter, &words)
            } else {
                0
            }
        };
        let of_rrna = known(&self.rrna, (words.len() / 48).clamp(1, 8));
        if of_rrna >= RRNA_WORDS
            || of_rrna as f32 >= RRNA_SHARE * (words.len() + SPARE_WORDS) as f32
        {
            return true;
        }
        letters.len() <= LONGEST_SMALL_RNA
            && known(&self.small, 8) as f32 >= SMALL_RNA_SHARE * words.len().max(1) as f32
    }
}

/// Two bits for each base, of whichever strand gives the smaller number.
#[inline]
fn sampled_words(letters: &[u8]) -> impl Iterator<Item = u64> {
    let (mut word, mut other) = (0u32, 0u32);
    let mut add = move |four: &[u8; STRIDE]| {
        // These two bits are 0, 1, 2 and 3 for A, C, T or U, and G, in either case.
        let bases = u32::from_le_bytes(*four) >> 1 & 0x0303_0303;
        word = word << 8 | bases.wrapping_mul(0x4010_0401) >> 24;
        other = other >> 8 | ((bases ^ 0x0202_0202).wrapping_mul(0x0104_1040) & 0xFF00_0000);
        u64::from(word.min(other))
    };
    let fours = letters.as_chunks().0;
    let (first, rest) = fours.split_at(fours.len().min(WORD / STRIDE - 1));
    first.iter().for_each(|four| _ = add(four));
    rest.iter().map(add)
}

/// The array of the words that `sequences` have, each of which counts as often as its number says.
/// A word must be seen twice, which leaves out errors and what is particular to one species.
pub fn filter_of<'a>(sequences: impl Iterator<Item = (&'a [u8], u32)>) -> Vec<u8> {
    let mut counts: HashMap<u64, u32> = HashMap::new();
    for (letters, weight) in sequences {
        let windows = letters.windows(WORD).filter(|window| is_telling(window));
        let mut words: Vec<u64> = windows.flat_map(sampled_words).collect();
        words.sort_unstable();
        words.dedup();
        words
            .into_iter()
            .for_each(|word| *counts.entry(word).or_default() += weight);
    }
    counts.retain(|_, count| *count >= 2);
    WordFilter::build(counts.into_keys().collect(), BITS_PER_WORD)
}

/// False for a word with an ambiguous base, and for one that simple repeats have too.
fn is_telling(word: &[u8]) -> bool {
    use crate::sequence::bases::{AMBIGUOUS_CODON, codon_of};
    let triplets = word
        .windows(3)
        .map(|three| codon_of(&[three[0], three[1], three[2]]));
    let seen = triplets.fold(0u128, |seen, triplet| seen | 1 << triplet);
    let strong = word
        .iter()
        .filter(|letter| b"CGcg".contains(letter))
        .count();
    seen >> AMBIGUOUS_CODON == 0 && seen.count_ones() >= 9 && (2..=WORD - 2).contains(&strong)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sequence::reverse_complement;

    #[test]
    fn a_word_is_its_bases_on_either_strand_in_any_spelling() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let mut letters: Vec<u8> = (0..40).map(|_| b"ACGT"[random.usize(..4)]).collect();
            let number = |word: &[u8]| {
                let place = |base| b"ACTG".iter().position(|own| own == base).unwrap() as u64;
                word.iter().fold(0, |number, base| number * 4 + place(base))
            };
            let forward: Vec<u64> = letters.windows(WORD).step_by(STRIDE).map(number).collect();
            let rna = String::from_utf8_lossy(&letters)
                .to_lowercase()
                .replace('t', "u");
            reverse_complement(&mut letters);
            let back = letters.windows(WORD).step_by(STRIDE).rev().map(number);
            let expected = forward
                .into_iter()
                .zip(back)
                .map(|(one, other)| one.min(other));
            assert!(sampled_words(rna.as_bytes()).eq(expected));
        }
    }
}
