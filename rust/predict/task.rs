//! The table of `lncfast predict`.

use std::sync::{Arc, LazyLock};

use super::extras::Findings;
use super::genes::{self, GENE_COLUMNS, POSITION_COLUMNS};
use super::{Call, Extras, Label, Peer, Predictor, Scores};
use crate::annotation::Strand;
use crate::error::Result;
use crate::orf::{LocatedOrf, ORF_TYPES, Reading};
use crate::orientation::{Strands, Tracker};
use crate::output::{Column, Piece, Table};
use crate::pipeline::{Survey, Task};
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
    /// The strands to read, unless each input is to show that.
    pub strands: Option<Strands>,
    /// Whether to append the model's features.
    pub with_features: bool,
    /// What is wanted beside the table.
    pub extras: Extras,
}

impl PredictTask {
    fn finish(&self, batch: &Batch, scores: Scores, strands: &[Strands]) -> Piece {
        let records: Vec<Record> = batch.iter().collect();
        let calls = self
            .predictor
            .call(&records, scores, |index| strands[index]);
        let mut findings = Findings::new(&records, &calls, batch.loci.as_ref(), &self.extras);
        let mut piece = Piece::default();
        if let Some(classifier) = &self.extras.classifier {
            let both_strands = |index: usize| strands[index] == Strands::Both;
            piece.count("housekeeping", findings.classify(classifier, both_strands));
            piece.count("named", classifier.count_named(&findings.namings));
        }
        piece.table = match self.extras.peer {
            Some(peer) => peer.tabulate(&records, &calls, &self.predictor),
            None => self.tabulate(batch, &findings),
        };
        findings.count(&mut piece);
        let both = strands.iter().filter(|&&own| own == Strands::Both);
        piece.count("both_strands", both.count());
        for &stream in &self.extras.streams {
            let bytes = findings.write(stream, &self.predictor.code);
            piece.streams.push((stream.name(), bytes));
        }
        piece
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
        // Unless the user says otherwise, an annotation's strand is trusted where it gives one.
        let annotated = |index: usize| {
            let transcript = &batch.loci.as_ref()?.transcripts()[index];
            (transcript.strand != Strand::Unknown).then_some(Strands::Forward)
        };
        let strands = |index| self.strands.or(annotated(index)).unwrap_or(Strands::Both);
        let strands: Vec<Strands> = (0..batch.len()).map(strands).collect();
        let vote = !matches!(self.strands, None | Some(Strands::Forward | Strands::Both));
        let records: Vec<Record> = batch.iter().collect();
        let scores = self.predictor.survey(&records, self.strands, vote);
        Ok(self.finish(batch, scores, &strands))
    }

    fn chunk_bytes(&self) -> usize {
        /// With more features than this, a row outweighs a short read even if it is not printed.
        const NARROW: usize = 100;
        let width = self.predictor.model.method.features().len();
        match self.extras.classifier {
            // Most bytes are coding or too long to fold, and the coding trees like a full batch.
            Some(_) => 4 * crate::classes::CHUNK_BYTES,
            None if self.with_features || width > NARROW => {
                crate::input::chunk_bytes_for_rows(width)
            }
            None => crate::pipeline::CHUNK_BYTES,
        }
    }

    fn tracker(&self) -> Option<Tracker> {
        (self.strands.is_none() && !self.extras.with_genes).then(Tracker::default)
    }

    fn survey(self: Arc<Self>, batch: &Batch, latest: Option<Strands>) -> Survey {
        let records: Vec<Record> = batch.iter().collect();
        let scores = self.predictor.survey(&records, latest, true);
        Survey {
            votes: scores.votes.clone(),
            finish: Box::new(move |batch, strands| Ok(self.finish(batch, scores, strands))),
        }
    }

    fn remarks(&self, first: &Batch) -> Vec<String> {
        let loci = first.loci.iter();
        loci.flat_map(|loci| loci.remarks(self.strands.is_none()))
            .collect()
    }
}
