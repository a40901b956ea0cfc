//! The table of `lncfast classify`.

use std::sync::Arc;

use super::{Classifier, Naming};
use crate::error::Result;
use crate::output::{Column, Piece};
use crate::pipeline::Task;
use crate::sequence::Batch;

/// A fifth of a second's work where every record is folded.
pub const CHUNK_BYTES: usize = 8192;

impl Classifier {
    /// Appends the class, its probability and the best class to a piece, and counts the named.
    pub fn tabulate(&self, namings: &[Naming], piece: &mut Piece) {
        let category = |of: fn(&Naming) -> u16| {
            Column::Category(namings.iter().map(of).collect(), self.names.clone())
        };
        piece.table.columns.extend([
            category(|naming| naming.class),
            Column::Decimal(namings.iter().map(|naming| naming.probability).collect()),
            category(|naming| naming.best_class),
        ]);
        let named = namings.iter().filter(|naming| naming.class < self.other());
        piece.count("named", named.count());
    }
}

/// Names every record.
pub struct ClassifyTask {
    /// The model.
    pub classifier: Arc<Classifier>,
    /// Whether the reverse complement is judged too.
    pub both_strands: bool,
}

impl Task for ClassifyTask {
    fn columns(&self) -> Vec<String> {
        let names = ["id", "length", "class", "probability", "best_class"];
        names.map(String::from).into()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let name = |record| self.classifier.name(record, self.both_strands);
        let namings: Vec<Naming> = batch.iter().map(name).collect();
        let mut piece = Piece::of(
            batch.len(),
            vec![Column::ids(batch), Column::lengths(batch)],
        );
        self.classifier.tabulate(&namings, &mut piece);
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}
