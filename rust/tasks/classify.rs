//! The table of `lncfast classify`.

use std::sync::Arc;

use crate::error::Result;
use crate::input::Batch;
use crate::models::classes::{ClassCall, Classifier};
use crate::output::{Column, Piece, Table};
use crate::pipeline::Task;

/// A fifth of a second's work where every record is folded.
pub const CHUNK_BYTES: usize = 8192;

/// Adds the columns of `calls`, with this name for the class's probability.
pub fn with_classes(
    table: Table,
    model: &Classifier,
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

/// Names every record.
pub struct ClassifyTask {
    /// The model.
    pub classifier: Arc<Classifier>,
    /// Whether the reverse complement is judged too.
    pub both_strands: bool,
}

impl Task for ClassifyTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let name = |record| self.classifier.name(record, self.both_strands);
        let classes: Vec<ClassCall> = batch.iter().map(name).collect();
        let table = Table::of(batch.iter()).count("length", batch.iter().map(|r| r.letters.len()));
        let mut piece = Piece::from(with_classes(
            table,
            &self.classifier,
            &classes,
            "probability",
        ));
        piece.count(
            "named",
            classes
                .iter()
                .filter(|call| self.classifier.is_named(call))
                .count(),
        );
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}
