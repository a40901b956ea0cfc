//! What makes a transcript a lncRNA: none of these rules holds for it.

use super::{Finding, Label, PredictTask};

/// A reason to keep a transcript out of the lncRNAs.
pub struct Rule {
    pub name: &'static str,
    holds: fn(&Finding, &PredictTask) -> bool,
}

const NOT_NONCODING: Rule = Rule {
    name: "not_noncoding",
    holds: |found, _| found.call.label != Label::Noncoding,
};
const MAY_BE_REVERSED_MRNA: Rule = Rule {
    name: "may_be_reversed_mrna",
    holds: |found, _| found.call.may_be_reversed_mrna,
};
const TOO_SHORT: Rule = Rule {
    name: "too_short",
    holds: |found, task| found.record.letters.len() < task.min_length,
};
const TOO_FEW_EXONS: Rule = Rule {
    name: "too_few_exons",
    holds: |found, task| {
        found
            .locus
            .iter()
            .any(|locus| locus.transcript.exons.len() < task.min_exons)
    },
};
const CODING_ISOFORM: Rule = Rule {
    name: "coding_isoform",
    holds: |found, _| {
        found
            .locus
            .iter()
            .any(|locus| locus.gene_label == Label::Coding)
    },
};
pub const HOUSEKEEPING: Rule = Rule {
    name: "housekeeping",
    holds: |found, task| {
        let named = task.classifier.as_ref().zip(found.class.as_ref());
        named.is_some_and(|(classifier, class)| classifier.is_housekeeping(class))
    },
};

static RULES: [Rule; 6] = [
    NOT_NONCODING,
    MAY_BE_REVERSED_MRNA,
    TOO_SHORT,
    TOO_FEW_EXONS,
    CODING_ISOFORM,
    HOUSEKEEPING,
];

/// The first rule that holds, if any.
pub fn first_exclusion(found: &Finding, task: &PredictTask) -> Option<&'static Rule> {
    RULES.iter().find(|rule| (rule.holds)(found, task))
}
