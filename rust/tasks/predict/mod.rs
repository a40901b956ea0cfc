//! The work of `lncfast predict`.

mod call_memory;
mod calls;
mod ciliates;
mod coding_sequences;
mod columns;
mod counts;
mod explain;
mod fasta_genes;
pub mod files;
mod findings;
mod flags;
mod lncrna;
mod locus;
mod peer_tables;

use std::sync::Arc;

pub use call_memory::CallMemory;
pub use calls::{Call, Label, Predictor};
pub use fasta_genes::FastaGenes;
pub use findings::Finding;
pub use flags::Flags;
pub use lncrna::{FIXED_RULES, LncrnaRules, RULES};
pub use peer_tables::Peer;

use crate::error::Result;
use crate::input::annotation::GenomeStrand;
use crate::input::{Batch, chunk_bytes_for_rows};
use crate::models::classes::ClassModel;
use crate::orientation::{StrandChoice, Tracker, Vote};
use crate::output::{Note, Piece};
use crate::pipeline::{Adapted, CHUNK_BYTES, Head, Survey, Task};
use crate::sequence::{GeneticCode, Record};

/// Another way to report a batch's calls than by record.
pub trait Report: Send + Sync {
    /// The table and the files.
    fn piece(&self, task: &PredictTask, findings: &[Finding]) -> Piece;

    /// About how much larger than its input that is.
    fn bytes_per_input_byte(&self) -> usize;
}

/// Calls every record.
#[derive(Clone)]
pub struct PredictTask {
    /// The model and its settings.
    pub predictor: Predictor,
    /// Whether the user chose the genetic code, so that an annotation's does not count.
    pub is_code_forced: bool,
    /// Whether each input's first records are to show if it is in the ciliate code.
    pub samples_code: bool,
    /// The strands to read, unless each input is to show that.
    pub strands: Option<StrandChoice>,
    /// Whether the input is an annotation.
    pub has_annotation: bool,
    /// Whether it comes with a reference.
    pub has_reference: bool,
    /// The model that names the class of the non-coding records.
    pub classifier: Option<Arc<ClassModel>>,
    /// The rules by which lncRNAs are selected, if they are.
    pub lncrnas: Option<Arc<LncrnaRules>>,
    /// A layout for the table other than our own.
    pub peer: Option<Peer>,
    /// The files to fill beside the table.
    pub files: Vec<files::File>,
    /// What replaces the table and those files.
    pub report: Option<Arc<dyn Report>>,
}

impl PredictTask {
    /// The calls of a batch whose strands are known, each in the code that its annotation gives.
    fn calls(&self, batch: &Batch, strands: &[StrandChoice]) -> Vec<Call> {
        let loci = batch.loci.as_ref().filter(|_| !self.is_code_forced);
        let annotated = |index: usize| loci?.transcripts()[index].genetic_code;
        let needs_votes = self.strands.is_some_and(StrandChoice::depends_on_votes);
        by_code(batch.len(), annotated, |code, indices| {
            let predictor =
                code.map_or(self.predictor.clone(), |code| self.predictor.in_code(code));
            let records: Vec<Record> = indices.iter().map(|&index| batch.get(index)).collect();
            let strands: Vec<StrandChoice> = indices.iter().map(|&index| strands[index]).collect();
            let scores = predictor.survey(&records, self.strands, needs_votes);
            predictor.call(&records, scores, &strands)
        })
    }

    fn fasta_genes(&self) -> Option<&FastaGenes> {
        self.lncrnas.as_ref()?.genes.as_deref()
    }

    /// The votes and calls of a batch, if a first pass has kept them.
    fn recall(&self, batch: &Batch) -> Option<(Vec<Vote>, Vec<Call>)> {
        self.fasta_genes()?.memory.as_ref()?.take(batch)
    }

