//! Folding a sequence of any length.

use std::cell::RefCell;

use super::decode::{first_level, second_level};
use super::partition::{Likely, MIN_PROBABILITY, Partition, WINDOW, Weights};
use super::scores::{EXTERIOR_UNPAIRED, HAIRPIN_EXCESS, MULTI_UNPAIRED};
use crate::error::{Error, Result};
use crate::model_file::{ModelFile, are_within, damaged};
use crate::sequence::bases::AMBIGUOUS;
use crate::sequence::dot_bracket::{Pair, Structure, partners};

/// The thresholds that IPknot 1.1 tries.
const THRESHOLDS: [f64; 4] = [0.5, 0.25, 0.125, 0.0625];
/// The threshold of a pseudoknot's pairs, once the first level is out of their way.
const KNOT_THRESHOLD: f64 = 0.35;
/// The bases that stand for a longer run of paired ones in the second fold. Cutting the runs
/// more than halves its cost, and finds as many knots.
const MASKED_RUN: usize = 3;
/// Scores are exponents, so large ones overflow the sums. The shipped model's are under 7.
const LARGEST_SCORE: f32 = 30.0;
/// The same for the scores that every base of a loop adds. The shipped model's are under 0.1.
const LARGEST_SCORE_A_BASE: f32 = 3.0;

thread_local!(static TABLES: RefCell<Partition> = RefCell::default());

/// A folding model.
pub struct Folder {
    weights: Weights,
}

/// A predicted structure, and what lies behind it.
pub struct Folded {
    /// The pairs chosen.
    pub structure: Structure,
    /// Every pair that is at all likely, sorted by `i`, then `j`.
    pub likely: Vec<Likely>,
    /// The log of the partition function, over the length.
    pub stability: f64,
}

impl Folder {
    /// From a model's `fold_scores`.
    pub fn from_file(file: &ModelFile) -> Result<Self> {
        if file.contents().all(|(name, _)| name != "fold_scores") {
            let fault = "this model does not fold RNA; choose another";
            return Err(Error::Model(fault.into()));
        }
        let scores = file.sized::<f32, _>("fold_scores")?;
        let per_base = [MULTI_UNPAIRED, EXTERIOR_UNPAIRED, HAIRPIN_EXCESS].map(|at| scores[at]);
        if !are_within(&scores[..], LARGEST_SCORE) || !are_within(&per_base, LARGEST_SCORE_A_BASE) {
            return Err(damaged("a folding score is out of range"));
        }
        let weights = Weights::new(&scores);
        Ok(Self { weights })
    }

    /// Folds base codes, in time linear in their number beyond [`WINDOW`].
    pub fn fold(&self, bases: &[u8]) -> Folded {
        let length = bases.len();
        let (stability, likely) = self.probabilities(bases);
        let first = first_level(length, &likely, &THRESHOLDS);
        let second = self.knots(bases, &first);
        let levels = vec![first, second];
        Folded {
            structure: Structure { length, levels },
            likely,
            stability,
        }
    }

    /// IPknot's refinement of the second level: a fold in which the first level's bases cannot pair.
    fn knots(&self, bases: &[u8], first: &[Pair]) -> Vec<Pair> {
        if first.is_empty() {
            return Vec::new();
        }
        let partners = partners(bases.len(), first.iter().copied());
        let cut = |at: usize| {
            at >= MASKED_RUN && partners[at - MASKED_RUN..=at].iter().all(Option::is_some)
        };
        let places: Vec<usize> = (0..bases.len()).filter(|&at| !cut(at)).collect();
        let masked = |&at: &usize| partners[at].map_or(bases[at], |_| AMBIGUOUS);
        let free: Vec<u8> = places.iter().map(masked).collect();
        let (_, mut likely) = self.probabilities(&free);
        for pair in &mut likely {
            (pair.i, pair.j) = (places[pair.i], places[pair.j]);
        }
        second_level(&partners, &likely, KNOT_THRESHOLD)
    }

    /// A pair's probability is its mean over the evenly spaced windows that hold both its bases.
    fn probabilities(&self, bases: &[u8]) -> (f64, Vec<Likely>) {
        let width = bases.len().min(WINDOW);
        let slack = bases.len() - width;
        let steps = slack.div_ceil(WINDOW / 2);
        let starts: Vec<usize> = (0..=steps).map(|k| k * slack / steps.max(1)).collect();
        let (mut stability, mut all) = (0.0, Vec::new());
        for &start in &starts {
            let window = &bases[start..start + width];
            let (log_z, likely) = TABLES.with_borrow_mut(|tables| {
                tables.run(crate::simd::level(), &self.weights, window, None)
            });
            stability += log_z / (width * starts.len()).max(1) as f64;
            all.extend(likely.into_iter().map(|mut pair| {
                (pair.i, pair.j) = (pair.i + start, pair.j + start);
                let holding = starts.partition_point(|&start| start <= pair.i)
                    - starts.partition_point(|&start| start + width <= pair.j);
                pair.probability /= holding as f64;
                pair
            }));
        }
        all.sort_by_key(|pair| (pair.i, pair.j));
        all.dedup_by(|later, kept| {
            let same = (later.i, later.j) == (kept.i, kept.j);
            kept.probability += if same { later.probability } else { 0.0 };
            same
        });
        all.retain(|pair| pair.probability >= MIN_PROBABILITY);
        (stability, all)
    }
}
