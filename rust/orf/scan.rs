//! One strand of a transcript, without its tails, with the running coding score of each frame.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use fearless_simd_macros::simd;

use super::Frames;
use crate::error::Result;
use crate::model_file::ModelFile;
use crate::sequence::bases::{BLOCK, load};
use crate::sequence::{Bases, GeneticCode, tails};

/// Codon codes, the ambiguous one included.
pub const CODONS: usize = 65;
/// Pairs of neighbouring codons; a pair's index is `first * CODONS + second`.
pub const PAIRS: usize = CODONS * CODONS;
/// Scores are integers, so that sums are exact: this many make one nat.
pub const PER_NAT: f32 = 32.0;
/// Adenines put back after trimming, since the end of a stop codon looks like a tail.
pub(super) const RESTORED: usize = 2;
/// Bases between the points where [`Scan::stretches`] lets a stretch start, end or shift.
const STRIDE: usize = 24;
const SHIFT_PENALTY: i32 = 6 * PER_NAT as i32;

/// A sequence and the strand to read it on.
#[derive(Debug, Clone, Copy)]
pub struct Reading<'a> {
    /// As given, whichever the strand.
    pub letters: &'a [u8],
    /// Whether to read the reverse complement.
    pub reverse: bool,
}

impl<'a> Reading<'a> {
    /// The strand as given.
    pub fn forward(letters: &'a [u8]) -> Self {
        Self {
            letters,
            reverse: false,
        }
    }

    /// The other strand.
    pub fn flipped(self) -> Self {
        Self {
            reverse: !self.reverse,
            ..self
        }
    }
}

/// The log-odds, coding against non-coding, of each codon given the one before it.
#[derive(Debug)]
pub struct PairScores(Box<[i16; 1 << 16]>);

impl PairScores {
    /// Reads the array `orf.pairs`.
    pub fn load(file: &ModelFile) -> Result<Self> {
        Ok(Self::new(file.sized::<i16, PAIRS>("orf.pairs")?.as_ref()))
    }

    /// Makes room for any 16-bit index, which spares the hot loop its bounds checks.
    pub fn new(scores: &[i16; PAIRS]) -> Self {
        let mut table: Box<[i16; 1 << 16]> = bytemuck::zeroed_box();
        table[..PAIRS].copy_from_slice(scores);
        Self(table)
    }
}

/// The best-scoring stretches of a strand, in nats. A stop costs a penalty, as a read error may.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretches {
    /// The best of each frame, from the highest down.
    pub by_frame: [f32; 3],
    /// The best that may change frame at a penalty.
    pub shifting: f32,
}

/// Reusable buffers. Positions count from the start of the trimmed strand.
#[derive(Debug, Default)]
pub struct Scan {
    /// The trimmed strand, with standardised codons.
    pub bases: Bases,
    /// Its ORFs, after [`Self::find_orfs`].
    pub frames: Frames,
    /// Bases trimmed from the strand's 5' end.
    pub trimmed: usize,
    pairs: Vec<u16>,
    running: Vec<i32>,
}

impl Scan {
    /// Trims and encodes a strand.
    pub fn load(&mut self, level: Level, reading: Reading, code: &GeneticCode) {
        let core = tails::core(reading.letters);
        self.trimmed = match reading.reverse {
            false => core.start,
            true => reading.letters.len() - core.end,
        };
        self.bases
            .load(level, &reading.letters[core], reading.reverse, RESTORED);
        self.bases.standardise(code);
    }

    /// Lists the loaded strand's ORFs.
    pub fn find_orfs(&mut self, level: Level) {
        self.frames.find(level, &self.bases);
    }

    /// Sums the loaded strand's codon-pair scores.
    pub fn score(&mut self, level: Level, scores: &PairScores) {
        let room = self.bases.codons().len();
        if self.pairs.len() < room {
            self.pairs.resize(room, 0);
            self.running.resize(room + 3, 0);
        }
        dispatch!(level, simd => index_pairs(simd, self.bases.codons(), &mut self.pairs));
        let (pairs, _) = self.pairs[..self.bases.len().next_multiple_of(STRIDE)].as_chunks::<12>();
        let (running, _) = self.running[3..].as_chunks_mut::<12>();
        let mut sums = [0i32; 3];
        for (pairs, running) in pairs.iter().zip(running) {
            for at in 0..12 {
                let score = i32::from(scores.0[usize::from(pairs[at])]);
                sums[at % 3] = sums[at % 3].wrapping_add(score);
                running[at] = sums[at % 3];
            }
        }
    }

