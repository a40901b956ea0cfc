//! The work of `lncfast predict`.

mod calls;
mod columns;
mod counts;
mod explain;
pub mod files;
mod findings;
mod lncrna;
mod peer_tables;

use std::sync::Arc;

use calls::Scores;
pub use calls::{Call, Label, Predictor};
use findings::Finding;
pub use peer_tables::Peer;

use crate::error::Result;
use crate::input::annotation::GenomeStrand;
use crate::input::{Batch, chunk_bytes_for_rows};
use crate::models::classes::ClassModel;
use crate::orientation::{StrandChoice, Tracker};
use crate::output::Piece;
use crate::pipeline::{CHUNK_BYTES, Survey, Task};
use crate::sequence::Record;

/// Calls every record.
pub struct PredictTask {
    /// The model and its settings.
    pub predictor: Predictor,
    /// The strands to read, unless each input is to show that.
    pub strands: Option<StrandChoice>,
    /// Whether the input is an annotation.
    pub has_annotation: bool,
    /// Whether it comes with a reference.
    pub has_reference: bool,
    /// The model that names the class of the non-coding records.
    pub classifier: Option<Arc<ClassModel>>,
    /// The shortest lncRNA, in nt.
    pub min_length: usize,
    /// The fewest exons of an annotated lncRNA.
    pub min_exons: usize,
    /// A layout for the table other than our own.
    pub peer: Option<Peer>,
    /// Whether to append the model's features to the table.
    pub with_features: bool,
    /// The files to fill beside the table.
    pub files: Vec<files::File>,
}

impl PredictTask {
    fn finish(&self, batch: &Batch, scores: Scores, strands: &[StrandChoice]) -> Piece {
        let records: Vec<Record> = batch.iter().collect();
        let calls = self.predictor.call(&records, scores, strands);
        let findings = Finding::all(self, batch, calls, strands);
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
        let records: Vec<Record> = batch.iter().collect();
        let needs_votes = self.strands.is_some_and(StrandChoice::depends_on_votes);
        let scores = self.predictor.survey(&records, self.strands, needs_votes);
        Ok(self.finish(batch, scores, &strands))
    }

    fn chunk_bytes(&self) -> usize {
        /// With more features than this, a row outweighs a short read even if it is not printed.
        const NARROW: usize = 100;
        let width = self.predictor.model.features.len();
        match self.classifier {
            // Most bytes are coding or too long to fold, and the coding trees like a full batch.
            Some(_) => 4 * super::classify::CHUNK_BYTES,
            None if self.with_features || width > NARROW => chunk_bytes_for_rows(width),
            None => CHUNK_BYTES,
        }
    }

    fn tracker(&self) -> Option<Tracker> {
        (self.strands.is_none() && !self.has_annotation).then(Tracker::default)
    }

    fn survey(self: Arc<Self>, batch: &Batch, latest: Option<StrandChoice>) -> Survey {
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
