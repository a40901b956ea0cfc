//! What a model of classes is fitted on.

use std::sync::Arc;

use crate::error::Result;
use crate::input::Batch;
use crate::models::classes::features::ClassFeatures;
use crate::models::folding::FoldModel;
use crate::output::Piece;
use crate::pipeline::Task;
use crate::structure::codes;

/// Attaches the [`ClassFeatures`] of every record to its piece.
pub struct ClassFeatureTask {
    /// The folding model.
    pub fold_model: Arc<FoldModel>,
    /// Longer RNAs are measured by their sequence alone.
    pub longest_folded: usize,
}

impl Task for ClassFeatureTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let bases = batch.iter().map(|record| codes(record.letters));
        let all =
            bases.map(|bases| ClassFeatures::of(&bases, &self.fold_model, self.longest_folded));
        Ok(Piece::default().attaching(all.collect::<Vec<_>>()))
    }

    fn chunk_bytes(&self) -> usize {
        crate::tasks::classify::CHUNK_BYTES
    }
}
