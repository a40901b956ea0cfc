//! The records themselves as a table, for callers that need the sequences.

use crate::error::Result;
use crate::input::Batch;
use crate::output::{Piece, Table};
use crate::pipeline::Task;

/// Tabulates `id`, `title` and `sequence`.
pub struct RecordTask;

impl Task for RecordTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let table = Table::of(batch.iter())
            .text("title", batch.iter().map(|record| record.title))
            .text("sequence", batch.iter().map(|record| record.letters));
        Ok(table.into())
    }
}
