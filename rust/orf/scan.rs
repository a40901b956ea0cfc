//! One strand of a transcript, without its tails, with the running coding score of each frame.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64, u16x32};
use fearless_simd_macros::simd;

use super::composition::{Composition, TABLES};
use super::stretches::STRIDE;
use super::{Frames, Orf, Stretches};
use crate::error::Result;
use crate::model_file::ModelFile;
use crate::sequence::bases::{AMBIGUOUS_CODON, BLOCK};
use crate::sequence::{Bases, GeneticCode, Strand, tails};
use crate::simd::Aligned;

/// Codon codes, the ambiguous one included.
pub const CODONS: usize = 65;
/// Pairs of neighbouring codons; a pair's index is `first * CODONS + second`.
pub const PAIRS: usize = CODONS * CODONS;
/// The scores of all tables, one after another.
pub const SCORES: usize = TABLES * PAIRS;
/// Scores are integers, so that sums are exact: this many make one nat.
pub const PER_NAT: f32 = 32.0;
/// Adenines put back after trimming, since the end of a stop codon looks like a tail.
const RESTORED: usize = 2;
/// The bases that one turn of the scoring loop looks up, one by one: a vector gather is no faster.
const UNROLLED: usize = STRIDE / 2;
/// An ORF this long is a CDS whatever follows.
const DECISIVE_ORF: u32 = 1000;
/// So scoring ends this many bases into it.
const SCORED_OF_DECISIVE: usize = 600;

/// The log-odds, coding against non-coding, of each codon given the one before it.
#[derive(Debug)]
pub struct PairScores(Box<[i16; ROOM]>);

/// The indices that two bytes can make as a pair's codons.
const REACH: usize = 256 * (CODONS + 1);
/// With this much room, neither those nor any 16-bit index needs a bounds check.
const ROOM: usize = SCORES + REACH;

/// Every third of the codons that start at each base.
#[inline(always)]
fn in_frame(codons: &[u8]) -> impl DoubleEndedIterator<Item = u8> {
    codons.as_chunks::<3>().0.iter().map(|codon| codon[0])
}

/// The sum of some scores, in nats.
#[inline(always)]
fn in_nats(scores: impl Iterator<Item = i16>) -> f32 {
    let mut sum = 0;
    for score in scores {
        sum += i32::from(score);
    }
    sum as f32 / PER_NAT
}

impl PairScores {
    /// Reads the array `orf.pairs`.
    pub fn load(file: &ModelFile) -> Result<Self> {
        Ok(Self::new(file.sized::<i16, SCORES>("orf.pairs")?.as_ref()))
    }

    #[inline(always)]
    fn raw_along(
        &self,
        composition: Composition,
        mut codons: impl Iterator<Item = u8>,
    ) -> impl Iterator<Item = i16> {
        // As an array, the table shows the compiler its length.
        let table = &self.0[composition.table() * PAIRS..].as_chunks::<REACH>().0[0];
        let mut before = codons.next().unwrap_or_default();
        codons.map(move |codon| {
            table[usize::from(std::mem::replace(&mut before, codon)) * CODONS + usize::from(codon)]
        })
    }

    /// The score in nats of each codon given the one before, in the frame of the first of `codons`.
    pub fn along(&self, composition: Composition, codons: &[u8]) -> impl Iterator<Item = f32> {
        self.raw_along(composition, in_frame(codons))
            .map(|score| f32::from(score) / PER_NAT)
    }

    /// Their sum.
    pub fn total(&self, composition: Composition, codons: &[u8]) -> f32 {
        in_nats(self.raw_along(composition, in_frame(codons)))
    }

    /// The same for the reverse complement of those codons.
    pub fn total_reversed(&self, composition: Composition, codons: &[u8]) -> f32 {
        const FLIPPED: [u8; 256] = {
            let (mut flipped, mut codon) = ([AMBIGUOUS_CODON; 256], 0);
            while codon < 64 {
                flipped[codon] = (63 - (codon >> 4 | codon & 12 | (codon & 3) << 4)) as u8;
                codon += 1;
            }
            flipped
        };
        let flipped = in_frame(codons)
            .rev()
            .map(|codon| FLIPPED[usize::from(codon)]);
        in_nats(self.raw_along(composition, flipped))
    }

