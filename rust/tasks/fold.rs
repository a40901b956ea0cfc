//! The tables of `lncfast fold` and `lncfast features --graph`.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::input::Batch;
use crate::models::folding::FoldModel;
use crate::output::{Column, Piece, Table, names};
use crate::pipeline::Task;
use crate::sequence::dot_bracket::Structure;
use crate::structure::{codes, graph};

/// The longest sequence that is folded: twice titin's mRNA, and half a minute's work.
pub const MAX_FOLDED: usize = crate::input::structures::MAX_STRUCTURE;
/// The stream of Vienna records.
pub const VIENNA_STREAM: &str = "vienna";
/// About a twentieth of a second of folding.
const CHUNK_BYTES: usize = 2048;

/// Folds every record.
pub struct FoldTask(pub Arc<FoldModel>);

impl Task for FoldTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (mut structures, mut vienna) = (Vec::new(), Vec::new());
        for record in batch.iter() {
            if record.letters.len() > MAX_FOLDED {
                return Err(Error::Input(format!(
                    "record {:?} has {} bases, and at most {MAX_FOLDED} are folded; cut it up",
                    String::from_utf8_lossy(record.id()),
                    record.letters.len()
                )));
            }
            let text = self.0.fold(&codes(record.letters)).structure.dot_bracket();
            vienna.push(b'>');
            for line in [record.title, record.letters, &text] {
                vienna.extend_from_slice(line);
                vienna.push(b'\n');
            }
            structures.push(text);
        }
        let table =
            Table::of(batch.iter()).text("sequence", batch.iter().map(|record| record.letters));
        let mut piece = Piece::from(table.text("structure", structures.iter()));
        piece.streams.push((VIENNA_STREAM, vienna));
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}

/// Measures every record's graph. Without a model, the records' letters are dot-brackets.
pub struct GraphTask(pub Option<Arc<FoldModel>>);

impl Task for GraphTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (names, mut rows, mut too_long) = (names(graph::names()), Vec::new(), 0);
        for record in batch.iter() {
            let structure = match &self.0 {
                _ if record.letters.len() > graph::MAX_GRAPH => {
                    rows.extend(names.iter().map(|_| f32::NAN));
                    too_long += 1;
                    continue;
                }
                Some(model) => model.fold(&codes(record.letters)).structure,
                None => Structure::parse(&String::from_utf8_lossy(record.letters))
                    .map_err(Error::Input)?,
            };
            rows.extend(graph::properties(&structure).map(|value| value as f32));
        }
        let values = Column::Measures(rows, names);
        let mut piece = Piece::from(Table::of(batch.iter()).with("feature", values));
        piece.count("too_long", too_long);
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}
