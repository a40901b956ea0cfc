//! Counts of 1-, 2- and 3-mers and of bases by phase, by AND and popcount.
//!
//! Each of the four bases has a *plane*: a bit for each position, set where that base occurs.

use fearless_simd::{Level, dispatch, prelude::*, u64x8};
use fearless_simd_macros::simd;

use crate::orf::frame_mask;
use crate::sequence::Bases;
use crate::sequence::bases::{ALPHABET, BLOCK, load};

const LANES: usize = 8;
/// The 64-bit words of a plane that are counted at a time. A count must fit in 16 bits, and the
/// number must divide by 3, so that every segment starts in phase 0.
const SEGMENT: usize = 12 * LANES;

/// The k-mers from A…A to T…T: the order of every count.
pub fn kmer_names(k: u32) -> impl Iterator<Item = String> {
    (0..4usize.pow(k)).map(move |index| {
        let letter = |place| char::from(ALPHABET[index >> (2 * place) & 3]);
        (0..k).rev().map(letter).collect()
    })
}

/// Overlapping windows; one with an ambiguous base is not counted.
#[derive(Debug, Clone, PartialEq)]
pub struct Counts {
    /// For each base, its count at positions 0, 1 and 2 modulo 3.
    pub by_phase: [[u32; 3]; 4],
    /// AA to TT.
    pub dimers: [u32; 16],
    /// AAA to TTT.
    pub trimers: [u32; 64],
}

impl Counts {
    pub(super) const ZERO: Self = Self {
        by_phase: [[0; 3]; 4],
        dimers: [0; 16],
        trimers: [0; 64],
    };

    /// A, C, G and T.
    pub fn monomers(&self) -> [u32; 4] {
        self.by_phase.map(|phases| phases.iter().sum())
    }

    /// The power at frequency 1/3 over the mean power, which by Parseval is the number of bases.
    pub fn signal_to_noise(&self) -> f32 {
        let power = self.by_phase.map(|phases| {
            let [a, b, c] = phases.map(i64::from);
            a * a + b * b + c * c - a * b - b * c - c * a
        });
        let bases: u32 = self.monomers().iter().sum();
        (power.iter().sum::<i64>() as f64 / f64::from(bases.max(1))) as f32
    }
}

/// Reusable bit planes of one segment.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Counter {
    /// For each base, where it occurs.
    planes: [[u64; SEGMENT + 2 * LANES]; 4],
    /// For each vector of words, the planes of a window's first, second and third base.
    moved: [[[[u64; LANES]; 4]; 3]; SEGMENT / LANES],
}

impl Default for Counter {
    fn default() -> Self {
        Self {
            planes: [[0; _]; _],
            moved: [[[[0; _]; _]; _]; _],
        }
    }
}

impl Counter {
    /// Counts one strand.
    pub fn count(&mut self, level: Level, bases: &Bases) -> Counts {
        dispatch!(level, simd => count(simd, self, bases))
    }
}

/// The bits of the eight words from `word` whose positions are `phase` modulo 3.
#[inline(always)]
fn phase_masks<S: Simd>(simd: S, phase: usize, word: usize) -> u64x8<S> {
    // Loaded from offset 0, 1 or 2, these are the masks of every phase for every vector of words.
    const MASKS: [u64; LANES + 2] = {
        let (mut masks, mut word) = ([0; LANES + 2], 0);
        while word < masks.len() {
            masks[word] = frame_mask(0, word);
            word += 1;
        }
        masks
    };
    u64x8::from_slice(simd, &MASKS[(word + 2 * phase) % 3..][..LANES])
}

/// Adds each vector's sum to its total. Packed into 16 bits each, all four are summed at once.
#[inline(always)]
fn add_totals<S: Simd>([a, b, c, d]: [u64x8<S>; 4], totals: &mut [u32]) {
    let packed = (a | b << 16 | c << 32 | d << 48).reduce_sum();
    for (place, total) in totals.iter_mut().enumerate() {
        *total += u32::from((packed >> (16 * place)) as u16);
    }
}

