//! The default method's features of one RNA, for training and prediction alike.

use super::pairing::Pairing;
use super::{descriptors, seeds, words};
use crate::models::folding::FoldModel;

/// Model files record this name. Any change to the words or descriptors needs a new one.
pub const FEATURES: &str = "rna-classes-1";
/// A run of As this long at the 3' end is a tail, which would hide the motifs that end an RNA.
const SHORTEST_TAIL: usize = 12;

/// One RNA.
pub struct ClassFeatures {
    pub(super) sequence_words: Vec<u16>,
    pub(super) motif_words: Vec<u16>,
    pub(super) seeds: Vec<u32>,
    pub(super) descriptors: Vec<f32>,
}

impl ClassFeatures {
    /// Measures base codes, which are folded only if there are at most `longest_folded`.
    pub fn of(mut bases: &[u8], fold_model: &FoldModel, longest_folded: usize) -> Self {
        let tail = bases.iter().rev().take_while(|&&base| base == 0).count();
        if tail >= SHORTEST_TAIL {
            bases = &bases[..bases.len() - tail];
        }
        let pairing =
            (bases.len() <= longest_folded).then(|| Pairing::from(fold_model.fold(bases)));
        Self {
            sequence_words: words::sequence_words(bases),
            motif_words: words::motif_words(bases, pairing.as_ref()),
            seeds: seeds::of(bases),
            descriptors: descriptors::of(bases, pairing.as_ref()),
        }
    }
}
