//! The files that `lncfast predict` writes beside its table.

mod fasta;
pub mod genes;
mod gtf;
pub mod report;

use super::{Finding, Label, PredictTask};
use crate::error::{Error, Result};

type Writer = fn(&[Finding], &PredictTask) -> Vec<u8>;

/// Every file by the name of its option, and what writes a batch's share of it.
const FILES: [(&str, Writer); 12] = [
    ("lncrna", |all, _| {
        fasta::transcripts(all, |found| found.is_lncrna())
    }),
    ("mrna", |all, _| {
        fasta::transcripts(all, |found| found.is_coding())
    }),
    ("cds", |all, _| fasta::orfs(all, false)),
    ("proteins", |all, _| fasta::orfs(all, true)),
    ("gtf", |all, _| gtf::write(all.iter())),
    ("lncrna_gtf", |all, _| {
        gtf::write(all.iter().filter(|found| found.is_lncrna()))
    }),
    ("lncrna_bed", |all, _| lncrna_bed(all)),
    ("genes", |all, task| {
        genes::table(all, task.has_annotation, task.has_reference).to_text()
    }),
    ("lncrna_gene_numbers", |all, _| {
        let lncrnas = all.iter().filter(|found| found.is_lncrna());
        super::fasta_genes::numbers(lncrnas.flat_map(|found| found.gene))
    }),
    ("measures", |all, _| report::measures(all)),
    ("catalogue_measures", |all, _| {
        report::catalogue_measures(all)
    }),
    ("ids", |all, _| scored_ids(all)),
];

/// One of them.
#[derive(Clone, Copy)]
pub struct File {
    pub(super) name: &'static str,
    pub(super) write: Writer,
}

impl File {
    /// The file of an option.
    pub fn named(name: &str) -> Result<Self> {
        let found = FILES.into_iter().find(|(known, _)| *known == name);
        let unknown = || Error::Usage(format!("there is no output called {name:?}"));
        found
            .map(|(name, write)| Self { name, write })
            .ok_or_else(unknown)
    }
}

fn lncrna_bed(all: &[Finding]) -> Vec<u8> {
    let mut out = Vec::new();
    for locus in all
        .iter()
        .filter(|found| found.is_lncrna())
        .flat_map(|found| &found.locus)
    {
        let (own, strand) = (locus.transcript, super::columns::strand_word(locus.strand));
        let start = own.span().start;
        crate::output::write_bed(
            &mut out,
            locus.contig,
            &own.id,
            strand,
            &own.exons,
            start..start,
        );
    }
    out
}

/// One a line, for a caller that needs them unique.
fn scored_ids(all: &[Finding]) -> Vec<u8> {
    let scored = all
        .iter()
        .filter(|found| found.call.label != Label::Unscored);
    scored
        .flat_map(|found| [found.record.id(), b"\n"])
        .collect::<Vec<_>>()
        .concat()
}
