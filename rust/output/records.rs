//! The records themselves as a table, for callers that need the sequences.

use super::{Column, Piece};
use crate::error::Result;
use crate::pipeline::Task;
use crate::sequence::Batch;

/// Tabulates `id`, `title` and `sequence`.
pub struct RecordTask;

impl Task for RecordTask {
    fn columns(&self) -> Vec<String> {
        ["id", "title", "sequence"].map(String::from).into()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let titles = Column::Text(batch.iter().map(|record| record.title).collect());
        let sequences = Column::Text(batch.iter().map(|record| record.letters).collect());
        Ok(Piece::of(
            batch.len(),
            vec![Column::ids(batch), titles, sequences],
        ))
    }
}