#[simd]
fn count<S: Simd>(simd: S, counter: &mut Counter, bases: &Bases) -> Counts {
    let (mut counts, zero) = (Counts::ZERO, u64x8::splat(simd, 0));
    let Counter { planes, moved } = counter;
    for first in (0..bases.blocks()).step_by(SEGMENT) {
        let words = SEGMENT.min(bases.blocks() - first);
        for word in 0..=words {
            let codes = load(simd, bases.codes(), (first + word) * BLOCK);
            for (base, plane) in planes.iter_mut().enumerate() {
                plane[word] = codes.simd_eq(base as u8).to_bitmask();
            }
        }
        for plane in planes.iter_mut() {
            zero.store_slice(&mut plane[words + 1..][..LANES]);
        }
        let moved = &mut moved[..words.div_ceil(LANES)];
        for (vector, moved) in moved.iter_mut().enumerate() {
            for (base, plane) in planes.iter().enumerate() {
                let here = u64x8::from_slice(simd, &plane[vector * LANES..][..LANES]);
                let next = u64x8::from_slice(simd, &plane[vector * LANES + 1..][..LANES]);
                moved[0][base] = here.to_array();
                moved[1][base] = (here >> 1 | next << 63).to_array();
                moved[2][base] = (here >> 2 | next << 62).to_array();
            }
        }
        for base in 0..4 {
            let mut phases = [zero; 4];
            for (vector, moved) in moved.iter().enumerate() {
                for (phase, sum) in phases[..3].iter_mut().enumerate() {
                    let mask = phase_masks(simd, phase, vector * LANES);
                    *sum += (u64x8::load_array_ref(simd, &moved[0][base]) & mask).count_ones();
                }
            }
            add_totals(phases, &mut counts.by_phase[base]);
            let mut dimers = [zero; 4];
            for (second, dimer) in dimers.iter_mut().enumerate() {
                let mut trimers = [zero; 4];
                for moved in moved.iter() {
                    let pair = u64x8::load_array_ref(simd, &moved[0][base])
                        & u64x8::load_array_ref(simd, &moved[1][second]);
                    *dimer += pair.count_ones();
                    for (trimer, third) in trimers.iter_mut().zip(&moved[2]) {
                        *trimer += (pair & u64x8::load_array_ref(simd, third)).count_ones();
                    }
                }
                add_totals(trimers, &mut counts.trimers[16 * base + 4 * second..][..4]);
            }
            add_totals(dimers, &mut counts.dimers[4 * base..][..4]);
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::power_spectrum;
    use crate::testing::{plain, random_sequences};

    #[test]
    fn counts_equal_those_of_sliding_windows() {
        let (mut bases, mut counter) = (Bases::default(), Counter::default());
        for letters in random_sequences() {
            let text = plain(&letters);
            let windows = |k: u32| -> Vec<u32> {
                let count = |name: String| {
                    text.windows(k as usize)
                        .filter(|w| *w == name.as_bytes())
                        .count() as u32
                };
                kmer_names(k).map(count).collect()
            };
            let by_phase = ALPHABET.map(|base| {
                [0, 1, 2].map(|p| {
                    text.iter()
                        .skip(p)
                        .step_by(3)
                        .filter(|&&b| b == base)
                        .count() as u32
                })
            });
            let expected = Counts {
                by_phase,
                dimers: windows(2).try_into().unwrap(),
                trimers: windows(3).try_into().unwrap(),
            };
            for (_, level) in crate::simd::available() {
                bases.load(level, &letters, false, 0);
                assert_eq!(counter.count(level, &bases), expected);
            }
        }
    }

    #[test]
    fn signal_to_noise_equals_the_fourier_transform_at_a_third() {
        let (level, mut bases) = (crate::simd::level(), Bases::default());
        for letters in random_sequences()
            .iter()
            .filter(|s| s.len() % 3 == 0 && s.len() > 20)
        {
            let power = power_spectrum(letters);
            let expected =
                power[power.len() / 3] / (power.iter().sum::<f64>() / power.len() as f64);
            bases.load(level, letters, false, 0);
            let found = Counter::default().count(level, &bases).signal_to_noise();
            assert!((f64::from(found) - expected).abs() < 1e-4);
        }
    }
}
