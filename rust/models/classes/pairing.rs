//! A predicted structure, base by base and loop by loop.

use crate::sequence::dot_bracket::{Pair, partners};
use crate::structure::{branches, fold::Fold};

/// What the class features read of a fold.
pub struct Pairing {
    /// The structure and its pair probabilities.
    pub fold: Fold,
    /// Each base's partner on the first level.
    pub partners: Vec<Option<usize>>,
    /// Each base's probability of pairing with a base downstream.
    pub opening: Vec<f32>,
    /// The same for a base upstream.
    pub closing: Vec<f32>,
}

/// The pairs of a hairpin loop's unbranched stem, from the one that closes the loop outwards.
pub type Stem = Vec<Pair>;

impl From<Fold> for Pairing {
    fn from(fold: Fold) -> Self {
        let (length, nested) = (fold.structure.length, &fold.structure.levels[0]);
        let (mut opening, mut closing) = (vec![0.0; length], vec![0.0; length]);
        for pair in &fold.probabilities {
            opening[pair.i] += pair.probability as f32;
            closing[pair.j] += pair.probability as f32;
        }
        Self {
            partners: partners(length, nested.iter().copied()),
            fold,
            opening,
            closing,
        }
    }
}

impl Pairing {
    /// The probability that a base has no partner.
    pub fn unpaired(&self, at: usize) -> f32 {
        1.0 - self.opening[at] - self.closing[at]
    }

    /// The stems of the hairpin loops, from 5' to 3'.
    pub fn stems(&self) -> Vec<Stem> {
        let (mut stems, mut stem) = (Vec::new(), Stem::new());
        for (i, &partner) in self.partners.iter().enumerate() {
            let Some(j) = partner.filter(|&j| j > i) else {
                continue;
            };
            stem.insert(0, (i, j));
            match branches(&self.partners, i + 1, j).len() {
                0 => stems.push(std::mem::take(&mut stem)),
                1 => {}
                _ => stem.clear(),
            }
        }
        stems
    }
}