    /// From the scores of all tables.
    pub fn new(scores: &[i16; SCORES]) -> Self {
        let mut table: Box<[i16; ROOM]> = bytemuck::zeroed_box();
        table[..SCORES].copy_from_slice(scores);
        Self(table)
    }
}

/// Reusable buffers. Positions count from the start of the trimmed strand.
#[derive(Debug, Default)]
pub struct Scan {
    /// The trimmed strand, with standardised codons.
    pub bases: Bases,
    /// Its ORFs, once they are listed.
    pub frames: Frames,
    /// Bases trimmed from the strand's 5' end.
    pub trimmed: usize,
    /// Its base composition, once it is scored.
    pub composition: Composition,
    /// How many of its bases are scored; the rest count as 0.
    pub scored: usize,
    /// Its best stretches, after [`Self::find_stretches`].
    pub stretches: Stretches,
    pairs: Aligned<u16>,
    running: Vec<i32>,
}

impl Scan {
    /// Trims and encodes a strand.
    pub fn load(&mut self, level: Level, strand: Strand, code: &GeneticCode) {
        self.trimmed = Self::load_core(&mut self.bases, level, strand);
        self.bases.standardise(level, code);
    }

    /// Encodes a strand without its tails, and gives the bases that were trimmed from its 5' end.
    #[inline]
    pub fn load_core(bases: &mut Bases, level: Level, strand: Strand) -> usize {
        let core = tails::core(strand.letters);
        bases.load(
            level,
            &strand.letters[core.clone()],
            strand.reverse,
            RESTORED,
        );
        strand.mirrored(core).start
    }

    /// Whether the strand has an ORF so long that only its beginning is scored.
    pub fn is_decided(&self) -> bool {
        self.frames.longest_from_start().length() >= DECISIVE_ORF
    }

    /// How many of the bases come from the sequence itself.
    pub fn core_length(&self) -> usize {
        self.bases.len() - RESTORED
    }

    /// The longest complete ORF of the strand as given, `length` bases with its tails,
    /// unless trimming may have changed it.
    pub fn untrimmed_longest_complete(&self, length: usize) -> Option<u32> {
        let tail = length - self.trimmed - self.core_length();
        // A pure tail holds no start or stop, but restored bases may have made a stop.
        let is_real = |orf: &&Orf| orf.has_stop && orf.end as usize + self.trimmed <= length;
        let longest = self.frames.longest_from_start();
        (self.trimmed.max(tail) < tails::RUN_PAST_AN_ERROR).then(|| match is_real(&&longest) {
            true => longest.length(),
            false => self
                .frames
                .from_start()
                .iter()
                .filter(is_real)
                .map(Orf::length)
                .max()
                .unwrap_or(0),
        })
    }

    /// Scores a strand whose ORFs are listed. In a very long ORF it stops early.
    pub fn score_as_needed(&mut self, level: Level, scores: &PairScores) {
        let longest = self.frames.longest_from_start();
        let enough = match self.is_decided() {
            true => longest.start as usize + SCORED_OF_DECISIVE,
            false => self.bases.len(),
        };
        self.score(level, scores, enough);
    }

    /// Sums the codon-pair scores of the loaded strand's first `length` bases.
    pub fn score(&mut self, level: Level, scores: &PairScores, length: usize) {
        self.scored = length.min(self.bases.len());
        let room = (self.scored.div_ceil(BLOCK) + 1) * BLOCK;
        if self.running.len() < room + 3 {
            self.running.resize(room + 3, 0);
        }
        let codons = &self.bases.codons()[..room];
        self.composition = Composition::of(level, &self.bases);
        let table = (self.composition.table() * PAIRS) as u16;
        dispatch!(level, simd => index_pairs(simd, codons, table, self.pairs.room(room)));
        let (pairs, _) = self
            .pairs
            .first(self.scored.next_multiple_of(STRIDE))
            .as_chunks::<UNROLLED>();
        let (running, _) = self.running[3..].as_chunks_mut::<UNROLLED>();
        let mut sums = [0i32; 3];
        for (pairs, running) in pairs.iter().zip(running) {
            for at in 0..UNROLLED {
                let score = i32::from(scores.0[usize::from(pairs[at])]);
                sums[at % 3] = sums[at % 3].wrapping_add(score);
                running[at] = sums[at % 3];
            }
        }
    }

    /// The index among [`SCORES`] of the codon pair that starts at each scored base.
    pub fn pairs(&self) -> &[u16] {
        self.pairs.first(self.scored)
    }

