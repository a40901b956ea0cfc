//! Where a transcript lies with respect to the known coding genes.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::intervals::Intervals;
use super::{
    Annotation, Flaw, GenomeStrand, Span, Transcript, clusters, introns, merge, overlap,
    shared_bases, span_of,
};

/// The farthest that two first bases lie apart and still share a promoter.
const PROMOTER: u64 = 1000;
/// The most loci that are compared with a transcript one by one, so that time stays linear.
const MAX_VISITS: usize = 128;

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
    /// The reference may have its contig under a name that cannot be matched.
    Unknown,
}

impl Position {
    /// Every position.
    pub const ALL: [Self; 6] = [
        Self::SenseOverlapping,
        Self::Antisense,
        Self::Intronic,
        Self::Divergent,
        Self::Intergenic,
        Self::Unknown,
    ];

    /// Its word in the table.
    pub fn name(self) -> &'static str {
        match self {
            Self::SenseOverlapping => "sense-overlapping",
            Self::Antisense => "antisense",
            Self::Intronic => "intronic",
            Self::Divergent => "divergent",
            Self::Intergenic => "intergenic",
            Self::Unknown => "unknown",
        }
    }
}

/// A transcript's position, and the gene that is nearest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement<'a> {
    /// The position.
    pub position: Position,
    /// The nearest coding gene.
    pub nearest: Option<Neighbour<'a>>,
    /// Whether it shares exons with a coding gene that is, or may be, on its own strand.
    pub shares_coding_exons: bool,
}

/// A coding gene, as seen from a transcript.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour<'a> {
    /// Its id.
    pub id: &'a [u8],
    /// Its name, or else its id.
    pub name: &'a [u8],
    /// 0 for an overlap, and 1 with no base between.
    pub distance: u64,
}

/// The isoforms of a coding gene that overlap on one strand.
#[derive(Debug)]
struct Locus {
    gene_id: Vec<u8>,
    gene_name: Option<Vec<u8>>,
    strand: GenomeStrand,
    span: Span,
    /// The union of the isoforms' exons.
    exons: Vec<Span>,
    /// The isoforms' introns in order, without those that lie within another.
    introns: Vec<Span>,
    /// Of it and those before it, the one that ends last.
    farthest: usize,
}

/// The loci of one contig, by their starts.
#[derive(Debug, Default)]
struct Contig {
    loci: Vec<Locus>,
    intervals: Intervals,
    /// For each strand. They are made only where loci pile up.
    outlines: OnceLock<[Outline; 3]>,
}

/// Spans of loci, each with its locus's place, in order and without those that lie within another.
#[derive(Debug)]
struct Outline {
    exons: Vec<(Span, usize)>,
    introns: Vec<(Span, usize)>,
    loci: Vec<(Span, usize)>,
}

/// A reference's coding genes on each of an input's contigs, or `None` where they are not known.
#[derive(Debug)]
pub struct CodingGenes(Vec<Option<Contig>>);

impl CodingGenes {
    /// `places` are those of the reference's contigs among the input's, which `is_known` lists.
    pub(super) fn new(
        reference: &Annotation,
        places: &[Option<usize>],
        is_known: impl Iterator<Item = bool>,
    ) -> Self {
        let mut contigs: Vec<_> = is_known
            .map(|is_known| is_known.then(Contig::default))
            .collect();
        let genes = reference.transcripts.chunk_by(|a, b| a.gene == b.gene);
        for gene in genes.filter(|gene| gene.iter().any(|t| t.annotated_coding)) {
            if let Some(contig) = places[gene[0].contig].and_then(|place| contigs[place].as_mut()) {
                contig.add(gene);
            }
        }
        contigs.iter_mut().flatten().for_each(Contig::link);
        Self(contigs)
    }

    /// Places a transcript of the input, taking it to be on `strand`.
    pub fn place(&self, transcript: &Transcript, strand: GenomeStrand) -> Placement<'_> {
        let contig = self.0[transcript.contig].as_ref();
        let contig = contig.filter(|_| transcript.flaw != Some(Flaw::MissingContig));
        let stretches = transcript.stretches(strand);
        let placed = stretches.filter_map(|(exons, strand)| Some(contig?.place(exons, strand)));
        let best =
            placed.min_by_key(|placed| (placed.position, placed.nearest.map(|gene| gene.distance)));
        best.unwrap_or(Placement {
            position: Position::Unknown,
            nearest: None,
            shares_coding_exons: false,
        })
    }
}

impl Contig {
    fn add(&mut self, gene: &[Transcript]) {
        let mut isoforms: Vec<_> = gene.iter().flat_map(|t| t.stretches(t.strand)).collect();
        isoforms.sort_unstable_by_key(|(exons, strand)| (*strand, exons[0].start));
        for on_strand in isoforms.chunk_by(|a, b| a.1 == b.1) {
            for cluster in clusters(on_strand, |(exons, _)| span_of(exons)) {
                let isoforms = cluster.iter().map(|(exons, _)| *exons);
                let mut exons: Vec<_> = isoforms.clone().flatten().cloned().collect();
                merge(&mut exons);
                self.loci.push(Locus {
                    gene_id: gene[0].gene_id.clone(),
                    gene_name: gene[0].gene_name().map(Vec::from),
                    strand: cluster[0].1,
                    span: span_of(&exons),
                    exons,
                    introns: outermost(isoforms.flat_map(introns), |intron| intron),
                    farthest: 0,
                });
            }
        }
    }

