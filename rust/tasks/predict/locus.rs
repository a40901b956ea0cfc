//! Where an annotated record lies, and what its gene's isoforms say.

use std::borrow::Cow;

use super::{Call, Label};
use crate::input::annotation::{Comparison, GenomeStrand, KnownAs, Loci, Placement, Transcript};

/// One annotated record.
pub struct Locus<'a> {
    /// As the annotation has it.
    pub transcript: &'a Transcript,
    /// The name of its contig.
    pub contig: &'a [u8],
    /// For a coding call, the strand that codes; for any other, the annotated one.
    pub(super) strand: GenomeStrand,
    /// Coding if any isoform is, and unscored if all are.
    pub(super) gene_label: Label,
    /// Whether any isoform codes. In a known lncRNA gene, an unsure call does not count.
    pub(super) gene_codes: bool,
    /// With a reference.
    pub(super) placement: Option<Placement<'a>>,
    /// With a reference that covers its contig.
    pub(super) comparison: Option<Comparison<'a>>,
}

impl<'a> Locus<'a> {
    pub(super) fn all(loci: &'a Loci, calls: &[Call]) -> Vec<Self> {
        let isoforms = loci.transcripts().iter().zip(calls);
        let mut all: Vec<Self> = isoforms
            .map(|(own, call)| Self::of(loci, own, call))
            .collect();
        let mut rest = calls;
        for gene in all.chunk_by_mut(|a, b| a.transcript.gene == b.transcript.gene) {
            let calls = rest.split_off(..gene.len()).unwrap_or_default();
            let label = calls
                .iter()
                .fold(Label::Unscored, |label, call| label.min(call.label));
            let is_sure = calls
                .iter()
                .any(|call| call.label == Label::Coding && call.confident);
            let has = |kind| {
                gene.iter()
                    .any(|isoform| isoform.gene_known_as() == Some(kind))
            };
            let codes = label == Label::Coding
                && (is_sure || !has(KnownAs::Lncrna) || has(KnownAs::Coding));
            gene.iter_mut()
                .for_each(|isoform| (isoform.gene_label, isoform.gene_codes) = (label, codes));
        }
        all
    }

    fn of(loci: &'a Loci, transcript: &'a Transcript, call: &Call) -> Self {
        let strand = match (transcript.strand == GenomeStrand::Minus) != call.reverse {
            _ if call.label != Label::Coding => transcript.strand,
            true => GenomeStrand::Minus,
            false => GenomeStrand::Plus,
        };
        let (placement, comparison) = loci.against_reference(transcript, strand).unzip();
        Self {
            transcript,
            contig: loci.contig_name(transcript),
            strand,
            gene_label: call.label,
            gene_codes: false,
            placement,
            comparison: comparison.flatten(),
        }
    }

    /// By the reference, or else by the input's own biotype.
    fn gene_known_as(&self) -> Option<KnownAs> {
        self.comparison
            .and_then(Comparison::gene_known_as)
            .or_else(|| self.transcript.known_as())
    }

    /// The name of the known gene of which it is an isoform, or else the input's own.
    pub(super) fn gene_name(&self) -> Option<Cow<'a, [u8]>> {
        let known = self.comparison.and_then(Comparison::isoform);
        let named = known
            .and_then(Transcript::gene_name)
            .or_else(|| self.transcript.gene_name());
        named.or(known.map(|known| Cow::from(&known.gene_id[..])))
    }
}
