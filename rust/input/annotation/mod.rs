//! Transcripts that are given as an annotation and a genome.
//!
//! Coordinates are 0-based and half-open here, whatever the file's are.

mod attributes;
mod bed;
mod biotype;
mod checks;
mod class_code;
mod contig_names;
mod embedded;
mod genes;
mod genome;
mod graph;
mod input;
mod intervals;
mod kind;
mod known_transcripts;
mod node;
mod position;
mod read;
mod reference;
mod resolve;
mod row;
mod splice_sites;

use std::ops::Range;

pub use attributes::Attributes;
pub use biotype::LNCRNA_BIOTYPES;
pub use embedded::{embeds_genome, starts_as_gff3};
pub use input::{AnnotatedGenome, Loci};
use known_transcripts::KnownTranscripts;
pub use known_transcripts::{Comparison, KnownAs};
use position::CodingGenes;
pub use position::{Placement, Position};
pub use splice_sites::SpliceSites;

use crate::sequence::GeneticCode;

/// A stretch of a contig.
pub type Span = Range<u64>;

/// A shorter gap in a transcript is a frameshift or an alignment's deletion.
const MIN_INTRON: u64 = 20;

/// A strand of the genome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum GenomeStrand {
    /// `+`.
    Plus,
    /// `-`.
    Minus,
    /// `.` or `?`. Such a transcript is spliced as if it were on `+`.
    #[default]
    Unknown,
}

impl GenomeStrand {
    /// Whether one is `+` and the other `-`.
    fn opposes(self, other: Self) -> bool {
        self != other && self != Self::Unknown && other != Self::Unknown
    }
}

/// Why a transcript has no sequence, and so is unscored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    /// Its exons are on both strands, as in trans-splicing.
    BothStrands,
    /// The file marks it as trans-spliced, so its exons need not be in the genome's order.
    TransSpliced,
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
    /// Its id, with `_` for any white space. In [`Loci`], no other transcript has it.
    pub id: Vec<u8>,
    /// Its gene's id, or its own where it has no gene. In [`Loci`], no other gene has it.
    pub gene_id: Vec<u8>,
    /// The file's id, where an earlier transcript has that too.
    pub original_id: Option<Box<[u8]>>,
    /// The file's gene id, where an earlier gene has that too.
    pub original_gene_id: Option<Box<[u8]>>,
    /// A number that only the isoforms of one gene on one contig share.
    pub gene: usize,
    /// Its place in [`Annotation::contigs`].
    pub contig: usize,
    /// The annotated strand.
    pub strand: GenomeStrand,
    /// At least one, in ascending order, with at least one base between any two.
    pub exons: Vec<Span>,
    /// Whether the file gives it a CDS, or it or its gene the biotype `protein_coding`.
    pub annotated_coding: bool,
    /// The code that the `transl_table` of its CDS names, or else that of its own row.
    pub genetic_code: Option<&'static GeneticCode>,
    /// The source, type and attributes of its own row, or else of its first exon's, between tabs.
    /// One allocation for the three makes reading faster.
    description: Vec<u8>,
    /// The name on its gene's row, where it has such a row.
    name_of_gene_row: Option<Box<[u8]>>,
    /// The line where it first appears.
    pub line: usize,
    /// Why it cannot be spliced.
    pub flaw: Option<Flaw>,
    /// Empty, unless some gap between its exons is no intron: then the stretches between such gaps.
    pieces: Box<[(Span, GenomeStrand)]>,
    /// Whether it is a BED row that is thick from end to end, which need not mean a CDS.
    is_all_thick: bool,
    /// Which of several joined files it came from.
    file: usize,
}

impl Transcript {
    /// The second column of GTF and GFF3.
    pub fn source(&self) -> &[u8] {
        self.described(0)
    }

    /// The third column of its own row, or else of its first exon's.
    pub fn row_type(&self) -> &[u8] {
        self.described(1)
    }