    /// Sorts the loci and fills in their links.
    fn link(&mut self) {
        let loci = &mut self.loci;
        loci.sort_by_key(|locus| locus.span.start);
        self.intervals = Intervals::new(loci.iter().map(|locus| locus.span.clone()).collect());
        for index in 0..loci.len() {
            let enclosing = self.intervals.enclosing(index);
            loci[index].farthest = enclosing.map_or(index, |other| loci[other].farthest);
        }
    }

    fn place(&self, exons: &[Span], strand: GenomeStrand) -> Placement<'_> {
        let span = span_of(exons);
        let ranked = self.meeting(exons).map(|locus| {
            let shared = shared_bases(exons, &locus.exons);
            let in_intron = shared == 0 && locus.has_intron_around(&span);
            let position = match locus.strand.opposes(strand) {
                _ if in_intron => Position::Intronic,
                true => Position::Antisense,
                false => Position::SenseOverlapping,
            };
            // Shared exons say most; an overlap that is not even in one intron says least.
            let rank = (
                shared == 0,
                !in_intron,
                position,
                Reverse(shared),
                &locus.gene_id,
            );
            (rank, locus)
        });
        if let Some(((shares_none, _, position, ..), locus)) = ranked.min_by_key(|(rank, _)| *rank)
        {
            return Placement {
                position,
                nearest: Some(locus.at_distance(0)),
                shares_coding_exons: !shares_none && position == Position::SenseOverlapping,
            };
        }
        let promoter = match strand {
            GenomeStrand::Minus => span.end..span.end + PROMOTER,
            _ => span.start.saturating_sub(PROMOTER)..span.start,
        };
        let position = match self
            .meeting(&[promoter])
            .any(|near| near.strand.opposes(strand))
        {
            true => Position::Divergent,
            false => Position::Intergenic,
        };
        let loci = &self.loci;
        let next = loci.partition_point(|locus| locus.span.start < span.end);
        let before = loci[..next].last().map(|last| &loci[last.farthest]);
        let neighbours = [
            before.map(|gene| gene.at_distance(span.start - gene.span.end + 1)),
            (loci.get(next)).map(|gene| gene.at_distance(gene.span.start - span.end + 1)),
        ];
        let nearest = neighbours
            .into_iter()
            .flatten()
            .min_by_key(|gene| gene.distance);
        Placement {
            position,
            nearest,
            shares_coding_exons: false,
        }
    }

    /// The loci that overlap the span of `exons`. Where there are very many, it gives some, with
    /// one for each position that holds.
    fn meeting(&self, exons: &[Span]) -> impl Iterator<Item = &Locus> + use<'_> {
        let (loci, span) = (&self.loci, span_of(exons));
        let mut walk = self.intervals.near(span.clone());
        let mut visited: Vec<_> = walk.by_ref().take(MAX_VISITS).collect();
        if walk.next().is_some() {
            let strands = [
                GenomeStrand::Plus,
                GenomeStrand::Minus,
                GenomeStrand::Unknown,
            ];
            for outline in self
                .outlines
                .get_or_init(|| strands.map(|s| Outline::of(loci, s)))
            {
                visited.extend(
                    exons
                        .iter()
                        .filter_map(|exon| last_before(&outline.exons, exon.end)),
                );
                visited.extend(last_before(&outline.introns, span.start + 1));
                visited.extend(last_before(&outline.loci, span.end));
            }
            visited.sort_unstable();
            visited.dedup();
        }
        let visited = visited.into_iter().map(|index| &loci[index]);
        visited.filter(move |locus| overlap(&locus.span, &span))
    }
}

impl Outline {
    fn of(loci: &[Locus], strand: GenomeStrand) -> Self {
        let outline = |spans: fn(&Locus) -> &[Span]| {
            let on_strand = loci
                .iter()
                .zip(0..)
                .filter(|(locus, _)| locus.strand == strand);
            let all = on_strand.flat_map(|(locus, place)| {
                spans(locus).iter().map(move |span| (span.clone(), place))
            });
            outermost(all, |(span, _)| span)
        };
        Self {
            exons: outline(|locus| &locus.exons),
            introns: outline(|locus| &locus.introns),
            loci: outline(|locus| std::slice::from_ref(&locus.span)),
        }
    }
}

impl Locus {
    fn at_distance(&self, distance: u64) -> Neighbour<'_> {
        Neighbour {
            id: &self.gene_id,
            name: self.gene_name.as_ref().unwrap_or(&self.gene_id),
            distance,
        }
    }

    fn has_intron_around(&self, span: &Span) -> bool {
        let before = self
            .introns
            .partition_point(|intron| intron.start <= span.start);
        self.introns[..before]
            .last()
            .is_some_and(|intron| span.end <= intron.end)
    }
}

/// Sorts `items` and drops those that lie within another, so that both starts and ends ascend.
fn outermost<T>(items: impl Iterator<Item = T>, span: impl Fn(&T) -> &Span) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|item| (span(item).start, Reverse(span(item).end)));
    items.dedup_by(|next, kept| span(next).end <= span(kept).end);
    items
}

/// Of the spans that start before `limit`, the locus of that which reaches farthest.
fn last_before(outline: &[(Span, usize)], limit: u64) -> Option<usize> {
    let before = outline.partition_point(|(span, _)| span.start < limit);
    outline[..before].last().map(|(_, place)| *place)
}
