//! The pass over every base: windows of one frame whose codons cost little.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::Stretch;
use crate::error::Result;
use crate::model_file::ModelFile;
use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, EVERY_THIRD, load};

/// Strands from these lengths have the next limit. Below the first, a window is 32 codons; from
/// there on, it is 64 and its cost is halved.
const LENGTHS: [usize; 2] = [450, 800];
/// A stretch has at least a quarter of its strand, or else this many bases.
const LONG_ENOUGH: usize = 450;

pub struct Screen {
    /// A codon costs the more, the rarer it is in mitochondrial genes. TAA and TAG cost 255.
    costs: [u8; 64],
    limits: [u8; LENGTHS.len() + 1],
}

impl Screen {
    pub fn load(file: &ModelFile) -> Result<Self> {
        let byte = |value: i16| value.clamp(0, 255) as u8;
        Ok(Self {
            costs: file.sized("codes.costs")?.map(byte),
            limits: file.sized("codes.limits")?.map(byte),
        })
    }

    /// The stretches that hold a window below the limit.
    pub fn stretches<'a>(&self, level: Level, bases: &'a Bases) -> Vec<Stretch<'a>> {
        let class = LENGTHS.partition_point(|&least| least <= bases.len());
        let (limit, is_long) = (self.limits[class], class > 0);
        let windows =
            dispatch!(level, simd => cheap_windows(simd, bases, &self.costs, limit, is_long));
        let (mut stretches, mut ends) = (Vec::new(), [0; 3]);
        for (block, mut bits) in windows {
            while bits != 0 {
                let at = block + bits.trailing_zeros() as usize;
                // The other windows of this frame and block lie in the same stretch.
                bits &= !(EVERY_THIRD << bits.trailing_zeros());
                if at >= ends[at % 3] && at + 3 <= bases.len() {
                    let stretch = Stretch::around(level, bases, at);
                    ends[at % 3] = stretch.span.end;
                    if stretch.span.len() >= (bases.len() / 4).min(LONG_ENOUGH) {
                        stretches.push(stretch);
                    }
                }
            }
        }
        stretches
    }
}

/// The first base of each block in which such windows end, and a bit for each one's last codon.
#[simd]
fn cheap_windows<S: Simd>(
    simd: S,
    bases: &Bases,
    costs: &[u8; 64],
    limit: u8,
    is_long: bool,
) -> Vec<(usize, u64)> {
    /// Adds to each sum the one that ends `BLOCK - SHIFT` bases earlier, which doubles its window.
    #[inline(always)]
    fn doubled<S: Simd, const SHIFT: usize>(sums: u8x64<S>, last: &mut u8x64<S>) -> u8x64<S> {
        let earlier = std::mem::replace(last, sums).slide::<SHIFT>(sums);
        sums.saturating_add(earlier)
    }
    let (costs, mut found) = (load(simd, costs, 0), Vec::new());
    let mut last = [u8x64::splat(simd, u8::MAX); 7];
    let blocks = bases
        .codons()
        .as_chunks::<BLOCK>()
        .0
        .iter()
        .take(bases.blocks());
    for (block, codons) in blocks.enumerate() {
        let sums = costs.swizzle_dyn(load(simd, codons, 0) & 63);
        let sums = doubled::<S, { BLOCK - 3 }>(sums, &mut last[0]);
        let sums = doubled::<S, { BLOCK - 6 }>(sums, &mut last[1]);
        let sums = doubled::<S, { BLOCK - 12 }>(sums, &mut last[2]);
        let sums = doubled::<S, { BLOCK - 24 }>(sums, &mut last[3]);
        let mut sums = doubled::<S, { BLOCK - 48 }>(sums, &mut last[4]);
        if is_long {
            let (half, earlier) = (sums >> 1, last[6].slide::<{ 2 * BLOCK - 96 }>(last[5]));
            (last[6], last[5]) = (last[5], half);
            sums = half.saturating_add(earlier);
        }
        let bits = sums.simd_lt(limit).to_bitmask();
        if bits != 0 {
            found.push((block * BLOCK, bits));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_sequences;

    #[test]
    fn windows_equal_plain_sums() {
        let (mut random, mut bases) = (fastrand::Rng::with_seed(4), Bases::default());
        let costs = [0; 64].map(|_| random.u8(..9));
        let mut passed = 0;
        for (_, level) in crate::simd::available() {
            for (index, letters) in random_sequences().iter().enumerate() {
                bases.load(level, letters, false, 0);
                let (codons, is_long) = (bases.codons(), index % 3 > 0);
                let cost = |at: usize| u32::from(costs[usize::from(codons[at] & 63)]);
                let short = |at: usize| (0..32).map(|back| cost(at - 3 * back)).sum::<u32>();
                let passes = |&at: &usize| match is_long {
                    false => at >= 93 && short(at) < 125,
                    true => at >= 189 && short(at) / 2 + short(at - 96) / 2 < 125,
                };
                let expected: Vec<_> = (0..bases.blocks() * BLOCK).filter(passes).collect();
                let found =
                    dispatch!(level, simd => cheap_windows(simd, &bases, &costs, 125, is_long));
                let places = |(block, bits): (usize, u64)| {
                    (0..BLOCK).filter_map(move |bit| (bits >> bit & 1 == 1).then_some(block + bit))
                };
                assert!(found.into_iter().flat_map(places).eq(expected.clone()));
                passed += expected.len();
            }
        }
        assert!(passed > 1000);
    }
}