    /// The ninth column of that row.
    pub fn attributes(&self) -> Attributes<'_> {
        Attributes(self.described(2))
    }

    fn describe(&mut self, source: &[u8], row_type: &[u8], attributes: &Attributes) {
        self.description = [source, row_type, attributes.0].join(&b'\t');
    }

    fn described(&self, column: usize) -> &[u8] {
        let mut columns = self.description.splitn(3, |&byte| byte == b'\t');
        columns.nth(column).unwrap_or_default()
    }

    /// From its first base to its last.
    pub fn span(&self) -> Span {
        span_of(&self.exons)
    }

    /// The bases in its exons.
    pub fn length(&self) -> u64 {
        self.exons.iter().map(|exon| exon.end - exon.start).sum()
    }

    /// The bases between its last intron and its 3' end, as annotated or in `reverse`.
    pub fn after_last_intron(&self, reverse: bool) -> Option<u64> {
        let mut introns = introns(&self.exons).filter(|gap| gap.end - gap.start >= MIN_INTRON);
        let last = match (self.strand == GenomeStrand::Minus) != reverse {
            true => 0..introns.next()?.start,
            false => introns.last()?.end..u64::MAX,
        };
        Some(
            overlapping(&self.exons, &last)
                .iter()
                .map(|exon| exon.end - exon.start)
                .sum(),
        )
    }

    /// The exons and strand of each stretch that is transcribed in one go: one, as a rule.
    fn stretches(&self, strand: GenomeStrand) -> impl Iterator<Item = (&[Span], GenomeStrand)> {
        let whole = self.pieces.is_empty().then_some((&self.exons[..], strand));
        let pieces = self
            .pieces
            .iter()
            .map(|(span, strand)| (overlapping(&self.exons, span), *strand));
        whole
            .into_iter()
            .chain(pieces.filter(|(exons, _)| !exons.is_empty()))
    }
}

/// A sequence of the genome, as an annotation names it.
#[derive(Debug, Clone, Default)]
pub struct Contig {
    /// The first word of the first column.
    pub name: Vec<u8>,
    /// Its length, if GFF3 marks it with `Is_circular`.
    pub circumference: Option<u64>,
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
    /// What every user must be told, a sentence each.
    warnings: Vec<String>,
    /// Plain notes, a sentence each.
    remarks: Vec<String>,
}

/// Each exon's part of some `bases` of a transcript, with the number of those bases before it.
/// Both the bases and the parts run from the 5' end.
pub fn spliced_parts(
    exons: &[Span],
    is_minus: bool,
    bases: Span,
) -> impl Iterator<Item = (Span, u64)> {
    let mut next = 0;
    (0..exons.len()).filter_map(move |turn| {
        let exon = &exons[if is_minus {
            exons.len() - 1 - turn
        } else {
            turn
        }];
        let offset = next;
        next += exon.end - exon.start;
        let (from, to) = (bases.start.max(offset), bases.end.min(next));
        (from < to).then(|| {
            let part = match is_minus {
                false => exon.start + (from - offset)..exon.start + (to - offset),
                true => exon.end - (to - offset)..exon.end - (from - offset),
            };
            (part, from - bases.start)
        })
    })
}

/// For messages: "1 row", "2 rows".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn overlap(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

fn covers(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// From the first base of either to the last of either.
fn hull(a: Span, b: Span) -> Span {
    a.start.min(b.start)..a.end.max(b.end)
}

/// Those of `merged`, which are in order and apart, that overlap `span`.
fn overlapping<'a>(merged: &'a [Span], span: &Span) -> &'a [Span] {
    let from = &merged[merged.partition_point(|other| other.end <= span.start)..];
    &from[..from.partition_point(|other| other.start < span.end)]
}

fn span_of(exons: &[Span]) -> Span {
    exons[0].start..exons[exons.len() - 1].end
}

/// The bases that lie in both of two lists of exons.
fn shared_bases(one: &[Span], other: &[Span]) -> u64 {
    let shared = |exon: &Span| -> u64 {
        let met = overlapping(other, exon).iter();
        met.map(|met| met.end.min(exon.end) - met.start.max(exon.start))
            .sum()
    };
    one.iter().map(shared).sum()
}

/// The gaps between exons.
fn introns(exons: &[Span]) -> impl Iterator<Item = Span> {
    exons.windows(2).map(|pair| pair[0].end..pair[1].start)
}

/// Cuts `items`, which are in the order of their starts, wherever no span reaches across.
fn clusters<T>(mut items: &[T], span: impl Fn(&T) -> Span) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let (mut end, mut count) = (span(items.first()?).end, 1);
        while let Some(next) = items.get(count).map(&span).filter(|next| next.start < end) {
            (end, count) = (end.max(next.end), count + 1);
        }
        items.split_off(..count)
    })
}

/// Sorts `spans`, and joins those that overlap or touch.
fn merge(spans: &mut Vec<Span>) {
    // This sort profits from the runs that exons come in.
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
}
