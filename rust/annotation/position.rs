//! Where a transcript lies with respect to the known coding genes.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Annotation, Span, Strand, Transcript};
use crate::error::{Error, Result};

/// The farthest that two first bases lie apart and still share a promoter.
const PROMOTER: u64 = 1000;

/// The values of the `position` column. Of several that hold, the first is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    /// It overlaps a gene of its own strand, or may do.
    SenseOverlapping,
    /// It overlaps a gene of the other strand.
    Antisense,
    /// It lies within one intron, of either strand.
    Intronic,
    /// It starts near a gene's start, and runs the other way.
    Divergent,
    /// None of these.
    Intergenic,
}

impl Position {
    /// Each position's name, in order.
    pub const NAMES: [&str; 5] = [
        "sense-overlapping",
        "antisense",
        "intronic",
        "divergent",
        "intergenic",
    ];
}

/// A transcript's position, and the gene that is nearest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement<'a> {
    /// The position.
    pub position: Position,
    /// The gene's id and distance: 0 for an overlap, 1 for a neighbour with no base between.
    pub nearest: Option<(&'a [u8], u64)>,
}

/// A transcript of a coding gene.
#[derive(Debug)]
struct Isoform {
    gene_id: Vec<u8>,
    strand: Strand,
    span: Span,
    exons: Vec<Span>,
    /// The last isoform before it that ends after it.
    enclosing: Option<usize>,
    /// Of it and those before it, the one that ends last.
    farthest: usize,
}

/// The isoforms of a reference's coding genes, by their starts, for each of an input's contigs.
#[derive(Debug)]
pub struct CodingGenes(Vec<Vec<Isoform>>);

impl CodingGenes {
    /// Indexes `reference` for the transcripts of `input`.
    pub fn new(reference: &Annotation, input: &Annotation) -> Result<Self> {
        let genes = reference.transcripts.chunk_by(|a, b| a.gene == b.gene);
        let mut coding = genes
            .filter(|gene| gene.iter().any(|t| t.annotated_coding))
            .peekable();
        if coding.peek().is_none() {
            return Err(Error::Input(format!(
                "{}: no gene has a CDS or the biotype protein_coding; pass a reference that marks \
                 its coding genes, as lncfast's --gtf output for this file would",
                reference.name
            )));
        }
        let names = input.contigs.iter().map(|contig| &contig.name);
        let numbers: HashMap<_, usize> = names.zip(0..).collect();
        let mut contigs: Vec<_> = input.contigs.iter().map(|_| Vec::new()).collect();
        for gene in coding {
            if let Some(&contig) = numbers.get(&reference.contigs[gene[0].contig].name) {
                contigs[contig].extend(gene.iter().map(|transcript| Isoform {
                    gene_id: transcript.gene_id.clone(),
                    strand: transcript.strand,
                    span: transcript.span(),
                    exons: transcript.exons.clone(),
                    enclosing: None,
                    farthest: 0,
                }));
            }
        }
        contigs.iter_mut().for_each(|isoforms| link(isoforms));
        Ok(Self(contigs))
    }

    /// Whether one of the input's contigs has a coding gene.
    pub fn has_any_on(&self, contig: usize) -> bool {
        !self.0[contig].is_empty()
    }

    /// Places a transcript of the input, taking it to be on `strand`.
    pub fn place(&self, transcript: &Transcript, strand: Strand) -> Placement<'_> {
        let (isoforms, span) = (&self.0[transcript.contig][..], transcript.span());
        let ranked = overlapping(isoforms, span.clone()).map(|isoform| {
            let shared = shared_bases(&transcript.exons, &isoform.exons);
            let in_intron = shared == 0 && isoform.has_intron_around(&span);
            let position = match isoform.opposes(strand) {
                _ if in_intron => Position::Intronic,
                true => Position::Antisense,
                false => Position::SenseOverlapping,
            };
            // Shared exons say most; an overlap that is not even in one intron says least.
            (
                shared == 0,
                !in_intron,
                position,
                Reverse(shared),
                &isoform.gene_id[..],
            )
        });
        if let Some((_, _, position, _, gene_id)) = ranked.min() {
            let nearest = Some((gene_id, 0));
            return Placement { position, nearest };
        }
        let promoter = match strand {
            Strand::Minus => span.end..span.end + PROMOTER,
            _ => span.start.saturating_sub(PROMOTER)..span.start,
        };
        let position = match overlapping(isoforms, promoter).any(|near| near.opposes(strand)) {
            true => Position::Divergent,
            false => Position::Intergenic,
        };
        let next = isoforms.partition_point(|isoform| isoform.span.start < span.end);
        let before = isoforms[..next].last().map(|last| &isoforms[last.farthest]);
        let neighbours = [
            before.map(|gene| (&gene.gene_id[..], span.start - gene.span.end + 1)),
            (isoforms.get(next)).map(|gene| (&gene.gene_id[..], gene.span.start - span.end + 1)),
        ];
        let nearest = neighbours
            .into_iter()
            .flatten()
            .min_by_key(|(_, distance)| *distance);
        Placement { position, nearest }
    }
}

impl Isoform {
    fn opposes(&self, strand: Strand) -> bool {
        matches!(
            (self.strand, strand),
            (Strand::Plus, Strand::Minus) | (Strand::Minus, Strand::Plus)
        )
    }

    fn has_intron_around(&self, span: &Span) -> bool {
        let next = self.exons.partition_point(|exon| exon.end <= span.start);
        next > 0
            && self
                .exons
                .get(next)
                .is_some_and(|exon| span.end <= exon.start)
    }
}

/// Sorts the isoforms and fills in their links.
fn link(isoforms: &mut [Isoform]) {
    isoforms.sort_by_key(|isoform| isoform.span.start);
    for index in 1..isoforms.len() {
        let end = isoforms[index].span.end;
        let mut earlier = std::iter::successors(Some(index - 1), |&i| isoforms[i].enclosing);
        let enclosing = earlier.find(|&other| isoforms[other].span.end > end);
        isoforms[index].enclosing = enclosing;
        isoforms[index].farthest = enclosing.map_or(index, |other| isoforms[other].farthest);
    }
}

/// Walks back from the end of `span`. From an isoform that ends too soon, only a link can lead on.
fn overlapping(isoforms: &[Isoform], span: Span) -> impl Iterator<Item = &Isoform> {
    let last = isoforms
        .partition_point(|isoform| isoform.span.start < span.end)
        .checked_sub(1);
    let reaches = move |isoform: &Isoform| isoform.span.end > span.start;
    let visited = std::iter::successors(last, move |&index| match reaches(&isoforms[index]) {
        true => index.checked_sub(1),
        false => isoforms[index].enclosing,
    });
    visited
        .map(|index| &isoforms[index])
        .filter(move |isoform| reaches(isoform))
}

fn shared_bases(mut these: &[Span], mut those: &[Span]) -> u64 {
    let mut shared = 0;
    while let ([this, ..], [that, ..]) = (these, those) {
        shared += this
            .end
            .min(that.end)
            .saturating_sub(this.start.max(that.start));
        if this.end < that.end {
            these = &these[1..];
        } else {
            those = &those[1..];
        }
    }
    shared
}
