//! A set of words as a Bloom filter whose bits for one word lie side by side.

use bytes::Bytes;

use super::words::{BEFORE_SELENOCYSTEINE, FIRST, LAST, Letters, WORD_BASES, Word};
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};
use crate::sequence::bases::BLOCK;
use crate::simd::prefetch;

/// The arrays of a model file that may hold a filter: the shipped words, and the user's own.
const ARRAYS: [&str; 2] = ["proteins.known", "proteins.own"];
const BLOCK_BYTES: usize = 16;
/// With this many bits for each word, about one absent word in 150 is taken for present.
const BITS_PER_WORD: usize = 12;
/// A word of fewer different letters occurs in repeats of any kind, and is not kept.
const LEAST_VARIETY: u32 = 5;

const fn mixed(number: u64) -> u64 {
    let product = (number ^ 0x243F_6A88_85A3_08D3) as u128 * 0x9E37_79B9_7F4A_7C15;
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// Masks of four bits. A word sets one in each half of its block.
static MASKS: [u64; 1024] = {
    let (mut masks, mut index, mut draw) = ([0u64; 1024], 0, 0);
    while index < masks.len() {
        masks[index] |= 1 << (mixed(draw) >> 58);
        index += (masks[index].count_ones() == 4) as usize;
        draw += 1;
    }
    masks
};

/// The index of a hash's block among so many.
#[inline(always)]
fn place(hash: u64, blocks: usize) -> usize {
    (((hash >> 32) * blocks as u64) >> 32) as usize
}

/// Its bits in that block.
#[inline(always)]
fn bits(hash: u64) -> u128 {
    let mask = |shift: u32| u128::from(MASKS[(hash >> shift) as usize % MASKS.len()]);
    mask(12) << 64 | mask(22)
}

/// The words of known proteins. Its memory is that of the model file: a copy in huge pages
/// measured no faster.
#[derive(Debug)]
pub struct ProteinTable(Vec<Bytes>);

impl ProteinTable {
    /// The table of a model file that has one.
    pub fn load(file: &ModelFile) -> Result<Option<Self>> {
        let filters: Vec<Bytes> = ARRAYS.iter().filter_map(|name| file.bytes(name)).collect();
        let is_cut =
            |filter: &Bytes| filter.is_empty() || !filter.len().is_multiple_of(BLOCK_BYTES);
        if filters.iter().any(is_cut) {
            return Err(damaged("its table of proteins is cut short"));
        }
        Ok((!filters.is_empty()).then_some(Self(filters)))
    }

    /// Says for each word whether it is in the table.
    pub(super) fn look_up(&self, words: &[Word], hits: &mut Vec<bool>) {
        hits.clear();
        hits.resize(words.len(), false);
        for filter in &self.0 {
            match words.len() {
                ..=32 => look_up::<32>(filter, words, hits),
                _ => look_up::<256>(filter, words, hits),
            }
        }
    }
}

/// The filter is larger than the cache. A loop that does nothing but fetch `AT_A_TIME` blocks lets
/// the processor wait for dozens at once.
fn look_up<const AT_A_TIME: usize>(filter: &[u8], words: &[Word], hits: &mut [bool]) {
    let (blocks, _) = filter.as_chunks::<BLOCK_BYTES>();
    let (mut places, mut fetched) = ([&blocks[0]; AT_A_TIME], [0u128; AT_A_TIME]);
    for (words, hits) in words.chunks(AT_A_TIME).zip(hits.chunks_mut(AT_A_TIME)) {
        for (&word, block) in words.iter().zip(&mut places) {
            *block = &blocks[place(mixed(word), blocks.len())];
            // A model file does not align its arrays, so a block may lie in two lines.
            prefetch(&block[0]);
            prefetch(&block[BLOCK_BYTES - 1]);
        }
        for (block, copy) in places[..words.len()].iter().zip(&mut fetched) {
            *copy = u128::from_le_bytes(**block);
        }
        for ((&word, block), hit) in words.iter().zip(&fetched).zip(hits) {
            *hit |= !block & bits(mixed(word)) == 0;
        }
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
        letters.sample(
            crate::simd::level(),
            last / BLOCK + 1,
            u64::MAX,
            &mut self.starts,
        );
        let starts = self.starts.iter().map(|&start| start as usize);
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
    pub fn finish(mut self) -> Vec<u8> {
        self.words.sort_unstable();
        self.words.dedup();
        let blocks = (self.words.len() * BITS_PER_WORD)
            .div_ceil(8 * BLOCK_BYTES)
            .max(1);
        let mut filter = vec![0u128; blocks];
        for hash in self.words.into_iter().map(mixed) {
            filter[place(hash, blocks)] |= bits(hash);
        }
        filter.into_iter().flat_map(u128::to_le_bytes).collect()
    }
}
