//! A few words of each of many ORFs, which are looked up together.

use std::ops::Range;

use fearless_simd::Level;

use super::words::{BEFORE_SELENOCYSTEINE, FIRST, LAST, Letters, WORD_BASES, Word};
use super::{Hiding, ProteinTable, Tally};
use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, EVERY_THIRD};

/// A window is one vector of bases, in which words start at this many codons.
const STARTS: usize = (BLOCK - WORD_BASES) / 3 + 1;
/// These cover an ORF of 120 codons. In a longer one they are spread evenly.
const MOST_WINDOWS: usize = 10;

/// What the table says of one ORF's words.
#[derive(Debug, Clone, Copy, Default)]
pub struct OrfWords {
    /// How many were looked up.
    pub count: usize,
    /// The known ones.
    pub tally: Tally,
    /// Whether a known protein starts as it does.
    pub is_start_known: bool,
    /// Whether one ends as it does.
    pub is_end_known: bool,
}

impl OrfWords {
    /// The share of the ORF that looks like known protein.
    pub fn known_share(self) -> f32 {
        self.tally.covered as f32 / self.count.max(1) as f32
    }
}

/// How like a known protein an ORF is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Likeness {
    /// The share of it that looks like one; NaN, the default, where no protein is known.
    pub share: f32,
    /// Whether a known protein starts as it does.
    pub is_start_known: bool,
    /// Whether one ends as it does.
    pub is_end_known: bool,
}

impl Likeness {
    /// From this share, an ORF counts as a known protein.
    pub const KNOWN_SHARE: f32 = 0.25;

    /// Whether a good part of the ORF looks like one.
    pub fn is_known(self) -> bool {
        self.share >= Self::KNOWN_SHARE
    }
}

impl Default for Likeness {
    fn default() -> Self {
        Self {
            share: f32::NAN,
            is_start_known: false,
            is_end_known: false,
        }
    }
}

impl From<OrfWords> for Likeness {
    fn from(words: OrfWords) -> Self {
        Self {
            share: words.known_share(),
            is_start_known: words.is_start_known,
            is_end_known: words.is_end_known,
        }
    }
}

/// Reusable buffers.
#[derive(Debug, Default)]
pub struct OrfSamples {
    letters: Letters,
    starts: Vec<u32>,
    /// Each ORF's sampled words, then its first and its last.
    words: Vec<Word>,
    counts: Vec<usize>,
    hits: Vec<bool>,
}

impl OrfSamples {
    /// Takes the words of the codons of `sense`.
    pub fn add(&mut self, level: Level, bases: &Bases, sense: Range<usize>, hiding: Hiding) {
        let Some(last_codon) = sense.len().checked_sub(WORD_BASES).map(|bases| bases / 3) else {
            return self.counts.push(0);
        };
        let count = (last_codon / STARTS + 1).min(MOST_WINDOWS);
        let reach = (last_codon + 1).max(MOST_WINDOWS * STARTS) - STARTS;
        let windows: [usize; MOST_WINDOWS] =
            std::array::from_fn(|window| sense.start + 3 * (window * reach / (MOST_WINDOWS - 1)));
        let letters = &mut self.letters;
        letters.translate(level, bases.codons(), windows[..count].iter().copied());
        let in_frame = EVERY_THIRD & ((1 << (3 * STARTS)) - 1);
        let starts = letters.sample(level, count, in_frame, &mut self.starts);
        let last = (count - 1) * BLOCK + sense.end - WORD_BASES - windows[count - 1];
        let word = |start: usize| {
            let place = || windows[start / BLOCK] + start % BLOCK;
            hiding.apply(letters.word(start), place, bases.len())
        };
        let before = self.words.len();
        let inside = starts.partition_point(|&start| start as usize <= last);
        let starts = starts[..inside].iter();
        self.words.extend(starts.map(|&start| word(start as usize)));
        self.words.extend([word(0) | FIRST, word(last) | LAST]);
        self.counts.push(self.words.len() - before);
    }

    /// Whether a known protein has a selenocysteine after the word that ends at the base `end`.
    pub fn precedes_selenocysteine(
        &mut self,
        level: Level,
        table: &ProteinTable,
        bases: &Bases,
        end: usize,
    ) -> bool {
        end.checked_sub(WORD_BASES).is_some_and(|start| {
            self.letters
                .translate(level, bases.codons(), std::iter::once(start));
            let word = self.letters.word(0);
            table.look_up(
                &BEFORE_SELENOCYSTEINE.map(|mark| word | mark),
                &mut self.hits,
            );
            self.hits.iter().all(|&is_hit| is_hit)
        })
    }

    /// The result for each ORF that was added since the last call.
    pub fn look_up(&mut self, table: &ProteinTable) -> impl Iterator<Item = OrfWords> {
        table.look_up(&self.words, &mut self.hits);
        self.words.clear();
        let mut rest = self.hits.as_slice();
        self.counts.drain(..).map(move |count| {
            let Some(&[ref hits @ .., is_start_known, is_end_known]) = rest.split_off(..count)
            else {
                return OrfWords::default();
            };
            OrfWords {
                count: hits.len(),
                tally: Tally::of(
                    (0..)
                        .zip(hits)
                        .filter_map(|(at, &is_hit)| is_hit.then_some(at)),
                ),
                is_start_known,
                is_end_known,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model_file::ModelFile;
    use crate::proteins::{Matches, TableBuilder};
    use crate::sequence::{GeneticCode, Translator};

    #[test]
    fn a_short_orf_has_all_its_words_sampled_and_a_long_one_a_fair_share() {
        let (mut random, mut bases) = (fastrand::Rng::with_seed(7), Bases::default());
        let (mut samples, mut matches) = (OrfSamples::default(), Matches::default());
        for (_, level) in crate::simd::available() {
            for codons in (30..=120).chain([900]) {
                let mut letters = b"CC".to_vec();
                for _ in 0..codons {
                    let bases = [&b"ACG"[..], b"ACGT", b"ACGT"];
                    letters.extend(bases.map(|bases| *random.choice(bases).unwrap()));
                }
                let mut translator = Translator::default();
                let protein = translator.translate(&letters[2..], GeneticCode::standard());
                let (mut builder, mut file) = (TableBuilder::default(), ModelFile::default());
                builder.add(&protein[..codons / 2]);
                file.insert("proteins.own", &builder.finish());
                let table = ProteinTable::load(&file).unwrap().unwrap();
                bases.load(level, &letters, false, 0);
                samples.add(level, &bases, 2..letters.len(), Hiding::default());
                let sample = samples.look_up(&table).next().unwrap();
                matches.find(level, &table, &bases, Hiding::default());
                assert!(sample.is_start_known);
                match codons {
                    ..=120 => assert_eq!(sample.tally.hits, matches.within(2..letters.len()).hits),
                    _ => assert!((sample.known_share() - 0.5).abs() < 0.25),
                }
            }
        }
    }
}
