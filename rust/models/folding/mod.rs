//! The folding model: a score for each part of a structure, as `structure::scores` lays them out.

use crate::error::{Error, Result};
use crate::model_file::{ModelFile, are_within, damaged};
use crate::structure::fold::{Fold, Folder, LongRnas};
use crate::structure::scores::{EXTERIOR_UNPAIRED, HAIRPIN_EXCESS, MULTI_UNPAIRED};

/// Scores are exponents, so large ones overflow the sums. The shipped model's are under 7.
const LARGEST_SCORE: f32 = 30.0;
/// The same for the scores that every base of a loop adds. The shipped model's are under 0.1.
const LARGEST_SCORE_A_BASE: f32 = 3.0;

/// A checked model.
pub struct FoldModel(Folder);

impl FoldModel {
    /// Reads the array `fold_scores`.
    pub fn load(file: &ModelFile) -> Result<Self> {
        if file.contents().all(|(name, _)| name != "fold_scores") {
            let fault = "this model does not fold RNA; choose another";
            return Err(Error::Model(fault.into()));
        }
        let scores = file.sized::<f32, _>("fold_scores")?;
        let per_base = [MULTI_UNPAIRED, EXTERIOR_UNPAIRED, HAIRPIN_EXCESS].map(|at| scores[at]);
        if !are_within(&scores[..], LARGEST_SCORE) || !are_within(&per_base, LARGEST_SCORE_A_BASE) {
            return Err(damaged("a folding score is out of range"));
        }
        let long = match file.header.contains_key("long_rnas") {
            true => file.setting("long_rnas")?,
            false => LongRnas::THOROUGH,
        };
        if !long.are_sound() {
            return Err(damaged("a setting is out of range"));
        }
        Ok(Self(Folder::new(&scores, long)))
    }

    /// Folds base codes.
    pub fn fold(&self, bases: &[u8]) -> Fold {
        self.0.fold(bases)
    }
}
