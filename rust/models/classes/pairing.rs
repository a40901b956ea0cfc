//! A predicted structure, base by base and loop by loop.

use crate::sequence::dot_bracket::{Pair, Structure, partners};
use crate::structure::{branches, fold::Fold};

/// What the class features read of a fold.
pub struct Pairing {
    /// The pairs of both levels.
    pub structure: Structure,
    /// Each base's partner on the first level.
    pub partners: Vec<Option<usize>>,
    /// Each base's probability of pairing with a base downstream.
    pub opening: Vec<f32>,
    /// The same for a base upstream.
    pub closing: Vec<f32>,
    /// The sum of the squares of all pair probabilities, which is high for a well-defined fold.
    pub squared_probabilities: f32,
    /// The log of the partition function, over the length.
    pub log_z_per_base: f32,
}

/// A hairpin loop and the unbranched stem below it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StemLoop {
    /// The pair that closes the loop.
    pub innermost: Pair,
    /// The stem's outermost pair.
    pub outermost: Pair,
    /// The pairs in the stem.
    pub pairs: usize,
}

impl From<Fold> for Pairing {
    fn from(fold: Fold) -> Self {
        let (length, nested) = (fold.structure.length, &fold.structure.levels[0]);
        let (mut opening, mut closing, mut squares) = (vec![0.0; length], vec![0.0; length], 0.0);
        for pair in fold.probabilities {
            let probability = pair.probability as f32;
            opening[pair.i] += probability;
            closing[pair.j] += probability;
            squares += probability * probability;
        }
        Self {
            partners: partners(length, nested.iter().copied()),
            structure: fold.structure,
            opening,
            closing,
            squared_probabilities: squares,
            log_z_per_base: fold.log_z_per_base as f32,
        }
    }
}

impl Pairing {
    /// The probability that a base has no partner.
    pub fn unpaired(&self, at: usize) -> f32 {
        1.0 - self.opening[at] - self.closing[at]
    }

    /// The stem-loops, from 5' to 3'.
    pub fn stem_loops(&self) -> Vec<StemLoop> {
        let mut found = Vec::new();
        let mut pending = branches(&self.partners, 0, self.partners.len());
        while let Some(outermost) = pending.pop() {
            let (mut innermost, mut pairs) = (outermost, 1);
            loop {
                match branches(&self.partners, innermost.0 + 1, innermost.1)[..] {
                    [] => {
                        break found.push(StemLoop {
                            innermost,
                            outermost,
                            pairs,
                        });
                    }
                    [next] => (innermost, pairs) = (next, pairs + 1),
                    ref several => break pending.extend(several),
                }
            }
        }
        found.sort_unstable_by_key(|stem| stem.outermost);
        found
    }
}
