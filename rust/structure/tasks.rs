//! The tables of `lncfast fold` and `lncfast features --graph`.

use std::sync::Arc;

use super::dot_bracket::Structure;
use super::fold::Folder;
use super::{codes, graph};
use crate::error::{Error, Result};
use crate::output::{Column, Piece, Texts};
use crate::pipeline::Task;
use crate::sequence::{Batch, Record};

/// The longest sequence that is folded: twice titin's mRNA, and half a minute's work.
pub const MAX_FOLDED: usize = 200_000;
/// The longest structure whose graph is measured, which takes quadratic time.
pub const MAX_GRAPH: usize = 10_000;
/// The stream of Vienna records.
pub const VIENNA_STREAM: &str = "vienna";
/// About a twentieth of a second of folding.
const CHUNK_BYTES: usize = 2048;

/// Folds every record.
pub struct FoldTask(pub Arc<Folder>);

impl Task for FoldTask {
    fn columns(&self) -> Vec<String> {
        ["id", "sequence", "structure"].map(String::from).into()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (mut structures, mut vienna) = (Texts::default(), Vec::new());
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
            structures.push(&text);
        }
        let sequences = Column::Text(batch.iter().map(|record| record.letters).collect());
        let columns = vec![Column::ids(batch), sequences, Column::Text(structures)];
        let mut piece = Piece::of(batch.len(), columns);
        piece.streams.push((VIENNA_STREAM, vienna));
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}

/// Measures every record's graph. Without a folder, the records' letters are dot-brackets.
pub struct GraphTask(pub Option<Arc<Folder>>);

impl GraphTask {
    fn structure(&self, record: Record) -> Result<Structure> {
        match &self.0 {
            Some(folder) => Ok(folder.fold(&codes(record.letters)).structure),
            None => {
                Structure::parse(&String::from_utf8_lossy(record.letters)).map_err(Error::Input)
            }
        }
    }
}

impl Task for GraphTask {
    fn columns(&self) -> Vec<String> {
        let names = ["id"].into_iter().chain(graph::NAMES);
        names.map(String::from).collect()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (mut rows, mut too_long) = (Vec::new(), 0);
        for record in batch.iter() {
            if record.letters.len() > MAX_GRAPH {
                rows.extend(graph::NAMES.map(|_| f32::NAN));
                too_long += 1;
            } else {
                rows.extend(graph::properties(&self.structure(record)?).map(|value| value as f32));
            }
        }
        let values = Column::Measures(rows, graph::NAMES.len());
        let mut piece = Piece::of(batch.len(), vec![Column::ids(batch), values]);
        piece.count("too_long", too_long);
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }
}
