//! What a model of classes is fitted on.

use std::sync::Arc;

use crate::error::Result;
use crate::input::Batch;
use crate::models::classes::description::Description;
use crate::output::Piece;
use crate::pipeline::Task;
use crate::structure::codes;
use crate::structure::fold::Folder;

/// Attaches a [`Description`] of every record to its piece.
pub struct DescribeTask {
    /// The folding model.
    pub folder: Arc<Folder>,
    /// Longer RNAs are described by their sequence alone.
    pub longest_folded: usize,
}

impl Task for DescribeTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let describe =
            |letters| Description::of(&codes(letters), &self.folder, self.longest_folded);
        let all: Vec<Description> = batch
            .iter()
            .map(|record| describe(record.letters))
            .collect();
        Ok(Piece::default().attaching(all))
    }

    fn chunk_bytes(&self) -> usize {
        crate::tasks::classify::CHUNK_BYTES
    }
}
