//! The words of known proteins.

use super::words::{BEFORE_SELENOCYSTEINE, FIRST, LAST, Letters, WORD_BASES, Word};
use crate::error::Result;
use crate::model_file::ModelFile;
use crate::sequence::bases::BLOCK;
use crate::word_filter::WordFilter;

/// The arrays of a model file that may hold a filter: the shipped words, and the user's own.
const ARRAYS: [&str; 2] = ["proteins.known", "proteins.own"];
const BITS_PER_WORD: usize = 12;
/// A word of fewer different letters occurs in repeats of any kind, and is not kept.
const LEAST_VARIETY: u32 = 5;

/// The filters of a model.
#[derive(Debug)]
pub struct ProteinTable(Vec<WordFilter>);

impl ProteinTable {
    /// The table of a model file that has one.
    pub fn load(file: &ModelFile) -> Result<Option<Self>> {
        let filters = ARRAYS
            .iter()
            .filter_map(|name| WordFilter::load(file, name).transpose());
        let filters = filters.collect::<Result<Vec<_>>>()?;
        Ok((!filters.is_empty()).then_some(Self(filters)))
    }

    /// Says for each word whether it is in the table.
    pub(super) fn look_up(&self, words: &[Word], hits: &mut Vec<bool>) {
        hits.clear();
        hits.resize(words.len(), false);
        self.0.iter().for_each(|filter| filter.mark(words, hits));
    }
}

/// Gathers the words of proteins, and makes a filter of them.
#[derive(Debug, Default)]
pub struct TableBuilder {
    words: Vec<Word>,
    letters: Letters,
    starts: Vec<u32>,
}

impl TableBuilder {
    /// Adds a protein's sampled words, and its first, its last, and those before a selenocysteine.
    pub fn add(&mut self, protein: &[u8]) {
        let protein = protein.strip_suffix(b"*").unwrap_or(protein);
        let Some(last) = (3 * protein.len()).checked_sub(WORD_BASES) else {
            return;
        };
        let letters = &mut self.letters;
        letters.spell(protein);
        let starts = letters.sample(
            crate::simd::level(),
            last / BLOCK + 1,
            u64::MAX,
            &mut self.starts,
        );
        let starts = starts.iter().map(|&start| start as usize);
        let varied = starts.filter(|&start| letters.variety(start) >= Some(LEAST_VARIETY));
        self.words.extend(varied.map(|start| letters.word(start)));
        let selenocysteines = memchr::memchr2_iter(b'U', b'u', protein);
        let before = selenocysteines.filter_map(|at| (3 * at).checked_sub(WORD_BASES));
        let before = before.flat_map(|start| BEFORE_SELENOCYSTEINE.map(|mark| (start, mark)));
        for (start, mark) in [(0, FIRST), (last, LAST)].into_iter().chain(before) {
            self.words
                .extend(letters.variety(start).map(|_| letters.word(start) | mark));
        }
    }

    /// The filter, as a model file holds it.
    pub fn finish(self) -> Vec<u8> {
        WordFilter::build(self.words, BITS_PER_WORD)
    }
}
