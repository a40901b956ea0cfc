//! The work of `lncfast orfs`: the calls of `predict`, reported by ORF.

mod columns;
mod listing;
mod transdecoder;

use std::sync::Arc;

use listing::Row;

use super::predict::{Finding, PredictTask, Report};
use crate::error::{Error, Result};
use crate::input::Homologs;
use crate::output::Piece;

type Writer = fn(&[Row], &OrfReport) -> Vec<u8>;

/// Every file by the name of its option, and what writes a batch's share of it.
const FILES: [(&str, Writer); 4] = [
    ("proteins", |rows, _| transdecoder::fasta(rows, true)),
    ("cds", |rows, _| transdecoder::fasta(rows, false)),
    ("gff3", |rows, report| {
        transdecoder::gff3(rows, report.on_genome)
    }),
    ("bed", |rows, report| {
        transdecoder::bed(rows, report.on_genome)
    }),
];

/// Which ORFs to list, and where.
pub struct OrfReport {
    /// With this least length, the ORFs that do not code are listed too.
    pub all_from: Option<usize>,
    /// An ORF with a hit among these is listed whatever its probability.
    pub homologs: Option<Arc<Homologs>>,
    /// Whether GFF3 and BED have the coordinates of the annotation's genome.
    pub on_genome: bool,
    /// The files to fill beside the table.
    pub files: Vec<(&'static str, Writer)>,
}

impl OrfReport {
    /// The file of an option.
    pub fn file(name: &str) -> Result<(&'static str, Writer)> {
        let found = FILES.into_iter().find(|(known, _)| *known == name);
        found.ok_or_else(|| Error::Usage(format!("there is no output called {name:?}")))
    }
}

impl Report for OrfReport {
    fn piece(&self, task: &PredictTask, findings: &[Finding]) -> Piece {
        let rows = listing::rows(self, &task.predictor, findings);
        let mut piece = Piece::from(columns::table(&rows, self.all_from.is_some()));
        let count = |test: fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count();
        piece.count("orfs", rows.len());
        piece.count("coding_orfs", count(|row| row.codes));
        piece.count("orfs_with_hits", count(|row| row.has_hit));
        piece.counts.extend(super::predict::Flags::counts(
            rows.iter().map(|row| row.flags),
        ));
        let write = |&(name, write): &(_, Writer)| (name, write(&rows, self));
        piece.streams = self.files.iter().map(write).collect();
        piece
    }

    fn bytes_per_input_byte(&self) -> usize {
        if self.all_from.is_some() { 6 } else { 1 }
    }
}
