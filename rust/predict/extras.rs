//! What `lncfast predict` makes of its calls beside the table.

use std::sync::Arc;

use super::{Call, Label, Peer, genes, gtf, measures, sequences};
use crate::annotation::{Loci, Placement, Position, Transcript};
use crate::classes::{Classifier, Naming};
use crate::error::{Error, Result};
use crate::output::Piece;
use crate::sequence::{GeneticCode, Record};

/// A file beside the table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stream {
    /// The long non-coding transcripts.
    Lncrna,
    /// The coding transcripts.
    Mrna,
    /// Their ORFs.
    Cds,
    /// Their proteins.
    Proteins,
    /// An annotation's transcripts, with their calls.
    Gtf,
    /// The scored records' ids, one a line, for a caller that needs them unique.
    Ids,
    /// The numbers that a report counts.
    Measures,
}

const STREAMS: [(Stream, &str); 7] = [
    (Stream::Lncrna, "lncrna"),
    (Stream::Mrna, "mrna"),
    (Stream::Cds, "cds"),
    (Stream::Proteins, "proteins"),
    (Stream::Gtf, "gtf"),
    (Stream::Ids, "ids"),
    (Stream::Measures, "measures"),
];

impl Stream {
    /// The stream of an option.
    pub fn named(name: &str) -> Result<Self> {
        let found = STREAMS.iter().find(|(_, known)| *known == name);
        let unknown = || Error::Usage(format!("there is no output called {name:?}"));
        found.map(|(stream, _)| *stream).ok_or_else(unknown)
    }

    /// Its name in a piece.
    pub fn name(self) -> &'static str {
        STREAMS[self as usize].1
    }
}

/// What is wanted beside the calls. By default, nothing.
#[derive(Clone, Default)]
pub struct Extras {
    /// The files to fill.
    pub streams: Vec<Stream>,
    /// The shortest lncRNA, in nt.
    pub min_length: usize,
    /// The fewest exons of an annotated lncRNA.
    pub min_exons: usize,
    /// A layout for the table other than our own.
    pub peer: Option<Peer>,
    /// Whether the input is an annotation.
    pub with_genes: bool,
    /// Whether it comes with a reference.
    pub with_positions: bool,
    /// The model that names the non-coding records.
    pub classifier: Option<Arc<Classifier>>,
}

/// All that is known of a batch, with an item for each record.
pub(super) struct Findings<'a> {
    pub records: &'a [Record<'a>],
    pub calls: &'a [Call],
    /// Whether it belongs in the lncRNA catalogue. A further filter clears some.
    pub is_lncrna: Vec<bool>,
    loci: Option<&'a Loci>,
    /// Empty without an annotation.
    pub transcripts: &'a [Transcript],
    /// Empty without an annotation.
    pub gene_labels: Vec<Label>,
    /// Empty without a reference.
    pub placements: Vec<Placement<'a>>,
    /// Empty without a classifier.
    pub namings: Vec<Naming>,
}

impl<'a> Findings<'a> {
    pub fn new(
        records: &'a [Record<'a>],
        calls: &'a [Call],
        loci: Option<&'a Loci>,
        extras: &Extras,
    ) -> Self {
        let transcripts = loci.map_or(&[][..], Loci::transcripts);
        let gene_labels = genes::labels(transcripts, calls);
        let is_lncrna = |index: usize| {
            calls[index].label == Label::Noncoding
                && !calls[index].may_be_reversed_mrna
                && records[index].letters.len() >= extras.min_length
                && transcripts.get(index).is_none_or(|transcript| {
                    gene_labels[index] == Label::Noncoding
                        && transcript.exons.len() >= extras.min_exons
                })
        };
        let known = loci.and_then(Loci::coding_genes);
        Self {
            records,
            calls,
            is_lncrna: (0..records.len()).map(is_lncrna).collect(),
            loci,
            transcripts,
            gene_labels,
            placements: known.map_or(Vec::new(), |known| {
                genes::placements(known, transcripts, calls)
            }),
            namings: Vec::new(),
        }
    }

    /// Names the non-coding records, and takes housekeeping RNAs out of the catalogue. Returns
    /// how many it took.
    pub fn classify(
        &mut self,
        classifier: &Classifier,
        both_strands: impl Fn(usize) -> bool,
    ) -> usize {
        let mut taken = 0;
        for (index, call) in self.calls.iter().enumerate() {
            let naming = match call.label {
                Label::Noncoding => classifier.name(self.records[index], both_strands(index)),
                _ => classifier.unjudged(),
            };
            if classifier.is_housekeeping(&naming) {
                taken += usize::from(std::mem::take(&mut self.is_lncrna[index]));
            }
            self.namings.push(naming);
        }
        taken
    }

    /// Adds this batch's share of the summary.
    pub fn count(&self, piece: &mut Piece) {
        let calls = |test: &dyn Fn(&Call) -> bool| self.calls.iter().filter(|c| test(c)).count();
        for (label, name) in Label::NAMES.into_iter().enumerate() {
            piece.count(name, calls(&|call| call.label as usize == label));
        }
        piece.count("low_confidence", calls(&|call| !call.confident));
        piece.count("codes_in_reverse", calls(&|call| call.codes_in_reverse));
        piece.count(
            "may_be_reversed_mrna",
            calls(&|call| call.may_be_reversed_mrna),
        );
        let lncrnas = (0..self.records.len()).filter(|&index| self.is_lncrna[index]);
        piece.count("lncrna", lncrnas.clone().count());
        if self.loci.is_some() {
            let gene = |index: usize| self.transcripts[index].gene;
            let all = 0..self.records.len();
            let coding = all
                .clone()
                .filter(|&index| self.gene_labels[index] == Label::Coding);
            piece.count("genes", runs(all.map(gene)));
            piece.count("coding_genes", runs(coding.map(gene)));
            piece.count("lncrna_genes", runs(lncrnas.clone().map(gene)));
        }
        if !self.placements.is_empty() {
            for (position, name) in Position::NAMES.into_iter().enumerate() {
                let is_there =
                    |&index: &usize| self.placements[index].position as usize == position;
                piece.count(name, lncrnas.clone().filter(is_there).count());
            }
        }
    }

    /// This batch's share of a file.
    pub fn write(&self, stream: Stream, code: &GeneticCode) -> Vec<u8> {
        let is_coding = |index: usize| self.calls[index].label == Label::Coding;
        match stream {
            Stream::Lncrna => sequences::transcripts(self.records, |index| self.is_lncrna[index]),
            Stream::Mrna => sequences::transcripts(self.records, is_coding),
            Stream::Cds => sequences::orfs(self.records, self.calls, None),
            Stream::Proteins => sequences::orfs(self.records, self.calls, Some(code)),
            Stream::Gtf => self.loci.map_or(Vec::new(), |loci| gtf::write(self, loci)),
            Stream::Measures => measures::rows(self.records, self.calls),
            Stream::Ids => {
                let all = self.records.iter().zip(self.calls);
                let scored = all.filter(|(_, call)| call.label != Label::Unscored);
                scored
                    .flat_map(|(record, _)| [record.id(), b"\n"])
                    .collect::<Vec<_>>()
                    .concat()
            }
        }
    }
}

/// How many runs of equal numbers there are.
fn runs(numbers: impl Iterator<Item = usize>) -> usize {
    let mut last = None;
    numbers
        .filter(|&number| last.replace(number) != Some(number))
        .count()
}
