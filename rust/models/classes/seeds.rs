//! The 12-mers seen in each class, which tell a close relative of a known RNA.

use std::cmp::Reverse;

use super::words::kmers;
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};

/// The most classes, `other` included: a key of the index has one byte for the class.
pub const MAX_CLASSES: usize = 256;
const LENGTH: usize = 12;
/// The seeds kept, of which each class gets an equal share. Each takes two bytes of a model file.
const MOST_SEEDS: usize = 1_900_000;
const BUCKETS: usize = 1 << 16;

/// The distinct seeds of some base codes, in order.
pub fn of(bases: &[u8]) -> Vec<u32> {
    let mut seeds: Vec<u32> = kmers(bases, LENGTH).map(|(_, seed)| seed).collect();
    seeds.sort_unstable();
    seeds.dedup();
    seeds
}

/// The sorted keys `seed << 8 | class`. To halve their size, only the low 16 bits are stored, and
/// `starts` has where the keys with each value of the high 16 bits begin.
pub struct SeedIndex {
    starts: Vec<i32>,
    lows: Vec<i16>,
}

impl SeedIndex {
    /// Takes the seeds of each class's RNAs, and keeps those that most of them share.
    pub fn build(by_class: Vec<Vec<u32>>) -> Self {
        let (share, mut keys) = (MOST_SEEDS / by_class.len(), Vec::new());
        for (class, mut seeds) in (0..).zip(by_class) {
            seeds.sort_unstable();
            // A hash breaks ties, so that the seeds kept are spread over all the RNAs.
            let rank = |run: &[u32]| (Reverse(run.len()), run[0].wrapping_mul(0x9E37_79B1), run[0]);
            let mut ranked: Vec<_> = seeds.chunk_by(|a, b| a == b).map(rank).collect();
            if ranked.len() > share {
                ranked.select_nth_unstable(share);
            }
            keys.extend(ranked.iter().take(share).map(|rank| rank.2 << 8 | class));
        }
        keys.sort_unstable();
        let start = |bucket| keys.partition_point(|&key| ((key >> 16) as usize) < bucket) as i32;
        Self {
            starts: (0..=BUCKETS).map(start).collect(),
            lows: keys.iter().map(|&key| key as i16).collect(),
        }
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(file: &ModelFile) -> Result<Self> {
        let starts: Vec<i32> = file.array("seeds.starts")?;
        let lows = file.array("seeds.lows")?;
        let ends = (starts.first(), starts.get(BUCKETS..));
        if ends != (Some(&0), Some(&[lows.len() as i32])) || !starts.is_sorted() {
            return Err(damaged("the seeds are out of order"));
        }
        Ok(Self { starts, lows })
    }

    /// Adds the index to a model.
    pub fn save(&self, file: &mut ModelFile) {
        file.insert("seeds.starts", &self.starts);
        file.insert("seeds.lows", &self.lows);
    }

    /// How many of the seeds each class has.
    pub fn hits(&self, seeds: &[u32]) -> [u32; MAX_CLASSES] {
        let mut hits = [0; MAX_CLASSES];
        let bucket = |seed: u32| {
            let at = (seed >> 8) as usize;
            &self.lows[self.starts[at] as usize..self.starts[at + 1] as usize]
        };
        for (at, &seed) in seeds.iter().enumerate() {
            let coming = seeds.get(at + 8).map_or(&[][..], |&later| bucket(later));
            coming
                .get(coming.len() / 2)
                .inspect(|low| crate::simd::prefetch(*low));
            let lows = bucket(seed);
            let first = lows.partition_point(|low| low.to_be_bytes()[0] < seed as u8);
            for [rest, class] in lows[first..].iter().map(|low| low.to_be_bytes()) {
                if rest != seed as u8 {
                    break;
                }
                hits[usize::from(class)] += 1;
            }
        }
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_match_a_search_of_the_sequences() {
        let mut rng = fastrand::Rng::with_seed(4);
        // Two letters and the odd unknown make chance matches common.
        let mut random = |length| {
            (0..length)
                .map(|_| [0, 3, 4][rng.usize(..41) / 20])
                .collect()
        };
        let (known, query): ([Vec<u8>; 3], Vec<u8>) = ([900, 300, 0].map(&mut random), random(400));
        let index = SeedIndex::build(known.iter().map(|bases| of(bases)).collect());
        let words: std::collections::HashSet<&[u8]> = query.windows(LENGTH).collect();
        let expected = known.map(|bases| {
            let found =
                |word: &&&[u8]| !word.contains(&4) && bases.windows(LENGTH).any(|w| w == **word);
            words.iter().filter(found).count() as u32
        });
        assert!(expected[0] > 10);
        assert_eq!(index.hits(&of(&query))[..3], expected);
    }
}
