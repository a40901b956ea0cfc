//! All that is known of a record, from which its row and its share of each file are written.

use super::lncrna::{self, Rule};
use super::{Call, Flags, Label, PredictTask};
use crate::input::Batch;
use crate::input::annotation::{GenomeStrand, Loci, Placement, Transcript};
use crate::models::classes::ClassCall;
use crate::models::coding::cds::Cds;
use crate::orientation::StrandChoice;
use crate::sequence::Record;

/// One record.
pub struct Finding<'a> {
    /// As it was read.
    pub record: Record<'a>,
    /// What the model makes of it.
    pub call: Call,
    /// The strands that were read.
    pub strands: StrandChoice,
    /// Those of the record and its main CDS.
    pub flags: Flags,
    /// With an annotation.
    pub locus: Option<Box<Locus<'a>>>,
    /// With a classifier.
    pub class: Option<ClassCall>,
    /// The first rule that keeps it out of the lncRNAs.
    pub excluded_by: Option<&'static Rule>,
}

/// Where an annotated record lies, and what its gene's isoforms say.
pub struct Locus<'a> {
    pub transcript: &'a Transcript,
    pub contig: &'a [u8],
    /// For a coding call, the strand that codes; for any other, the annotated one.
    pub strand: GenomeStrand,
    /// Coding if any isoform is, and unscored if all are.
    pub gene_label: Label,
    /// With a reference.
    pub placement: Option<Placement<'a>>,
}

impl<'a> Finding<'a> {
    /// One for each record of a batch.
    pub fn all(
        task: &PredictTask,
        batch: &'a Batch,
        calls: Vec<Call>,
        strands: &[StrandChoice],
    ) -> Vec<Self> {
        let loci = batch.loci.as_ref().map(|loci| Locus::all(loci, &calls));
        let mut loci = loci.into_iter().flatten();
        let find = |((record, call), &strands): ((Record<'a>, Call), &StrandChoice)| {
            let class = task.classifier.as_ref().map(|classifier| match call.label {
                Label::Noncoding => classifier.classify(record, strands == StrandChoice::Both),
                _ => classifier.unclassified(),
            });
            let locus = loci.next().map(Box::new);
            let mut finding = Self {
                record,
                call,
                strands,

                flags: Flags::default(),
                locus,
                class,
                excluded_by: None,
            };
            finding.flags = Flags::of(&finding, finding.coding_sequence());
            finding.excluded_by = lncrna::first_exclusion(&finding, task);
            finding
        };
        batch.iter().zip(calls).zip(strands).map(find).collect()
    }

    /// Its main CDS, if it codes.
    pub fn coding_sequence(&self) -> Option<&Cds> {
        self.call.main.as_ref().filter(|_| self.is_coding())
    }

    pub(super) fn is_lncrna(&self) -> bool {
        self.excluded_by.is_none()
    }

    pub(super) fn is_coding(&self) -> bool {
        self.call.label == Label::Coding
    }

    pub(super) fn placement(&self) -> Option<&Placement<'a>> {
        self.locus.as_ref()?.placement.as_ref()
    }
}

impl<'a> Locus<'a> {
    fn all(loci: &'a Loci, calls: &[Call]) -> Vec<Self> {
        let isoforms: Vec<_> = loci.transcripts().iter().zip(calls).collect();
        let mut all = Vec::with_capacity(isoforms.len());
        for gene in isoforms.chunk_by(|(a, _), (b, _)| a.gene == b.gene) {
            let gene_label = gene
                .iter()
                .fold(Label::Unscored, |label, (_, call)| label.min(call.label));
            all.extend(gene.iter().map(|&(transcript, call)| {
                let strand = match (transcript.strand == GenomeStrand::Minus) != call.reverse {
                    _ if call.label != Label::Coding => transcript.strand,
                    true => GenomeStrand::Minus,
                    false => GenomeStrand::Plus,
                };
                let placement = loci
                    .coding_genes()
                    .map(|genes| genes.place(transcript, strand));
                let contig = loci.contig_name(transcript);
                Self {
                    transcript,
                    contig,
                    strand,
                    gene_label,
                    placement,
                }
            }));
        }
        all
    }
}