    /// The index of the codon pair that starts at each base, after [`Self::score`].
    pub fn pairs(&self) -> &[u16] {
        &self.pairs[..self.bases.len()]
    }

    /// The score of each of those pairs, in the table's own units.
    #[inline]
    pub fn pair_scores(&self) -> impl ExactSizeIterator<Item = i32> {
        let before = self.running[..self.bases.len()].iter();
        before
            .zip(&self.running[3..])
            .map(|(before, after)| after.wrapping_sub(*before))
    }

    /// The score in nats of the codons of `span`, in the frame of its start, but for the first.
    ///
    /// The span is whole codons, and may pass the strand's end by two bases.
    #[inline]
    pub fn coding(&self, span: Range<usize>) -> f32 {
        self.raw_coding(span) as f32 / PER_NAT
    }

    /// [`Self::coding`] in the table's own units.
    #[inline]
    pub fn raw_coding(&self, span: Range<usize>) -> i32 {
        let last = span.end.max(span.start + 3) - 3;
        self.running[last].wrapping_sub(self.running[span.start])
    }

    /// The best stretches, found on a coarse grid for speed.
    pub fn stretches(&self) -> Stretches {
        let (mut within, mut best, mut across, mut best_across) = ([0; 3], [0; 3], [0; 3], 0);
        let mut before = [0; 3];
        let points = self.running[STRIDE..].chunks(STRIDE);
        for point in points.take(self.bases.len().div_ceil(STRIDE)) {
            let entry = (across[0].max(across[1]).max(across[2]) - SHIFT_PENALTY).max(0);
            for frame in 0..3 {
                let gain = point[frame].wrapping_sub(before[frame]);
                before[frame] = point[frame];
                within[frame] = gain.wrapping_add(within[frame]).max(0);
                best[frame] = best[frame].max(within[frame]);
                across[frame] = gain.wrapping_add(across[frame].max(entry)).max(0);
                best_across = best_across.max(across[frame]);
            }
        }
        let (low, high) = (best[0].min(best[1]), best[0].max(best[1]));
        let sorted = [
            high.max(best[2]),
            best[2].clamp(low, high),
            low.min(best[2]),
        ];
        Stretches {
            by_frame: sorted.map(|score| score as f32 / PER_NAT),
            shifting: best_across as f32 / PER_NAT,
        }
    }
}

#[simd]
fn index_pairs<S: Simd>(simd: S, codons: &[u8], pairs: &mut [u16]) {
    const HALF: usize = BLOCK / 2;
    let last = codons.len() - BLOCK;
    for at in (0..last).step_by(BLOCK) {
        let (first, second) = (
            load(simd, codons, at).widen(),
            load(simd, codons, at + 3).widen(),
        );
        let slots = &mut pairs[at..at + BLOCK];
        (first.0 * CODONS as u16 + second.0).store_slice(&mut slots[..HALF]);
        (first.1 * CODONS as u16 + second.1).store_slice(&mut slots[HALF..]);
    }
    u16x32::splat(simd, PAIRS as u16 - 1).store_slice(&mut pairs[last..last + HALF]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_sequences;

    #[test]
    fn scores_equal_sums_over_codon_pairs() {
        let mut random = fastrand::Rng::with_seed(8);
        let table: [i16; PAIRS] = std::array::from_fn(|_| random.i16(-60..50));
        let (scores, mut scan) = (PairScores::new(&table), Scan::default());
        for (_, level) in crate::simd::available() {
            for letters in random_sequences().iter().filter(|s| s.len() < 2000) {
                let reading = Reading {
                    letters,
                    reverse: random.bool(),
                };
                scan.load(level, reading, &GeneticCode::default());
                scan.score(level, &scores);
                let codon = |at: usize| usize::from(scan.bases.codons()[at]);
                let sum = |starts: Range<usize>| {
                    let score = |at| f32::from(table[codon(at) * CODONS + codon(at + 3)]);
                    starts.step_by(3).map(score).sum::<f32>() / PER_NAT
                };
                let start = random.usize(..scan.bases.len());
                let end = start + (scan.bases.len() - start) / 3 * 3;
                assert_eq!(scan.coding(start..end), sum(start..end.saturating_sub(3)));

                let steps = scan.bases.len().div_ceil(STRIDE);
                let spans = (0..steps).flat_map(|a| (a..=steps).map(move |b| (a, b)));
                let best = spans
                    .flat_map(|(a, b)| [0, 1, 2].map(|frame| sum(a * STRIDE + frame..b * STRIDE)))
                    .fold(0.0, f32::max);
                assert_eq!(scan.stretches().by_frame[0], best);
                assert!(scan.stretches().shifting >= best);
            }
        }
    }
}
