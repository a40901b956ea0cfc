//! Transcripts that are given as an annotation and a genome.
//!
//! Coordinates are 0-based and half-open here, whatever the file's are.

mod attributes;
mod biotypes;
mod checks;
mod genome;
mod grouping;
mod input;
mod position;
mod read;
mod row;

use std::ops::Range;

pub use attributes::Attributes;
pub use biotypes::BiotypeTask;
pub use input::{AnnotatedGenome, Loci};
pub use position::{CodingGenes, Placement, Position};

/// A stretch of a contig.
pub type Span = Range<u64>;

/// A strand of the genome.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Strand {
    /// `+`.
    Plus,
    /// `-`.
    Minus,
    /// `.` or `?`. Such a transcript is spliced as if it were on `+`.
    #[default]
    Unknown,
}

/// Why a transcript has no sequence, and so is unscored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    /// Its exons are on both strands, as in trans-splicing.
    BothStrands,
    /// Its id is defined twice, and the exons cannot be shared out.
    RepeatedId,
    /// The genome lacks its contig.
    MissingContig,
    /// It runs through the origin of a circular contig.
    ThroughOrigin,
}

/// One transcript model.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    /// Its id, with `_` for any white space.
    pub id: Vec<u8>,
    /// Its gene's id, or its own where it has no gene.
    pub gene_id: Vec<u8>,
    /// A number that only the isoforms of one gene on one contig share.
    pub gene: usize,
    /// Its place in [`Annotation::contigs`].
    pub contig: usize,
    /// The annotated strand.
    pub strand: Strand,
    /// At least one, in ascending order, with at least one base between any two.
    pub exons: Vec<Span>,
    /// Whether the file gives it a CDS, or it or its gene the biotype `protein_coding`.
    pub annotated_coding: bool,
    /// The second column of GTF and GFF3.
    pub source: Vec<u8>,
    /// The third column of its own row, or else of its first exon's.
    pub row_type: Vec<u8>,
    /// The ninth column of its own row, or else of its first exon's.
    pub attributes: Vec<u8>,
    /// The line where it first appears.
    pub line: usize,
    /// Why it cannot be spliced.
    pub flaw: Option<Flaw>,
}

impl Transcript {
    /// From its first base to its last.
    pub fn span(&self) -> Span {
        self.exons[0].start..self.exons[self.exons.len() - 1].end
    }

    /// The bases in its exons.
    pub fn length(&self) -> u64 {
        self.exons.iter().map(|exon| exon.end - exon.start).sum()
    }
}

/// A sequence of the genome, as an annotation names it.
#[derive(Debug, Clone, Default)]
pub struct Contig {
    /// The first column.
    pub name: Vec<u8>,
    /// GFF3's `Is_circular`.
    pub circular: bool,
}

/// The transcripts of a GTF, GFF3 or BED file.
#[derive(Debug, Default)]
pub struct Annotation {
    /// What messages call the file.
    pub name: String,
    /// In the order of their first rows.
    pub contigs: Vec<Contig>,
    /// In the file's order, but with each gene's isoforms together.
    pub transcripts: Vec<Transcript>,
}

/// Sorts `spans`, and joins those that overlap or touch.
fn merge(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
}
