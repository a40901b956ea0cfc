//! Chooses the likeliest ORF: each candidate is scored by a tiny trained network.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::candidates::{Candidates, MEASURES, SITE_VALUES, SITES};
use super::scan::PairScores;
use super::{Orf, Scan};
use crate::error::Result;
use crate::model_file::ModelFile;
use crate::proteins::ProteinTable;
use crate::simd::total;

/// Hidden units. The first is not rectified, which gives the score a linear part.
pub const UNITS: usize = 16;

/// The likeliest ORF of a strand.
#[derive(Debug, Clone, Copy, Default)]
pub struct ScoredOrf {
    /// Where it is.
    pub orf: Orf,
    /// The finder's score.
    pub score: f32,
    /// The part of that which the bases around the start give.
    pub start_score: f32,
}

/// The trained tables. Every model carries them, for its ORF columns and its choice of strand.
#[derive(Debug)]
pub struct OrfFinder {
    /// The codon-pair scores that a [`Scan`] must be scored with.
    pub pairs: PairScores,
    /// The words of known proteins, if the model has them.
    pub proteins: Option<ProteinTable>,
    /// For each measure its weight in each unit; then each unit's weight in the score.
    weights: Box<[f32; (MEASURES + 1) * UNITS]>,
    site_weights: Box<[f32; SITES * SITE_VALUES]>,
}

impl OrfFinder {
    /// Reads the arrays `orf.pairs`, `orf.weights` and `orf.sites`.
    pub fn load(file: &ModelFile) -> Result<Self> {
        Ok(Self {
            pairs: PairScores::load(file)?,
            proteins: ProteinTable::load(file)?,
            weights: file.sized("orf.weights")?,
            site_weights: file.sized("orf.sites")?,
        })
    }

    /// How well the bases around an ORF's start codon fit those of mRNAs; 0 without a start.
    #[inline(always)]
    pub fn start_score(&self, scan: &Scan, orf: Orf) -> f32 {
        let mut sums = [0.0; 2];
        if let Some(places) = orf.sites(scan) {
            for (site, place) in places.into_iter().enumerate() {
                sums[site % 2] += self.site_weights[place];
            }
        }
        sums[0] + sums[1]
    }

    /// The best candidate of a strand that is scored and whose ORFs are listed, and the best that
    /// ends elsewhere. Given an `end`, only the ORFs that end there are candidates.
    pub fn likeliest(&self, level: Level, scan: &Scan, end: Option<u32>) -> [Option<ScoredOrf>; 2] {
        dispatch!(level, simd => two_best(simd, self, scan, end))
    }
}

#[simd]
fn two_best<S: Simd>(
    simd: S,
    finder: &OrfFinder,
    scan: &Scan,
    end: Option<u32>,
) -> [Option<ScoredOrf>; 2] {
    let row = |index: usize| f32x16::from_slice(simd, &finder.weights[index * UNITS..][..UNITS]);
    let floor = f32x16::from_fn(simd, |unit| if unit == 0 { f32::MIN } else { 0.0 });
    let mut best: [Option<ScoredOrf>; 2] = [None; 2];
    for candidate in Candidates::of(scan, end) {
        let mut sums = [f32x16::splat(simd, 0.0); 4];
        candidate.measure(
            scan,
            #[inline(always)]
            |first, measures| {
                for (index, &measure) in measures.iter().enumerate() {
                    sums[index % 4] += row(first + index) * measure;
                }
            },
        );
        let units = ((sums[0] + sums[1]) + (sums[2] + sums[3])).max(floor);
        let (orf, start_score) = (candidate.orf, finder.start_score(scan, candidate.orf));
        let score = total(units * row(MEASURES)) + start_score;
        let choice = Some(ScoredOrf {
            orf,
            score,
            start_score,
        });
        let beats = |other: Option<ScoredOrf>| other.is_none_or(|other| score > other.score);
        let is_rival = best[0].is_some_and(|best| best.orf.end != orf.end);
        if beats(best[0]) {
            best = [choice, if is_rival { best[0] } else { best[1] }];
        } else if is_rival && beats(best[1]) {
            best[1] = choice;
        }
    }
    best
}
