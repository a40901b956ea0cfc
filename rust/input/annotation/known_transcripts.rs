//! The reference's transcripts, and the one that is closest to each of the input's.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::OnceLock;

use super::class_code::{on_other_strand, on_same_strand, rank, shared_splice_sites};
use super::intervals::Intervals;
use super::{Annotation, GenomeStrand, Span, Transcript, introns, overlap, shared_bases};

/// A single exon this near after a known transcript's end may be its polymerase running on.
const RUN_ON: u64 = 2000;
/// The most transcripts that one is compared with in turn, so that time stays linear.
const MOST_COMPARED: usize = 500;

/// What the reference has a transcript as.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KnownAs {
    /// Any isoform of a coding gene.
    Coding,
    /// A long non-coding RNA.
    Lncrna,
    /// An rRNA, a tRNA, a snoRNA or the like.
    Housekeeping,
    /// Anything else, such as a pseudogene.
    Other,
}

/// How a transcript compares with the reference.
#[derive(Debug, Clone, Copy)]
pub struct Comparison<'a> {
    /// gffcompare's letter.
    pub class_code: u8,
    /// The closest known transcript, for every code but `u`.
    pub closest: Option<&'a Transcript>,
    is_of_coding_gene: bool,
}

impl<'a> Comparison<'a> {
    /// Whether the reference has this very transcript.
    pub fn is_known(self) -> bool {
        self.class_code == b'='
    }

    /// The closest transcript, if this one is an isoform or a piece of the same gene.
    pub fn isoform(self) -> Option<&'a Transcript> {
        self.closest.filter(|_| rank(self.class_code) <= rank(b'j'))
    }

    /// What the reference has that gene as.
    pub fn gene_known_as(self) -> Option<KnownAs> {
        self.isoform().map(|isoform| match self.is_of_coding_gene {
            true => KnownAs::Coding,
            false => isoform.known_as().unwrap_or(KnownAs::Lncrna),
        })
    }
}

#[derive(Debug, Default)]
struct Contig {
    /// Each with whether its gene codes, by their starts.
    transcripts: Vec<(Transcript, bool)>,
    intervals: Intervals,
    /// The places of those with each chain of introns. It is made only where transcripts pile up.
    by_introns: OnceLock<HashMap<Vec<Span>, Vec<usize>>>,
}

/// Those on each of an input's contigs.
#[derive(Debug)]
pub struct KnownTranscripts(Vec<Contig>);

impl KnownTranscripts {
    /// `places` are those of the reference's contigs among the input's `count`.
    pub(super) fn new(reference: Annotation, places: &[Option<usize>], count: usize) -> Self {
        let genes = reference.transcripts.chunk_by(|a, b| a.gene == b.gene);
        let is_coding = |gene: &[Transcript]| {
            std::iter::repeat_n(gene.iter().any(|t| t.annotated_coding), gene.len())
        };
        let are_coding: Vec<bool> = genes.flat_map(is_coding).collect();
        let mut contigs: Vec<Contig> = (0..count).map(|_| Contig::default()).collect();
        for (transcript, is_coding) in reference.transcripts.into_iter().zip(are_coding) {
            if let Some(place) = places[transcript.contig] {
                contigs[place].transcripts.push((transcript, is_coding));
            }
        }
        for contig in &mut contigs {
            contig
                .transcripts
                .sort_by_key(|(transcript, _)| transcript.span().start);
            let spans = contig
                .transcripts
                .iter()
                .map(|(transcript, _)| transcript.span());
            contig.intervals = Intervals::new(spans.collect());
        }
        Self(contigs)
    }

    /// Compares a transcript of the input. One without a strand may be on either.
    pub fn compare(&self, own: &Transcript) -> Comparison<'_> {
        let (contig, span) = (&self.0[own.contig], own.span());
        let reach = RUN_ON * u64::from(own.exons.len() == 1);
        let mut near = contig
            .intervals
            .near(span.start.saturating_sub(reach)..span.end + reach);
        let mut places: Vec<usize> = near.by_ref().take(MOST_COMPARED).collect();
        if near.next().is_some() {
            places.extend(contig.with_introns_of(own).iter().take(MOST_COMPARED));
        }
        let compared = places.iter().filter_map(|&place| {
            let (known, is_coding) = &contig.transcripts[place];
            Some((class_code(own, known)?, known, *is_coding))
        });
        let mut compared: Vec<_> = compared.collect();
        // gffcompare judges the other strand by whole genes: within any isoform's intron is `i`.
        let intronic = compared.iter().filter(|(code, ..)| *code == b'i');
        let hosts: Vec<usize> = intronic.map(|(_, known, _)| known.gene).collect();
        compared.retain(|(code, known, _)| *code != b'x' || !hosts.contains(&known.gene));
        let best_rank = compared.iter().map(|(code, ..)| rank(*code)).min();
        compared.retain(|(code, ..)| Some(rank(*code)) == best_rank);
        let closest = compared
            .into_iter()
            .max_by_key(|&(code, known, is_coding)| {
                let (ours, theirs) = (&own.exons, &known.exons);
                let is_mrna = code == b'=' && is_coding;
                let is_namesake = code == b'=' && known.id == own.id;
                (
                    is_mrna,
                    is_namesake,
                    shared_splice_sites(ours, theirs),
                    shared_bases(ours, theirs),
                    Reverse(known.length()),
                )
            });
        Comparison {
            class_code: closest.map_or(b'u', |(code, ..)| code),
            closest: closest.map(|(_, known, _)| known),
            is_of_coding_gene: closest.is_some_and(|(.., is_coding)| is_coding),
        }
    }
}

impl Contig {
    fn with_introns_of(&self, own: &Transcript) -> &[usize] {
        let by_introns = self.by_introns.get_or_init(|| {
            let mut places: HashMap<_, Vec<_>> = HashMap::new();
            for (place, (known, _)) in self.transcripts.iter().enumerate() {
                places
                    .entry(introns(&known.exons).collect())
                    .or_default()
                    .push(place);
            }
            places
        });
        let chain: Vec<Span> = introns(&own.exons).collect();
        by_introns.get(&chain).map_or(&[], Vec::as_slice)
    }
}

fn class_code(own: &Transcript, known: &Transcript) -> Option<u8> {
    let is_opposed = own.strand.opposes(known.strand);
    let (span, other) = (own.span(), known.span());
    if overlap(&span, &other) {
        let code = if is_opposed {
            on_other_strand
        } else {
            on_same_strand
        };
        return Some(code(&own.exons, &known.exons));
    }
    let after_end = match known.strand {
        GenomeStrand::Minus => other.start.checked_sub(span.end),
        _ => span.start.checked_sub(other.end),
    };
    let runs_on = own.exons.len() == 1 && !is_opposed && after_end.is_some_and(|gap| gap < RUN_ON);
    runs_on.then_some(b'p')
}
