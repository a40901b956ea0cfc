//! All that is known of a record, from which its row and its share of each file are written.

use super::fasta_genes::FastaGene;
use super::lncrna::Rule;
use super::locus::Locus;
use super::{Call, Flags, Label, PredictTask};
use crate::input::Batch;
use crate::input::annotation::{Comparison, KnownAs, Placement, Transcript};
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
    /// Without one, if ids or a table group the records.
    pub(super) gene: Option<FastaGene<'a>>,
    /// Whether its gene has an isoform that makes it a coding gene.
    pub(super) gene_codes: bool,
    /// With a classifier.
    pub(super) class: Option<ClassCall>,
    /// The first rule that keeps it out of the lncRNAs, if those are selected.
    pub(super) excluded_by: Option<&'static Rule>,
}

impl<'a> Finding<'a> {
    /// One for each record of a batch.
    pub fn all(
        task: &'a PredictTask,
        batch: &'a Batch,
        calls: Vec<Call>,
        strands: &[StrandChoice],
    ) -> Vec<Self> {
        let loci = batch.loci.as_ref().map(|loci| Locus::all(loci, &calls));
        let mut loci = loci.into_iter().flatten();
        let genes = task.fasta_genes();
        let find = |((record, call), &strands): ((Record<'a>, Call), &StrandChoice)| {
            let class = task.classifier.as_ref().map(|classifier| match call.label {
                Label::Noncoding => {
                    classifier.classify_transcript(record, strands == StrandChoice::Both)
                }
                _ => classifier.unclassified(),
            });
            let locus = loci.next().map(Box::new);
            let gene = genes.map(|genes| genes.gene_of(record.id(), batch.input));
            let mut finding = Self {
                gene_codes: locus.iter().any(|locus| locus.gene_codes)
                    || genes
                        .zip(gene)
                        .is_some_and(|(genes, gene)| genes.codes(gene)),
                record,
                call,
                strands,
                flags: Flags::default(),
                locus,
                gene,
                class,
                excluded_by: None,
            };
            finding.flags = Flags::of(&finding, finding.coding_sequence());
            finding.excluded_by = task
                .lncrnas
                .as_ref()
                .and_then(|rules| rules.first_exclusion(&finding));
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

    /// Its word in the column `lncrna`.
    pub(super) fn lncrna_word(&self) -> &'static str {
        self.excluded_by.map_or("yes", |rule| rule.name)
    }

    pub(super) fn is_coding(&self) -> bool {
        self.call.label == Label::Coding
    }

    /// That of its gene, or its own where it has none.
    pub(super) fn gene_id(&self) -> &'a [u8] {
        let annotated = self.transcript().map(|own| &own.gene_id[..]);
        annotated
            .or(self.gene.map(|gene| gene.id))
            .unwrap_or(self.record.id())
    }

    /// Whether the next record is another isoform of its gene.
    pub(super) fn shares_gene_with(&self, next: &Self) -> bool {
        (self.locus.is_some() || self.gene.is_some()) && self.gene_id() == next.gene_id()
    }

    pub(super) fn transcript(&self) -> Option<&'a Transcript> {
        self.locus.as_ref().map(|locus| locus.transcript)
    }

    pub(super) fn placement(&self) -> Option<&Placement<'a>> {
        self.locus.as_ref()?.placement.as_ref()
    }

    pub(super) fn comparison(&self) -> Option<Comparison<'a>> {
        self.locus.as_ref()?.comparison
    }

    /// What the reference has this very transcript as.
    pub(super) fn known_as(&self) -> Option<KnownAs> {
        self.comparison()
            .filter(|own| own.is_known())?
            .gene_known_as()
    }
}
