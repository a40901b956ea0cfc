//! The table of genes.

use super::Finding;
use crate::output::{Column, Table};
use crate::tasks::predict::columns::{or_missing, strand_word};

/// A row for each run of one gene's isoforms.
pub fn table(all: &[Finding], has_annotation: bool, has_reference: bool) -> Table {
    let genes: Vec<&[Finding]> = all.chunk_by(Finding::shares_gene_with).collect();
    let count = |test: fn(&Finding) -> bool| {
        genes
            .iter()
            .map(move |gene| gene.iter().filter(|found| test(found)).count())
    };
    let mut table = Table::new(genes.len())
        .text("gene_id", genes.iter().map(|gene| gene[0].gene_id()))
        .count("transcripts", genes.iter().map(|gene| gene.len()))
        .count("lncrna_transcripts", count(|found| found.is_lncrna()))
        .count("coding_transcripts", count(|found| found.is_coding()));
    if !has_annotation {
        return table;
    }
    // A gene is described by its longest lncRNA, or else by its longest isoform.
    let chief = |gene: &&[Finding]| {
        gene.iter()
            .rev()
            .enumerate()
            .max_by_key(|(_, found)| (found.is_lncrna(), found.record.letters.len()))
            .map_or(0, |(at, _)| gene.len() - 1 - at)
    };
    let loci: Vec<_> = genes
        .iter()
        .flat_map(|gene| gene[chief(gene)].locus.as_deref())
        .collect();
    let spans = |gene: &&[Finding]| {
        gene.iter()
            .flat_map(Finding::transcript)
            .map(|own| own.span())
            .collect::<Vec<_>>()
    };
    let names = genes.iter().zip(&loci).map(|(gene, chief)| {
        let mut isoforms = gene.iter().flat_map(|found| &found.locus);
        or_missing(
            chief
                .gene_name()
                .or_else(|| isoforms.find_map(|locus| locus.gene_name())),
        )
    });
    table = table
        .text("gene_name", names)
        .text("contig", loci.iter().map(|locus| locus.contig))
        .with(
            "genome_start",
            Column::Optional(
                genes
                    .iter()
                    .map(|gene| spans(gene).iter().map(|span| span.start + 1).min())
                    .collect(),
            ),
        )
        .with(
            "genome_end",
            Column::Optional(
                genes
                    .iter()
                    .map(|gene| spans(gene).iter().map(|span| span.end).max())
                    .collect(),
            ),
        )
        .word(
            "genome_strand",
            loci.iter().map(|locus| strand_word(locus.strand)),
        );
    if !has_reference {
        return table;
    }
    let placements = || loci.iter().flat_map(|locus| &locus.placement);
    let novelty = |gene: &&[Finding]| match gene.iter().any(|found| {
        found
            .comparison()
            .is_some_and(|own| own.isoform().is_some())
    }) {
        true => "known",
        false if gene[0].comparison().is_none() => "NA",
        false => "novel",
    };
    table
        .word("novelty", genes.iter().map(novelty))
        .word(
            "position",
            placements().map(|placed| placed.position.name()),
        )
        .text(
            "nearest_gene_name",
            placements().map(|placed| placed.nearest.map_or(&b"NA"[..], |gene| gene.name)),
        )
        .with(
            "distance",
            Column::Optional(
                placements()
                    .map(|placed| placed.nearest.map(|gene| gene.distance))
                    .collect(),
            ),
        )
}
