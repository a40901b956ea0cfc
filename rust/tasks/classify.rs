//! The table of `lncfast classify`.

use std::sync::Arc;

use crate::error::Result;
use crate::input::Batch;
use crate::models::classes::{ClassCall, ClassModel};
use crate::output::{Column, Piece, Table};
use crate::pipeline::Task;

/// A fifth of a second's work where every record is folded.
pub const CHUNK_BYTES: usize = 8192;

/// Adds the columns of `calls`, with this name for the class's probability.
pub fn with_classes(
    table: Table,
    model: &ClassModel,
    calls: &[ClassCall],
    probability: &'static str,
) -> Table {
    let category = |of: fn(&ClassCall) -> u16| {
        Column::Category(calls.iter().map(of).collect(), model.names.clone())
    };
    table
        .with("class", category(|call| call.class))
        .decimal(probability, calls.iter().map(|call| call.probability))
        .with("best_class", category(|call| call.best_class))
}

/// Classifies every record.
pub struct ClassifyTask {
    /// The model.
    pub model: Arc<ClassModel>,
    /// Whether the reverse complement is classified too.
    pub both_strands: bool,
}

impl Task for ClassifyTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let classify = |record| self.model.classify(record, self.both_strands);
        let calls: Vec<ClassCall> = batch.iter().map(classify).collect();
        let table = Table::of(batch.iter()).count("length", batch.iter().map(|r| r.letters.len()));
        let mut piece = Piece::from(with_classes(table, &self.model, &calls, "probability"));
        let named = calls.iter().filter(|call| self.model.is_named(call));
        piece.count("named", named.count());
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}
