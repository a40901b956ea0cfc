//! An annotation's transcripts with their biotypes, for training.

use super::{Attributes, Transcript};
use crate::error::Result;
use crate::output::{Column, Piece};
use crate::pipeline::Task;
use crate::sequence::Batch;

/// The most specific thing that the file says of a transcript's kind, or nothing.
fn biotype(transcript: &Transcript) -> &[u8] {
    let [own @ .., genbank, gene, other_gene] = Attributes(&transcript.attributes).values([
        b"transcript_type",
        b"transcript_biotype",
        b"biotype",
        b"gbkey",
        b"gene_type",
        b"gene_biotype",
    ]);
    let of_row = Some(&transcript.row_type[..]).filter(|name| name.ends_with(b"RNA"));
    let by_cds = transcript.annotated_coding.then_some(&b"mRNA"[..]);
    let clues = own
        .into_iter()
        .chain([of_row, genbank, gene, other_gene, by_cds]);
    let is_telling = |clue: &&[u8]| !matches!(*clue, b"" | b"exon" | b"CDS");
    clues.flatten().find(is_telling).unwrap_or_default()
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
            Column::Text(transcripts().map(|t| &t.gene_id[..]).collect()),
            Column::Text(transcripts().map(biotype).collect()),
            Column::Text(batch.iter().map(|record| record.letters).collect()),
        ];
        Ok(Piece::of(batch.len(), columns))
    }
}
