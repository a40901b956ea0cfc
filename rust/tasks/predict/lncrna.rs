//! What makes a transcript a lncRNA: none of these rules holds for it.

use std::sync::Arc;

use super::{FastaGenes, Finding, Label};
use crate::error::{Error, Result};
use crate::input::Homologs;
use crate::input::annotation::KnownAs;
use crate::models::classes::ClassModel;
use crate::models::housekeeping::Screen;
use crate::orientation::StrandChoice;

/// A reason to keep a transcript out of the lncRNAs.
pub struct Rule {
    /// Its word in the column `lncrna`.
    pub name: &'static str,
    /// The name of its count in a summary.
    pub count: &'static str,
    /// The transcripts that it holds for, in words for a report.
    pub description: &'static str,
    holds: fn(&Finding, &LncrnaRules) -> bool,
}

macro_rules! rule {
    ($name:literal, $description:literal, $holds:expr) => {
        Rule {
            name: $name,
            count: concat!("left_out_", $name),
            description: $description,
            holds: $holds,
        }
    };
}

/// The first that holds is reported. All but the first two can be turned off.
pub static RULES: [Rule; 12] = [
    rule!(
        "unscored",
        "are empty or mostly ambiguous",
        |found, _| found.call.label == Label::Unscored
    ),
    rule!("coding", "are called coding", |found, _| found.is_coding()),
    rule!("too_short", "are too short", |found, rules| found
        .record
        .letters
        .len()
        < rules.min_length),
    rule!("too_few_exons", "have too few exons", |found, rules| {
        found
            .transcript()
            .is_some_and(|own| own.exons.len() < rules.min_exons)
    }),
    rule!(
        "low_expression",
        "have too little expression",
        has_low_expression
    ),
    rule!(
        "coding_isoform",
        "belong to a gene with a coding isoform",
        |found, _| found.gene_codes
    ),
    rule!(
        "known_coding_exons",
        "share exons with a known coding gene on their strand",
        |found, _| {
            let shares_exons = found
                .placement()
                .is_some_and(|placed| placed.shares_coding_exons);
            shares_exons && found.known_as() != Some(KnownAs::Lncrna)
        }
    ),
    rule!(
        "housekeeping",
        "are rRNA or another housekeeping RNA",
        is_housekeeping
    ),
    rule!(
        "low_complexity",
        "are mostly a tandem repeat",
        |found, _| found.call.is_low_complexity
    ),
    rule!(
        "codes_in_reverse",
        "code on their other strand, and may be reversed mRNAs",
        |found, _| { found.call.may_be_reversed_mrna }
    ),
    rule!(
        "homolog",
        "have a hit among the homologs",
        |found, rules| {
            rules
                .homologs
                .iter()
                .any(|hits| !hits.of(found.record.id()).is_empty())
        }
    ),
    rule!(
        "low_confidence",
        "are non-coding with low confidence",
        |found, rules| { rules.confident_only && !found.call.confident }
    ),
];
/// How many of them are always applied.
pub const FIXED_RULES: usize = 2;

/// The user's settings, and what the rules consult.
pub struct LncrnaRules {
    /// The rules that are not turned off, in order.
    pub applied: Vec<&'static Rule>,
    /// The shortest lncRNA, in nt.
    pub min_length: usize,
    /// The fewest exons of an annotated lncRNA.
    pub min_exons: usize,
    /// The least TPM and the least coverage of one, where the user gives them.
    pub min_expression: [Option<f32>; 2],
    /// Whether a call of low confidence is left out.
    pub confident_only: bool,
    /// The screen for housekeeping RNAs.
    pub screen: Arc<Screen>,
    /// The model that names the records which the screen leaves unclear, or all if the user asks.
    pub classifier: Arc<ClassModel>,
    /// The hits of a search.
    pub homologs: Option<Arc<Homologs>>,
    /// How transcripts without an annotation form genes.
    pub genes: Option<Arc<FastaGenes>>,
}

impl LncrnaRules {
    /// Every rule but those with these names.
    pub fn all_but(kept: &[String]) -> Result<Vec<&'static Rule>> {
        let optional: Vec<&str> = RULES[FIXED_RULES..].iter().map(|rule| rule.name).collect();
        match kept.iter().find(|name| !optional.contains(&name.as_str())) {
            Some(name) => Err(Error::Usage(format!(
                "{name:?} is no rule that can be turned off; choose among {}",
                optional.join(", ")
            ))),
            None => Ok(RULES
                .iter()
                .filter(|rule| !kept.iter().any(|name| name == rule.name))
                .collect()),
        }
    }

    /// The first rule that holds, if any.
    pub(super) fn first_exclusion(&self, found: &Finding) -> Option<&'static Rule> {
        self.applied
            .iter()
            .copied()
            .find(|rule| (rule.holds)(found, self))
    }

    /// Each limit on expression that the user set, and the transcript's value if it has one.
    pub(super) fn expression(&self, found: &Finding) -> impl Iterator<Item = (f32, Option<f32>)> {
        let own = found
            .transcript()
            .filter(|_| self.min_expression != [None; 2]);
        let values = own.map(|own| own.expression()).unwrap_or_default();
        self.min_expression
            .into_iter()
            .zip(values)
            .filter_map(|(least, value)| Some((least?, value)))
    }
}

fn has_low_expression(found: &Finding, rules: &LncrnaRules) -> bool {
    rules
        .expression(found)
        .any(|(least, value)| value.is_some_and(|value| value < least))
}

/// Asks the cheapest evidence first, and folds a record only where the answer hangs on it.
fn is_housekeeping(found: &Finding, rules: &LncrnaRules) -> bool {
    /// Most shorter RNAs are small ones, many of families that only their structure tells.
    const SHORTEST_UNFOLDED: usize = 200;
    /// Hardly any small RNA is longer.
    const LONGEST_SMALL: usize = 520;
    let (record, classifier) = (found.record, &rules.classifier);
    let (length, both) = (record.letters.len(), found.strands == StrandChoice::Both);
    if found.known_as() == Some(KnownAs::Housekeeping) || rules.screen.knows(record.letters) {
        return true;
    }
    let short = || (length < SHORTEST_UNFOLDED).then(|| classifier.classify(record, both));
    let class = found.class.or_else(short);
    class.is_some_and(|call| classifier.is_housekeeping(call.class, length))
        || (SHORTEST_UNFOLDED..=LONGEST_SMALL).contains(&length)
            && classifier.looks_housekeeping(record.letters, both)
}
