//! The table of `lncfast predict`.

use std::sync::{Arc, LazyLock};

use super::extras::Findings;
use super::genes::{self, GENE_COLUMNS, POSITION_COLUMNS};
use super::{Call, Extras, Label, Peer, Predictor, Strands, strand};
use crate::annotation::Strand;
use crate::error::Result;
use crate::orf::{LocatedOrf, ORF_TYPES, Reading};
use crate::output::{Column, Note, Piece, Table};
use crate::pipeline::{Head, Task};
use crate::sequence::{Batch, Record};

const COLUMNS: [&str; 9] = [
    "id",
    "length",
    "label",
    "coding_probability",
    "confidence",
    "strand",
    "orf_start",
    "orf_end",
    "orf_type",
];

const CLASS_COLUMNS: [&str; 3] = ["class", "class_probability", "best_class"];

/// Calls every record.
#[derive(Clone)]
pub struct PredictTask {
    /// The model and its settings.
    pub predictor: Predictor,
    /// The strands to read.
    pub strands: Strands,
    /// Whether to append the model's features.
    pub with_features: bool,
    /// What is wanted beside the table.
    pub extras: Extras,
}

impl PredictTask {
    /// Under `auto`, an annotation's strand is trusted where it gives one.
    fn strands_of(&self, batch: &Batch, index: usize) -> Strands {
        match &batch.loci {
            Some(loci) if self.strands == Strands::Auto => match loci.transcripts()[index].strand {
                Strand::Unknown => Strands::Both,
                Strand::Plus | Strand::Minus => Strands::Forward,
            },
            _ => self.strands,
        }
    }

    fn tabulate(&self, batch: &Batch, findings: &Findings) -> Table {
        let calls = findings.calls;
        static NAMES: LazyLock<[Arc<[String]>; 4]> = LazyLock::new(|| {
            [
                &Label::NAMES[..],
                &["low", "high"],
                &["+", "-", "."],
                &ORF_TYPES,
            ]
            .map(|names| names.iter().map(|name| name.to_string()).collect())
        });
        let category = |which: usize, code: fn(&Call) -> usize| {
            let codes = calls.iter().map(|call| code(call) as u16).collect();
            Column::Category(codes, NAMES[which].clone())
        };
        let position = |of: fn(&LocatedOrf) -> usize| {
            let place = |call: &Call| call.orf.as_ref().map_or(0, of) as i64;
            Column::Integer(calls.iter().map(place).collect())
        };
        let mut columns = vec![
            Column::ids(batch),
            Column::lengths(batch),
            category(0, |call| call.label as usize),
            Column::Decimal(calls.iter().map(|call| call.probability).collect()),
            category(1, |call| usize::from(call.confident)),
            category(2, |call| match call.label {
                Label::Unscored => 2,
                _ => usize::from(call.reverse),
            }),
            position(|orf| orf.span.start + 1),
            position(|orf| orf.span.end),
            category(3, |call| LocatedOrf::type_index(call.orf.as_ref())),
        ];
        if self.extras.with_genes {
            columns.extend(genes::gene_columns(
                findings.transcripts,
                &findings.gene_labels,
            ));
        }
        if self.extras.with_positions {
            columns.extend(genes::position_columns(&findings.placements));
        }
        if let Some(classifier) = &self.extras.classifier {
            columns.extend(classifier.columns(&findings.namings));
        }
        if self.with_features {
            columns.push(self.features(batch, calls));
        }
        Table {
            rows: batch.len(),
            columns,
        }
    }

    /// The model's features of each record's reported strand.
    fn features(&self, batch: &Batch, calls: &[Call]) -> Column {
        let (method, mut reader) = (&self.predictor.model.method, self.predictor.reader());
        let width = method.features().len();
        let mut rows = Vec::with_capacity(batch.len() * width);
        for (record, call) in batch.iter().zip(calls) {
            let reading = Reading {
                letters: record.letters,
                reverse: call.reverse,
            };
            reader.read(reading);
            method.describe(&mut reader, reading, &mut rows);
        }
        Column::Matrix(rows, width)
    }
}

impl Task for PredictTask {
    fn columns(&self) -> Vec<String> {
        let mut names = Vec::from(self.extras.peer.map_or(&COLUMNS[..], Peer::columns));
        if self.extras.peer.is_none() {
            names.extend(GENE_COLUMNS.iter().filter(|_| self.extras.with_genes));
            names.extend(
                POSITION_COLUMNS
                    .iter()
                    .filter(|_| self.extras.with_positions),
            );
            names.extend(self.extras.classifier.iter().flat_map(|_| CLASS_COLUMNS));
        }
        let mut features = Vec::new();
        if self.with_features {
            features = self.predictor.model.method.features();
        }
        // Two columns of one name would trip most readers of tables.
        let unique = |name: String| match names.contains(&name.as_str()) {
            true => format!("feature_{name}"),
            false => name,
        };
        let own = names.iter().map(|name| name.to_string());
        own.chain(features.into_iter().map(unique)).collect()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let records: Vec<Record> = batch.iter().collect();
        let calls = self
            .predictor
            .call(&records, |index| self.strands_of(batch, index));
        let mut findings = Findings::new(&records, &calls, batch.loci.as_ref(), &self.extras);
        let mut piece = Piece::default();
        if let Some(classifier) = &self.extras.classifier {
            let both_strands = |index| self.strands_of(batch, index) == Strands::Both;
            piece.count("housekeeping", findings.classify(classifier, both_strands));
            piece.count("named", classifier.count_named(&findings.namings));
        }
        piece.table = match self.extras.peer {
            Some(peer) => peer.tabulate(&records, &calls, &self.predictor),
            None => self.tabulate(batch, &findings),
        };
        findings.count(&mut piece);
        for &stream in &self.extras.streams {
            let bytes = findings.write(stream, &self.predictor.code);
            piece.streams.push((stream.name(), bytes));
        }
        Ok(piece)
    }

    fn chunk_bytes(&self) -> usize {
        match self.extras.classifier {
            // Most bytes are coding or too long to fold, and the coding trees like a full batch.
            Some(_) => 4 * crate::classes::CHUNK_BYTES,
            None => crate::pipeline::CHUNK_BYTES,
        }
    }

    fn adapt(&self, head: &mut Head) -> Option<(Arc<dyn Task>, Note)> {
        if self.extras.with_genes {
            let note = genes::remarks(head, self.strands == Strands::Auto)?;
            return Some((Arc::new(self.clone()), note));
        }
        if self.strands != Strands::Auto {
            return None;
        }
        let (strands, note) = strand::survey(head, &self.predictor)?;
        Some((
            Arc::new(Self {
                strands,
                ..self.clone()
            }),
            note,
        ))
    }
}
