//! A predicted structure, base by base and loop by loop.

use crate::sequence::dot_bracket::{Pair, Structure, partners};
use crate::structure::fold::Folded;

/// What the class features read of a fold.
pub struct Shape {
    /// The pairs of both levels.
    pub structure: Structure,
    /// Each base's partner on the first level.
    pub partners: Vec<Option<usize>>,
    /// Each base's probability of pairing downstream, and upstream.
    pub pairing: Vec<[f32; 2]>,
    /// The sum of the squares of all pair probabilities.
    pub certainty: f32,
    /// The log of the partition function, over the length.
    pub stability: f32,
}

/// A hairpin loop and the unbranched stem below it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StemLoop {
    /// The pair that closes the loop.
    pub tip: Pair,
    /// The stem's outermost pair.
    pub foot: Pair,
    /// The pairs in the stem.
    pub pairs: usize,
}

impl From<Folded> for Shape {
    fn from(folded: Folded) -> Self {
        let structure = folded.structure;
        let (mut pairing, mut certainty) = (vec![[0.0; 2]; structure.length], 0.0);
        for pair in folded.likely {
            let probability = pair.probability as f32;
            pairing[pair.i][0] += probability;
            pairing[pair.j][1] += probability;
            certainty += probability * probability;
        }
        Self {
            partners: partners(structure.length, structure.levels[0].iter().copied()),
            structure,
            pairing,
            certainty,
            stability: folded.stability as f32,
        }
    }
}

impl Shape {
    /// The outermost pairs within `from..to`, which must cut no pair.
    pub fn branches(&self, mut from: usize, to: usize) -> impl Iterator<Item = Pair> {
        std::iter::from_fn(move || {
            let pair = (from..to).find_map(|i| Some((i, self.partners[i]?)))?;
            from = pair.1 + 1;
            Some(pair)
        })
    }

    /// The stem-loops, from 5' to 3'.
    pub fn stem_loops(&self) -> Vec<StemLoop> {
        let mut found = Vec::new();
        let mut feet: Vec<Pair> = self.branches(0, self.partners.len()).collect();
        while let Some(foot) = feet.pop() {
            let (mut tip, mut pairs) = (foot, 1);
            loop {
                match self.branches(tip.0 + 1, tip.1).collect::<Vec<_>>()[..] {
                    [] => break found.push(StemLoop { tip, foot, pairs }),
                    [next] => (tip, pairs) = (next, pairs + 1),
                    ref several => break feet.extend(several),
                }
            }
        }
        found.sort_unstable_by_key(|stem| stem.foot);
        found
    }
}