    /// The scores of those pairs that start in `span`, in the table's own units.
    #[inline]
    pub fn pair_scores(&self, span: Range<usize>) -> impl ExactSizeIterator<Item = i32> {
        let before = self.running[span.start..span.end.min(self.scored)].iter();
        let after = &self.running[span.start + 3..];
        before
            .zip(after)
            .map(|(before, after)| after.wrapping_sub(*before))
    }

    /// The score in nats of the codons of `span`, in the frame of its start, but for the first.
    ///
    /// The span is whole codons.
    #[inline]
    pub fn coding(&self, span: Range<usize>) -> f32 {
        self.raw_coding(span) as f32 / PER_NAT
    }

    /// [`Self::coding`] in the table's own units.
    #[inline]
    pub fn raw_coding(&self, span: Range<usize>) -> i32 {
        let frame_end = self.scored.next_multiple_of(3) + span.start % 3;
        let last = span.end.max(span.start + 3) - 3;
        self.running[last.min(frame_end)].wrapping_sub(self.running[span.start.min(frame_end)])
    }

    /// The best stretches of the scored bases.
    pub fn find_stretches(&mut self, level: Level) -> &Stretches {
        self.stretches.find(level, &self.running, self.scored);
        &self.stretches
    }
}

#[simd]
fn index_pairs<S: Simd>(simd: S, codons: &[u8], table: u16, pairs: &mut [u16]) {
    const HALF: usize = BLOCK / 2;
    let last = codons.len() - BLOCK;
    let from = |base: usize| codons[base..].as_chunks().0.iter();
    for ((first, second), slots) in from(0).zip(from(3)).zip(pairs.as_chunks_mut::<BLOCK>().0) {
        let first = u8x64::load_array_ref(simd, first).widen();
        let second = u8x64::load_array_ref(simd, second).widen();
        (first.0 * CODONS as u16 + second.0 + table).store_slice(&mut slots[..HALF]);
        (first.1 * CODONS as u16 + second.1 + table).store_slice(&mut slots[HALF..]);
    }
    u16x32::splat(simd, table + PAIRS as u16 - 1).store_slice(&mut pairs[last..last + HALF]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_sequences;

    #[test]
    fn scores_equal_sums_over_codon_pairs() {
        let mut random = fastrand::Rng::with_seed(8);
        let table: [i16; SCORES] = std::array::from_fn(|_| random.i16(-60..50));
        let (scores, mut scan) = (PairScores::new(&table), Scan::default());
        for (_, level) in crate::simd::available() {
            for letters in random_sequences().iter().filter(|s| s.len() < 2000) {
                let strand = Strand {
                    letters,
                    reverse: random.bool(),
                };
                scan.load(level, strand, GeneticCode::standard());
                scan.score(level, &scores, usize::MAX);
                let first = scan.composition.table() * PAIRS;
                let codons = scan.bases.codons().to_vec();
                let codon = |at: usize| usize::from(codons[at]);
                let sum = |starts: Range<usize>| {
                    let score = |at| f32::from(table[first + codon(at) * CODONS + codon(at + 3)]);
                    starts.step_by(3).map(score).sum::<f32>() / PER_NAT
                };
                let start = random.usize(..scan.bases.len());
                let end = start + (scan.bases.len() - start) / 3 * 3;
                assert_eq!(scan.coding(start..end), sum(start..end.saturating_sub(3)));

                let mut back = Scan::default();
                if scan.trimmed == 0 && end <= scan.core_length() {
                    back.bases
                        .load(level, strand.window(start..end).letters, !strand.reverse, 0);
                    let total = |codons| scores.total(scan.composition, codons);
                    assert_eq!(total(&codons[start..end]), scan.coding(start..end));
                    let reversed = scores.total_reversed(scan.composition, &codons[start..end]);
                    assert_eq!(reversed, total(&back.bases.codons()[..end - start]));
                }

                let steps = scan.bases.len().div_ceil(STRIDE);
                let spans = (0..steps).flat_map(|a| (a..=steps).map(move |b| (a, b)));
                let best = spans
                    .flat_map(|(a, b)| [0, 1, 2].map(|frame| sum(a * STRIDE + frame..b * STRIDE)))
                    .fold(0.0, f32::max);
                assert_eq!(scan.find_stretches(level).by_frame[0], best);
                assert!(scan.stretches.shifting >= best);
            }
        }
    }
}
