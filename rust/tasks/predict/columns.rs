//! The table of `lncfast predict`.

use std::borrow::Cow;

use super::{Finding, Flags, Label, PredictTask};
use crate::input::annotation::{Comparison, GenomeStrand};
use crate::output::{Column, Table};
use crate::sequence::Strand;

pub fn table(task: &PredictTask, findings: &[Finding]) -> Table {
    let calls = || findings.iter().map(|found| &found.call);
    let orfs = || calls().map(|call| call.orf());
    let mut table = Table::of(findings.iter().map(|found| found.record))
        .count(
            "length",
            findings.iter().map(|found| found.record.letters.len()),
        )
        .word("label", calls().map(|call| call.label.name()))
        .decimal("coding_probability", calls().map(|call| call.probability))
        .word("confidence", calls().map(|call| call.confidence()))
        .word(
            "strand",
            calls().map(|call| match call.label {
                Label::Unscored => ".",
                _ => ["+", "-"][usize::from(call.reverse)],
            }),
        )
        .count(
            "orf_start",
            orfs().map(|orf| orf.map_or(0, |orf| orf.span.start + 1)),
        )
        .count(
            "orf_end",
            orfs().map(|orf| orf.map_or(0, |orf| orf.span.end)),
        )
        .word("orf_type", calls().map(|call| call.orf_type()));
    if task.has_annotation {
        let loci = || findings.iter().flat_map(|found| &found.locus);
        table = table
            .text("gene_id", loci().map(|locus| &locus.transcript.gene_id))
            .count("exons", loci().map(|locus| locus.transcript.exons.len()))
            .word("gene_label", loci().map(|locus| locus.gene_label.name()));
    }
    if task.has_reference {
        let placements = || findings.iter().flat_map(Finding::placement);
        let nearest = || placements().map(|placed| placed.nearest);
        table = table
            .word(
                "position",
                placements().map(|placed| placed.position.name()),
            )
            .text(
                "nearest_gene",
                nearest().map(|gene| or_missing(gene.map(|gene| gene.id))),
            )
            .with(
                "distance",
                Column::Optional(nearest().map(|gene| Some(gene?.distance)).collect()),
            );
    }
    if let Some(classifier) = &task.classifier {
        let classes: Vec<_> = findings.iter().flat_map(|found| found.class).collect();
        table =
            crate::tasks::classify::with_classes(table, classifier, &classes, "class_probability");
    }
    if task.predictor.with_features {
        let names = task.predictor.model.features.clone();
        table = table.with("feature", Column::Matrix(features(task, findings), names));
    }
    table = table
        .count(
            "genetic_code",
            calls().map(|call| call.code.number().into()),
        )
        .decimal(
            "known_protein",
            calls().map(|call| match &call.main {
                Some(main) => main.known_share,
                None => call.likeness.share,
            }),
        )
        .with(
            "flags",
            Flags::column(findings.iter().map(|found| found.flags)),
        );
    if task.has_annotation {
        table = with_loci(table, findings);
    }
    if task.has_reference {
        table = with_comparisons(table, findings);
    }
    let Some(rules) = &task.lncrnas else {
        return table;
    };
    if rules.genes.is_some() {
        table = table.text("gene_id", findings.iter().map(Finding::gene_id));
    }
    table.word("lncrna", findings.iter().map(Finding::lncrna_word))
}

pub fn or_missing<'a>(text: Option<impl Into<Cow<'a, [u8]>>>) -> Cow<'a, [u8]> {
    text.map_or(Cow::Borrowed(b"NA"), Into::into)
}

pub fn strand_word(strand: GenomeStrand) -> &'static str {
    ["+", "-", "."][strand as usize]
}

fn with_loci(table: Table, findings: &[Finding]) -> Table {
    let loci = || findings.iter().flat_map(|found| &found.locus);
    let spans = || loci().map(|locus| locus.transcript.span());
    table
        .text("contig", loci().map(|locus| locus.contig))
        .count("genome_start", spans().map(|span| span.start as usize + 1))
        .count("genome_end", spans().map(|span| span.end as usize))
        .word(
            "genome_strand",
            loci().map(|locus| strand_word(locus.strand)),
        )
        .text(
            "gene_name",
            loci().map(|locus| or_missing(locus.gene_name())),
        )
}

fn with_comparisons(table: Table, findings: &[Finding]) -> Table {
    let compared = || findings.iter().map(Finding::comparison);
    let closest = || compared().map(|own| own?.closest);
    let nearest = findings.iter().map(|found| found.placement()?.nearest);
    let biotypes = closest().map(|known| Some(known?.biotype(&[])).filter(|name| !name.is_empty()));
    table
        .text(
            "class_code",
            compared().map(|own| or_missing(own.map(|own| vec![own.class_code]))),
        )
        .text(
            "reference_id",
            closest().map(|known| or_missing(known.map(|known| &known.id))),
        )
        .text("reference_biotype", biotypes.map(or_missing))
        .word("novelty", compared().map(|own| own.map_or("NA", novelty)))
        .text(
            "nearest_gene_name",
            nearest.map(|gene| or_missing(gene.map(|gene| gene.name))),
        )
}

pub fn novelty(comparison: Comparison) -> &'static str {
    if comparison.is_known() {
        "known"
    } else {
        "novel"
    }
}

/// The model's features of each reported strand, in its own genetic code.
fn features(task: &PredictTask, findings: &[Finding]) -> Vec<f32> {
    let (model, mut search) = (&task.predictor.model, task.predictor.search());
    let (width, mut rows) = (model.features.len(), Vec::new());
    for run in findings.chunk_by(|a, b| a.call.code.number() == b.call.code.number()) {
        let lacking = run.iter().filter(|found| found.call.features.is_none());
        let strands: Vec<Strand> = lacking
            .map(|found| found.call.strand(found.record))
            .collect();
        search.code = run[0].call.code;
        let measured = model.method.features(&mut search, &strands);
        let mut measured = measured.chunks(width.max(1));
        for found in run {
            let kept = found.call.features.as_deref();
            rows.extend_from_slice(kept.or_else(|| measured.next()).unwrap_or_default());
        }
    }
    rows
}
