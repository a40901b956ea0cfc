//! A batch's share of the summary.

use super::LncrnaRules;
use super::{Finding, Flags, Label, PredictTask};
use crate::input::annotation::Position;
use crate::orientation::StrandChoice;

fn count(findings: &[Finding], test: impl Fn(&Finding) -> bool) -> usize {
    findings.iter().filter(|found| test(found)).count()
}

/// The genes that have an isoform which passes `test`. A gene's isoforms follow one another.
fn count_genes(findings: &[Finding], test: impl Fn(&Finding) -> bool) -> usize {
    let genes = findings.chunk_by(Finding::shares_gene_with);
    genes.filter(|isoforms| isoforms.iter().any(&test)).count()
}

pub fn of(task: &PredictTask, all: &[Finding]) -> Vec<(&'static str, usize)> {
    let mut counts = Vec::new();
    if let Some(classifier) = &task.classifier {
        let classes = all.iter().flat_map(|found| &found.class);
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
    ]);
    counts.extend(Flags::counts(all.iter().map(|found| found.flags)));
    let has_own_code = |f: &Finding| f.call.code.number() != task.predictor.code.number();
    counts.push(("other_genetic_code", count(all, has_own_code)));
    if task.has_annotation {
        counts.push(("genes", count_genes(all, |_| true)));
        counts.push(("coding_genes", count_genes(all, |f| f.is_coding())));
    }
    if let Some(rules) = &task.lncrnas {
        add_lncrnas(&mut counts, task, rules, all);
    }
    counts.push((
        "both_strands",
        count(all, |f| f.strands == StrandChoice::Both),
    ));
    counts
}

fn add_lncrnas(
    counts: &mut Vec<(&'static str, usize)>,
    task: &PredictTask,
    rules: &LncrnaRules,
    all: &[Finding],
) {
    let left_out = |name| count(all, |f| f.lncrna_word() == name);
    counts.push(("lncrna", left_out("yes")));
    counts.push(("housekeeping", left_out("housekeeping")));
    counts.extend(
        rules
            .applied
            .iter()
            .map(|rule| (rule.count, left_out(rule.name))),
    );
    if rules.min_expression != [None; 2] {
        let lacks_value = |f: &Finding| rules.expression(f).any(|(_, value)| value.is_none());
        counts.push((
            "lncrna_without_expression",
            count(all, |f| f.is_lncrna() && lacks_value(f)),
        ));
    }
    if let Some(homologs) = &rules.homologs {
        counts.push((
            "records_with_hits",
            count(all, |f| !homologs.of(f.record.id()).is_empty()),
        ));
    }
    match rules.genes {
        // A gene's isoforms may lie in other batches, so the caller counts those genes.
        Some(_) => counts.push((
            "records_with_genes",
            count(all, |f| f.gene.is_some_and(|gene| gene.is_named)),
        )),
        None => counts.push(("lncrna_genes", count_genes(all, |f| f.is_lncrna()))),
    }
    if !task.has_reference {
        return;
    }
    for position in Position::ALL {
        let is_there = |f: &Finding| f.placement().is_some_and(|own| own.position == position);
        counts.push((
            position.name(),
            count(all, |f| f.is_lncrna() && is_there(f)),
        ));
    }
    let compared = || {
        all.iter()
            .filter(|f| f.is_lncrna())
            .flat_map(Finding::comparison)
    };
    let known = compared().filter(|own| own.is_known()).count();
    let of_known_genes = compared().filter(|own| own.isoform().is_some()).count();
    counts.push(("known_lncrna", known));
    counts.push(("novel_isoform_lncrna", of_known_genes - known));
    counts.push(("novel_gene_lncrna", compared().count() - of_known_genes));
}
