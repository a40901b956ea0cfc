//! An annotation's transcripts with their biotypes, for training.

use super::bed::is_orf;
use super::{Transcript, kind};
use crate::error::Result;
use crate::output::{Column, Piece};
use crate::pipeline::Task;
use crate::sequence::Batch;

/// The most specific thing that the file says of a transcript's kind, or nothing.
fn biotype<'a>(transcript: &'a Transcript, letters: &[u8]) -> &'a [u8] {
    let [own @ .., genbank, gene, other_gene] = transcript.attributes().values([
        b"transcript_type",
        b"transcript_biotype",
        b"biotype",
        b"gbkey",
        b"gene_type",
        b"gene_biotype",
    ]);
    let of_row = Some(kind::term(transcript.row_type())).filter(|name| name.ends_with(b"RNA"));
    let has_cds = transcript.annotated_coding || transcript.is_all_thick && is_orf(letters);
    let by_cds = has_cds.then_some(&b"mRNA"[..]);
    let clues = own
        .into_iter()
        .chain([of_row, genbank, gene, other_gene, by_cds]);
    let is_telling = |clue: &&[u8]| !matches!(*clue, b"" | b"exon" | b"CDS" | b"Gene");
    clues.flatten().find(is_telling).unwrap_or_default()
}

/// The file's own: copies of a gene, as on X and Y, must stay on one side of a training split.
fn gene_id(transcript: &Transcript) -> &[u8] {
    transcript
        .original_gene_id
        .as_deref()
        .unwrap_or(&transcript.gene_id)
}

/// Tabulates `gene_id`, `biotype` and `sequence`.
pub struct BiotypeTask;

impl Task for BiotypeTask {
    fn columns(&self) -> Vec<String> {
        ["gene_id", "biotype", "sequence"].map(String::from).into()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let transcripts = || batch.loci.iter().flat_map(|loci| loci.transcripts());
        let columns = vec![
            Column::Text(transcripts().map(gene_id).collect()),
            Column::Text(
                transcripts()
                    .zip(batch.iter())
                    .map(|(t, record)| biotype(t, record.letters))
                    .collect(),
            ),
            Column::Text(batch.iter().map(|record| record.letters).collect()),
        ];
        Ok(Piece::of(batch.len(), columns))
    }
}
