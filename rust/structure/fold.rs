//! Folding a sequence of any length.

use std::cell::RefCell;

use super::decode::{first_level, second_level};
use super::partition::{
    BoltzmannFactors, MIN_PROBABILITY, PairProbability, PartitionFunction, WINDOW,
};
use super::scores::{MAX_LOOP, SCORES};
use crate::sequence::bases::AMBIGUOUS;
use crate::sequence::dot_bracket::{Pair, Structure, partners};

/// The thresholds that IPknot 1.1 tries.
const THRESHOLDS: [f64; 4] = [0.5, 0.25, 0.125, 0.0625];
/// The threshold of a pseudoknot's pairs, once the first level is out of their way.
const KNOT_THRESHOLD: f64 = 0.35;
/// The fold for pseudoknots shortens each run of already paired bases to this many. That more than
/// halves its cost, and finds as many knots.
const MASKED_RUN: usize = 3;

thread_local!(static TABLES: RefCell<PartitionFunction> = RefCell::default());

/// A predicted structure, and what lies behind it.
pub struct Fold {
    /// The pairs chosen.
    pub structure: Structure,
    /// Every pair that reaches [`MIN_PROBABILITY`], sorted by `i`, then `j`.
    pub probabilities: Vec<PairProbability>,
    /// The log of the partition function, over the length.
    pub log_z_per_base: f64,
}

/// How a model folds an RNA that is longer than [`WINDOW`].
#[derive(Debug, Clone, Copy, serde::Deserialize)]
pub struct LongRnas {
    /// Neighbouring windows share at least one part in this many.
    pub overlap: usize,
    /// The most bases of an interior loop. Large ones are rare and costly.
    pub largest_loop: usize,
    /// The bases of a window in the fold for pseudoknots.
    pub knot_window: usize,
}

impl LongRnas {
    /// As a short RNA is folded.
    pub const THOROUGH: Self = Self {
        overlap: 2,
        largest_loop: MAX_LOOP,
        knot_window: WINDOW,
    };

    /// Whether these are within what the tables hold.
    pub fn are_sound(self) -> bool {
        (2..=10).contains(&self.overlap)
            && (2..=MAX_LOOP).contains(&self.largest_loop)
            && (100..=WINDOW).contains(&self.knot_window)
    }
}

/// Folds by one model's scores.
pub struct Folder {
    short: BoltzmannFactors,
    long: (BoltzmannFactors, LongRnas),
}

impl Folder {
    /// From scores in the layout of [`super::scores`].
    pub fn new(scores: &[f32; SCORES], long: LongRnas) -> Self {
        Self {
            short: BoltzmannFactors::new(scores),
            long: (
                BoltzmannFactors::with_loops_up_to(long.largest_loop, scores),
                long,
            ),
        }
    }

    /// Folds base codes, in time linear in their number beyond [`WINDOW`].
    pub fn fold(&self, bases: &[u8]) -> Fold {
        match bases.len() > WINDOW {
            true => fold(&self.long.0, self.long.1, bases),
            false => fold(&self.short, LongRnas::THOROUGH, bases),
        }
    }
}

fn fold(factors: &BoltzmannFactors, way: LongRnas, bases: &[u8]) -> Fold {
    let length = bases.len();
    let (log_z_per_base, probabilities) = pair_probabilities(factors, bases, WINDOW, way.overlap);
    let first = first_level(length, &probabilities, &THRESHOLDS);
    let second = knots(factors, way, bases, &first);
    let levels = vec![first, second];
    Fold {
        structure: Structure { length, levels },
        probabilities,
        log_z_per_base,
    }
}

/// IPknot's refinement of the second level: a fold in which the first level's bases cannot pair.
fn knots(factors: &BoltzmannFactors, way: LongRnas, bases: &[u8], first: &[Pair]) -> Vec<Pair> {
    if first.is_empty() {
        return Vec::new();
    }
    let partners = partners(bases.len(), first.iter().copied());
    let cut =
        |at: usize| at >= MASKED_RUN && partners[at - MASKED_RUN..=at].iter().all(Option::is_some);
    let places: Vec<usize> = (0..bases.len()).filter(|&at| !cut(at)).collect();
    let masked = |&at: &usize| partners[at].map_or(bases[at], |_| AMBIGUOUS);
    let free: Vec<u8> = places.iter().map(masked).collect();
    let (_, mut likely) = pair_probabilities(factors, &free, way.knot_window, way.overlap);
    for pair in &mut likely {
        (pair.i, pair.j) = (places[pair.i], places[pair.j]);
    }
    second_level(&partners, &likely, KNOT_THRESHOLD)
}

/// Log Z per base, and the pairs' probabilities.
///
/// A pair's probability is its mean over the evenly spaced windows that hold both its bases.
fn pair_probabilities(
    factors: &BoltzmannFactors,
    bases: &[u8],
    window: usize,
    overlap: usize,
) -> (f64, Vec<PairProbability>) {
    let width = bases.len().min(window);
    let slack = bases.len() - width;
    let steps = slack.div_ceil(window - window / overlap);
    let starts: Vec<usize> = (0..=steps).map(|k| k * slack / steps.max(1)).collect();
    let (mut log_z_per_base, mut all) = (0.0, Vec::new());
    for &start in &starts {
        let window = &bases[start..start + width];
        let (log_z, likely) = TABLES
            .with_borrow_mut(|tables| tables.run(crate::simd::level(), factors, window, None));
        log_z_per_base += log_z / (width * starts.len()).max(1) as f64;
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
    (log_z_per_base, all)
}
