//! The table of `lncfast classify`.

use std::sync::Arc;

use super::{Classifier, Naming};
use crate::error::Result;
use crate::output::{Column, Piece};
use crate::pipeline::Task;
use crate::sequence::Batch;

/// A fifth of a second's work where every record is folded.
pub const CHUNK_BYTES: usize = 8192;

/// The shipped classes of rRNA, tRNA, snRNA, snoRNA, SRP and RNase P (a `RIBOZYME`), and the
/// plain names that a user's model may give them.
const HOUSEKEEPING: [&str; 13] = [
    "5S-rRNA",
    "5.8S-rRNA",
    "SSU-rRNA5",
    "rRNA",
    "tRNA",
    "snRNA",
    "CD-BOX",
    "HACA-BOX",
    "snoRNA",
    "SRP",
    "SRP_RNA",
    "RIBOZYME",
    "RNase_P_RNA",
];

impl Classifier {
    /// The class, its probability and the best class.
    pub fn columns(&self, namings: &[Naming]) -> [Column; 3] {
        let category = |of: fn(&Naming) -> u16| {
            Column::Category(namings.iter().map(of).collect(), self.names.clone())
        };
        [
            category(|naming| naming.class),
            Column::Decimal(namings.iter().map(|naming| naming.probability).collect()),
            category(|naming| naming.best_class),
        ]
    }

    /// How many have a class other than `other`.
    pub fn count_named(&self, namings: &[Naming]) -> usize {
        namings.iter().filter(|n| n.class < self.other()).count()
    }

    /// Whether it is named as a kind of RNA that no lncRNA catalogue should hold.
    pub fn is_housekeeping(&self, naming: &Naming) -> bool {
        HOUSEKEEPING.contains(&self.names[usize::from(naming.class)].as_str())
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
        piece
            .table
            .columns
            .extend(self.classifier.columns(&namings));
        piece.count("named", self.classifier.count_named(&namings));
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}
