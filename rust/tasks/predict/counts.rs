//! A batch's share of the summary.

use super::lncrna::HOUSEKEEPING;
use super::{Finding, Flags, Label, PredictTask};
use crate::input::annotation::Position;
use crate::orientation::StrandChoice;

fn count(findings: &[Finding], test: impl Fn(&Finding) -> bool) -> usize {
    findings.iter().filter(|found| test(found)).count()
}

/// The genes that have an isoform which passes `test`. A gene's isoforms follow one another.
fn count_genes(findings: &[Finding], test: impl Fn(&Finding) -> bool) -> usize {
    let gene = |found: &Finding| found.locus.as_ref().map(|locus| locus.transcript.gene);
    let genes = findings.chunk_by(|a, b| gene(a) == gene(b));
    genes.filter(|isoforms| isoforms.iter().any(&test)).count()
}

pub fn of(task: &PredictTask, all: &[Finding]) -> Vec<(&'static str, usize)> {
    let mut counts = Vec::new();
    if let Some(classifier) = &task.classifier {
        let is_housekeeping = |f: &Finding| {
            f.excluded_by
                .is_some_and(|rule| rule.name == HOUSEKEEPING.name)
        };
        let classes = all.iter().flat_map(|found| &found.class);
        counts.push((HOUSEKEEPING.name, count(all, is_housekeeping)));
        counts.push((
            "named",
            classes.filter(|class| classifier.is_named(class)).count(),
        ));
    }
    counts.extend(Label::ALL.map(|label| (label.name(), count(all, |f| f.call.label == label))));
    counts.extend([
        ("low_confidence", count(all, |f| !f.call.confident)),
        (
            "may_be_reversed_mrna",
            count(all, |f| f.call.may_be_reversed_mrna),
        ),
        ("lncrna", count(all, |f| f.is_lncrna())),
    ]);
    counts.extend(Flags::counts(all.iter().map(|found| found.flags)));
    let has_own_code = |f: &Finding| f.call.code.number() != task.predictor.code.number();
    counts.push(("other_genetic_code", count(all, has_own_code)));
    if task.has_annotation {
        counts.extend([
            ("genes", count_genes(all, |_| true)),
            ("coding_genes", count_genes(all, |f| f.is_coding())),
            ("lncrna_genes", count_genes(all, |f| f.is_lncrna())),
        ]);
    }
    for position in Position::ALL.into_iter().filter(|_| task.has_reference) {
        let is_there = |f: &Finding| f.placement().is_some_and(|own| own.position == position);
        counts.push((
            position.name(),
            count(all, |f| f.is_lncrna() && is_there(f)),
        ));
    }
    counts.push((
        "both_strands",
        count(all, |f| f.strands == StrandChoice::Both),
    ));
    counts
}