    fn finish(
        &self,
        batch: &Batch,
        (votes, calls): (Vec<Vote>, Vec<Call>),
        strands: &[StrandChoice],
    ) -> Piece {
        if let Some(genes) = self.fasta_genes().filter(|genes| genes.coding.is_none()) {
            let mut piece = Piece::default();
            piece
                .streams
                .push(("coding_genes", genes.coding_numbers(batch, &calls)));
            if let Some(memory) = &genes.memory {
                memory.keep(batch, votes, calls);
            }
            return piece;
        }
        let findings = Finding::all(self, batch, calls, strands);
        if let Some(report) = &self.report {
            let mut piece = report.piece(self, &findings);
            piece.count(
                "coding",
                findings.iter().filter(|found| found.is_coding()).count(),
            );
            piece.count(
                "may_be_reversed_mrna",
                findings
                    .iter()
                    .filter(|found| found.call.may_be_reversed_mrna)
                    .count(),
            );
            return piece;
        }
        let mut piece = Piece::from(match self.peer {
            Some(peer) => peer.table(&findings, &self.predictor),
            None => columns::table(self, &findings),
        });
        piece.counts = counts::of(self, &findings);
        let write = |file: &files::File| (file.name, (file.write)(&findings, self));
        piece.streams = self.files.iter().map(write).collect();
        piece
    }
}

/// A result for each of `count` records, from `work` on the indices of each code's records.
fn by_code<T>(
    count: usize,
    code: impl Fn(usize) -> Option<&'static GeneticCode>,
    mut work: impl FnMut(Option<&'static GeneticCode>, &[usize]) -> Vec<T>,
) -> Vec<T> {
    let number = |&index: &usize| code(index).map(GeneticCode::number);
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by_key(number);
    let groups = indices.chunk_by(|a, b| number(a) == number(b));
    let results = groups.flat_map(|group| work(code(group[0]), group));
    let mut results: Vec<_> = indices.iter().zip(results).collect();
    results.sort_by_key(|(index, _)| **index);
    results.into_iter().map(|(_, result)| result).collect()
}

impl Task for PredictTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        // Unless the user says otherwise, an annotation's strand is trusted where it gives one.
        let annotated = |index: usize| {
            let transcript = &batch.loci.as_ref()?.transcripts()[index];
            (transcript.strand != GenomeStrand::Unknown).then_some(StrandChoice::Forward)
        };
        let choice = |index| {
            self.strands
                .or(annotated(index))
                .unwrap_or(StrandChoice::Both)
        };
        let strands: Vec<StrandChoice> = (0..batch.len()).map(choice).collect();
        let called = self
            .recall(batch)
            .unwrap_or_else(|| (Vec::new(), self.calls(batch, &strands)));
        Ok(self.finish(batch, called, &strands))
    }

    fn adapt(&self, input: &str, head: &mut Head) -> Option<Adapted> {
        let finder = &self.predictor.model.finder;
        let finding = (self
            .samples_code
            .then(|| ciliates::Sample::of(head, finder)))?
        .finding();
        let mut task = Self {
            samples_code: false,
            ..self.clone()
        };
        if finding.is_some() {
            task.predictor = self.predictor.in_code(GeneticCode::ciliate());
        }
        Some(Adapted {
            task: Arc::new(task),
            note: finding.map(|message| Note::new(input, "ciliate", message)),
        })
    }

    fn chunk_bytes(&self) -> usize {
        /// With more features than this, a row outweighs a short read even if it is not printed.
        const NARROW: usize = 100;
        let width = self.predictor.model.features.len();
        match self.classifier {
            // Most bytes are coding or too long to fold, and the coding trees like a full batch.
            Some(_) => 4 * super::classify::CHUNK_BYTES,
            None if self.predictor.with_features || width > NARROW => chunk_bytes_for_rows(width),
            None => {
                CHUNK_BYTES
                    / self
                        .report
                        .as_ref()
                        .map_or(1, |report| report.bytes_per_input_byte())
            }
        }
    }

    fn tracker(&self) -> Option<Tracker> {
        (self.strands.is_none() && !self.has_annotation).then(Tracker::default)
    }

    fn survey(self: Arc<Self>, batch: &Batch, latest: Option<StrandChoice>) -> Survey {
        if let Some(called) = self.recall(batch) {
            return Survey {
                votes: called.0.clone(),
                finish: Box::new(move |batch, strands| Ok(self.finish(batch, called, strands))),
            };
        }
        let records: Vec<Record> = batch.iter().collect();
        let scores = self.predictor.survey(&records, latest, true);
        Survey {
            votes: scores.votes.clone(),
            finish: Box::new(move |batch, strands| {
                let records: Vec<Record> = batch.iter().collect();
                let called = (
                    scores.votes.clone(),
                    self.predictor.call(&records, scores, strands),
                );
                Ok(self.finish(batch, called, strands))
            }),
        }
    }

    fn remarks(&self, first: &Batch) -> Vec<String> {
        let loci = first.loci.iter();
        loci.flat_map(|loci| loci.remarks(self.strands.is_none()))
            .collect()
    }
}
