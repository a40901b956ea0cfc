//! A set of words as a Bloom filter whose bits for one word lie side by side.
//!
//! The hashing is part of the model format.

use bytes::Bytes;

use crate::error::Result;
use crate::model_file::{ModelFile, damaged};
use crate::simd::prefetch;

const BLOCK_BYTES: usize = 16;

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

/// Its memory is that of the model file: a copy in huge pages measured no faster.
#[derive(Debug)]
pub struct WordFilter(Bytes);

impl WordFilter {
    /// The array of this name, if a model file has it.
    pub fn load(file: &ModelFile, name: &str) -> Result<Option<Self>> {
        match file.bytes(name) {
            Some(bytes) if bytes.is_empty() || !bytes.len().is_multiple_of(BLOCK_BYTES) => {
                Err(damaged(format!("array {name} is cut short")))
            }
            found => Ok(found.map(Self)),
        }
    }

    /// The array for some words. With 12 bits for each, about one absent word in 120 is taken for
    /// present; with 20, about one in 1,000.
    pub fn build(mut words: Vec<u64>, bits_per_word: usize) -> Vec<u8> {
        words.sort_unstable();
        words.dedup();
        let blocks = (words.len() * bits_per_word)
            .div_ceil(8 * BLOCK_BYTES)
            .max(1);
        let mut filter = vec![0u128; blocks];
        for hash in words.into_iter().map(mixed) {
            filter[place(hash, blocks)] |= bits(hash);
        }
        filter.into_iter().flat_map(u128::to_le_bytes).collect()
    }

    /// Sets each of `hits` whose word is in the set.
    pub fn mark(&self, words: &[u64], hits: &mut [bool]) {
        // The filter is larger than the cache, so each block is asked for this many words early.
        const AHEAD: usize = 48;
        let (blocks, _) = self.0.as_chunks::<BLOCK_BYTES>();
        let ask_for = |&word: &u64| {
            let block = &blocks[place(mixed(word), blocks.len())];
            // A model file does not align its arrays, so a block may lie in two lines.
            prefetch(&block[0]);
            prefetch(&block[BLOCK_BYTES - 1]);
        };
        words.iter().take(AHEAD).for_each(ask_for);
        for (at, (&word, hit)) in words.iter().zip(hits).enumerate() {
            if let Some(later) = words.get(at + AHEAD) {
                ask_for(later);
            }
            let hash = mixed(word);
            *hit |= !u128::from_le_bytes(blocks[place(hash, blocks.len())]) & bits(hash) == 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_every_word_and_few_others() {
        let mut random = fastrand::Rng::with_seed(1);
        let words: Vec<u64> = (0..220_000).map(|_| random.u64(..1 << 44)).collect();
        for (bits, most_false) in [(12, 2000), (20, 300)] {
            let mut file = ModelFile::default();
            file.insert("words", &WordFilter::build(words[..20_000].into(), bits));
            let mut hits = vec![false; words.len()];
            WordFilter::load(&file, "words")
                .unwrap()
                .unwrap()
                .mark(&words, &mut hits);
            assert!(hits[..20_000].iter().all(|&is_hit| is_hit));
            let false_hits = hits[20_000..].iter().filter(|&&is_hit| is_hit).count();
            assert!(false_hits < most_false, "{false_hits} with {bits} bits");
        }
    }
}
