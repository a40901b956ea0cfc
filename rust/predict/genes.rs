//! What an annotation adds to the calls: gene labels and positions.

use std::sync::Arc;

use super::{Call, Label};
use crate::annotation::{CodingGenes, Placement, Position, Strand, Transcript};
use crate::output::Column;

pub const GENE_COLUMNS: [&str; 3] = ["gene_id", "exons", "gene_label"];
pub const POSITION_COLUMNS: [&str; 3] = ["position", "nearest_gene", "distance"];

/// For each transcript, its gene's label: coding if any isoform is, unscored if all are.
pub fn labels(transcripts: &[Transcript], mut calls: &[Call]) -> Vec<Label> {
    let mut labels = Vec::with_capacity(transcripts.len());
    for gene in transcripts.chunk_by(|a, b| a.gene == b.gene) {
        let own;
        (own, calls) = calls.split_at(gene.len());
        let label = own
            .iter()
            .map(|call| call.label)
            .min_by_key(|&label| label as usize);
        labels.extend(std::iter::repeat_n(
            label.unwrap_or(Label::Unscored),
            gene.len(),
        ));
    }
    labels
}

/// The strand of the genome that a coding call is on; for any other call, the annotated one.
pub fn strand(transcript: &Transcript, call: &Call) -> Strand {
    match (transcript.strand == Strand::Minus) != call.reverse {
        _ if call.label != Label::Coding => transcript.strand,
        true => Strand::Minus,
        false => Strand::Plus,
    }
}

pub fn placements<'a>(
    genes: &'a CodingGenes,
    transcripts: &[Transcript],
    calls: &[Call],
) -> Vec<Placement<'a>> {
    let place = |(transcript, call)| genes.place(transcript, strand(transcript, call));
    transcripts.iter().zip(calls).map(place).collect()
}

pub fn gene_columns(transcripts: &[Transcript], labels: &[Label]) -> [Column; 3] {
    let labels = labels.iter().map(|&label| label as u16).collect();
    [
        Column::Text(transcripts.iter().map(|t| &t.gene_id).collect()),
        Column::Integer(transcripts.iter().map(|t| t.exons.len() as i64).collect()),
        Column::Category(labels, Arc::new(Label::NAMES.map(String::from))),
    ]
}

pub fn position_columns(placements: &[Placement]) -> [Column; 3] {
    let positions = placements
        .iter()
        .map(|placed| placed.position as u16)
        .collect();
    let nearest = || placements.iter().map(|placed| placed.nearest);
    [
        Column::Category(positions, Arc::new(Position::NAMES.map(String::from))),
        Column::Text(
            nearest()
                .map(|gene| gene.map_or(&b"NA"[..], |(id, _)| id))
                .collect(),
        ),
        Column::Optional(
            nearest()
                .map(|gene| gene.map(|(_, distance)| distance))
                .collect(),
        ),
    ]
}
