//! All that the default method knows of one RNA. Training and prediction share it.

use super::shape::Shape;
use super::{seeds, traits, words};
use crate::structure::fold::Folder;

/// The version of the words and traits, which a model file records.
pub const FEATURES: &str = "rna-classes-1";
/// A run of As this long at the 3' end is a tail, which would hide the motifs that end an RNA.
const SHORTEST_TAIL: usize = 12;

/// One RNA.
pub struct Description {
    pub(super) sequence_words: Vec<u16>,
    pub(super) motif_words: Vec<u16>,
    pub(super) seeds: Vec<u32>,
    pub(super) traits: Vec<f32>,
}

impl Description {
    /// Describes base codes, which are folded only if there are at most `longest_folded`.
    pub fn of(mut bases: &[u8], folder: &Folder, longest_folded: usize) -> Self {
        let tail = bases.iter().rev().take_while(|&&base| base == 0).count();
        if tail >= SHORTEST_TAIL {
            bases = &bases[..bases.len() - tail];
        }
        let shape = (bases.len() <= longest_folded).then(|| Shape::from(folder.fold(bases)));
        Self {
            sequence_words: words::sequence_words(bases),
            motif_words: words::motif_words(bases, shape.as_ref()),
            seeds: seeds::of(bases),
            traits: traits::traits(bases, shape.as_ref()),
        }
    }
}
