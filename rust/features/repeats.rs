//! Short tandem repeats, which have long ORFs and skewed codons without being genes.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use crate::sequence::bases::{BLOCK, load};
use crate::sequence::{Bases, tails};

/// Every unit of up to 12 nt divides one of these distances.
const DISTANCES: Range<usize> = 7..13;
/// So many blocks are compared, spread evenly, so that a repeat in part of a protein counts in part.
const SAMPLED_BLOCKS: usize = 4;

/// The share of the bases around `span` that recur at the best of the distances.
pub fn tandem_identity(level: Level, bases: &Bases, span: Range<usize>) -> f32 {
    let Some(last) = bases.len().checked_sub(BLOCK + DISTANCES.end) else {
        return 0.0;
    };
    let (first, room) = (
        span.start.min(last),
        span.len().saturating_sub(BLOCK).max(BLOCK),
    );
    let starts: [usize; SAMPLED_BLOCKS] =
        std::array::from_fn(|block| (first + room * block / (SAMPLED_BLOCKS - 1)).min(last));
    let equal = dispatch!(level, simd => most_equal(simd, bases.codes(), starts));
    equal as f32 / (SAMPLED_BLOCKS * BLOCK) as f32
}

/// Whether half or more of a sequence, without its tails, is a tandem repeat.
pub fn is_low_complexity(letters: &[u8]) -> bool {
    /// So many blocks are tried, spread evenly. One is a repeat if this many of its bases recur.
    const TRIED: usize = 8;
    const RECURRING: u32 = 45;
    let core = &letters[tails::core(letters)];
    // A run of A or T with next to nothing beside it is no tail.
    let letters = if core.len() > 2 * BLOCK {
        core
    } else {
        letters
    };
    let Some(last) = letters.len().checked_sub(BLOCK + DISTANCES.end) else {
        return false;
    };
    dispatch!(crate::simd::level(), simd => {
        let mut repeats = 0;
        // A repeat that fills half of the blocks has one of the middle two.
        for (tried, block) in [3, 4, 0, 1, 2, 5, 6, 7].into_iter().enumerate() {
            if tried == 2 && repeats == 0 {
                return false;
            }
            repeats += usize::from(most_equal(simd, letters, [last * block / (TRIED - 1)]) >= RECURRING);
        }
        repeats >= TRIED / 2
    })
}

/// It takes the codes of bases, or their letters in either case.
#[inline(always)]
fn most_equal<S: Simd, const N: usize>(simd: S, codes: &[u8], starts: [usize; N]) -> u32 {
    let mut most = 0;
    for distance in DISTANCES {
        let mut equal = 0;
        for at in starts {
            let same =
                ((load(simd, codes, at) ^ load(simd, codes, at + distance)) & 0xDF).simd_eq(0);
            equal += same.to_bitmask().count_ones();
        }
        most = most.max(equal);
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_unit_is_found_and_chance_stays_low() {
        let (mut random, mut bases) = (fastrand::Rng::with_seed(5), Bases::default());
        for (_, level) in crate::simd::available() {
            for unit in (1..=12).chain([600]) {
                let letters: Vec<u8> = (0..unit).map(|_| b"ACGT"[random.usize(..4)]).collect();
                bases.load(level, &letters.repeat(600 / unit), false, 0);
                let flanked = [&b"C"[..], &letters.repeat(600 / unit), b"G"].concat();
                assert_eq!(is_low_complexity(&flanked), unit <= 12);
                let identity = tandem_identity(level, &bases, 30..500);
                assert!(if unit <= 12 {
                    identity == 1.0
                } else {
                    identity < 0.4
                });
            }
        }
    }
}
