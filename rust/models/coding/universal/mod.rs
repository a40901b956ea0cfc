//! The `universal` method: quick trees settle most strands, and the unclear rest is measured in
//! detail, read by a network and judged by final trees.

pub mod detailed;
pub mod evidence;
pub mod network;
pub mod network_training;
pub mod quick;
mod tokens;

use fearless_simd::Level;

use detailed::{DetailMeter, DetailedFeatures, DetailedLook};
use evidence::{OrfEvidence, StrandEvidence};
use network::{CodonNetwork, NUMBERS};
use quick::{QuickFeatures, QuickLook};
pub use tokens::Tokens;

use super::{Judgement, Method, Observer, Selection, feature_names};
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};
use crate::orf::OrfSearch;
use crate::scoring::{Trees, logistic};
use crate::sequence::Strand;

const NETWORK_FEATURE: (&str, &str) = (
    "network",
    "how gene-like its codons are, to a neural network",
);

/// The name and meaning of every feature that a model may choose, in the order of [`measured`].
pub fn descriptions() -> Vec<(&'static str, &'static str)> {
    [
        QuickFeatures::DESCRIPTIONS,
        OrfEvidence::DESCRIPTIONS,
        DetailedFeatures::DESCRIPTIONS,
        StrandEvidence::DESCRIPTIONS,
        &[NETWORK_FEATURE],
    ]
    .concat()
}

/// So many of them come from a quick look.
pub const QUICK_FEATURES: usize =
    QuickFeatures::DESCRIPTIONS.len() + OrfEvidence::DESCRIPTIONS.len();

/// Appends the values of a quick look, and then of a detailed one.
#[inline]
pub fn measured(quick: &QuickLook, detailed: Option<&DetailedLook>, values: &mut Vec<f32>) {
    values.extend(quick.features.values());
    values.extend(quick.evidence.values());
    if let Some(detailed) = detailed {
        values.extend(detailed.features.values());
        values.extend(detailed.evidence.values());
    }
}

struct Universal {
    quick_features: Selection,
    quick_trees: Trees,
    /// A strand whose quick log-odds lie between these two is measured in detail.
    unclear: [f32; 2],
    network_features: Selection,
    network: CodonNetwork,
    final_features: Selection,
    final_trees: Trees,
}

pub(super) fn load(file: &ModelFile) -> Result<Box<dyn Method>> {
    let (chosen, measured): (Vec<String>, _) =
        (file.setting("features")?, feature_names(&descriptions()));
    let among = |kinds: &[&[(&'static str, &str)]]| {
        let known = feature_names(&kinds.concat());
        let own = chosen.iter().filter(|name| known.contains(&name.as_str()));
        Selection::new(&own.collect::<Vec<_>>(), &measured)
    };
    let quick_features = among(&[QuickFeatures::DESCRIPTIONS, OrfEvidence::DESCRIPTIONS])?;
    let network_features = among(&[QuickFeatures::DESCRIPTIONS, DetailedFeatures::DESCRIPTIONS])?;
    if network_features.len() != NUMBERS {
        return Err(damaged("its features do not fit its network"));
    }
    Ok(Box::new(Universal {
        quick_trees: Trees::load_with_one_output(file, "quick", quick_features.len())?,
        quick_features,
        unclear: file.setting("unclear")?,
        network_features,
        network: CodonNetwork::load(file)?,
        final_features: Selection::new(&chosen, &measured)?,
        final_trees: Trees::load_with_one_output(file, "final", chosen.len())?,
    }))
}

impl Universal {
    fn quick_log_odds(&self, search: &OrfSearch, looks: &[QuickLook]) -> Vec<f32> {
        let mut rows = Vec::with_capacity(looks.len() * self.quick_features.len());
        let mut values = Vec::new();
        for look in looks {
            values.clear();
            measured(look, None, &mut values);
            rows.extend(self.quick_features.of(&values));
        }
        self.quick_trees.sums(search.level, &rows)
    }

    fn is_unclear(&self, log_odds: f32) -> bool {
        (self.unclear[0]..self.unclear[1]).contains(&log_odds)
    }

    /// The network's score for the look that `meter` has just taken.
    fn network_score(
        &self,
        level: Level,
        look: &DetailedLook,
        meter: &DetailMeter,
        values: &mut Vec<f32>,
    ) -> f32 {
        values.clear();
        measured(&look.quick, Some(look), values);
        let mut numbers = self.network_features.of(values);
        let numbers = std::array::from_fn(move |_| numbers.next().unwrap_or_default());
        self.network.score(level, &meter.tokens.example(&numbers))
    }
}

fn judgement(search: &OrfSearch, look: &QuickLook, log_odds: f32) -> Judgement {
    let mut judgement = Judgement::from(logistic(log_odds));
    if search.finder.proteins.is_some() {
        judgement.likeness = look.evidence.likeness();
        judgement.may_be_micropeptide = look.evidence.may_be_micropeptide();
    }
    judgement
}

impl Method for Universal {
    fn judge(
        &self,
        search: &mut OrfSearch,
        strands: &[Strand],
        observe: Observer,
    ) -> Vec<Judgement> {
        let (mut meter, mut values, mut at_once) = (DetailMeter::default(), Vec::new(), Vec::new());
        // Where every strand is measured in detail, none need wait for the quick trees.
        let looks = QuickLook::at_each(search, strands, observe, |search, strand, quick| {
            if search.keeps_features {
                let look = meter.look_at_last(search, strand, *quick, false);
                at_once.push((
                    look,
                    self.network_score(search.level, &look, &meter, &mut values),
                ));
            }
        });
        let log_odds = self.quick_log_odds(search, &looks);
        let quickly = |(look, &log_odds)| judgement(search, look, log_odds);
        let mut judgements: Vec<_> = looks.iter().zip(&log_odds).map(quickly).collect();
        let is_unclear = |index: usize| self.is_unclear(log_odds[index]);
        let mut closer: Vec<usize> = (0..strands.len()).collect();
        closer.retain(|&index| search.keeps_features || is_unclear(index));
        let mut rows = Vec::new();
        for (turn, &index) in closer.iter().enumerate() {
            // Composition's ORF stands where the call is clear.
            let is_overruled = |look: &DetailedLook| look.has_known_rival && is_unclear(index);
            let (strand, quick) = (strands[index], looks[index]);
            let (look, network_score) = match at_once.get(index) {
                Some(&(look, score)) if !is_overruled(&look) => {
                    (DetailedLook { quick, ..look }, score)
                }
                _ => {
                    closer
                        .get(turn + 1)
                        .inspect(|&&next| strands[next].prefetch());
                    let look = meter.look(search, strand, quick, is_unclear(index));
                    (
                        look,
                        self.network_score(search.level, &look, &meter, &mut values),
                    )
                }
            };
            if is_overruled(&look) {
                judgements[index] = judgement(search, &look.quick, log_odds[index]);
                judgements[index].known_orf = search.located(strand);
            }
            let start = rows.len();
            values.clear();
            measured(&look.quick, Some(&look), &mut values);
            values.push(network_score);
            rows.extend(self.final_features.of(&values));
            judgements[index].features = search.keeps_features.then(|| rows[start..].into());
            if !is_unclear(index) {
                rows.truncate(start);
            }
        }
        let settled = self.final_trees.sums(search.level, &rows);
        for (index, log_odds) in closer
            .into_iter()
            .filter(|&index| is_unclear(index))
            .zip(settled)
        {
            judgements[index].probability = logistic(log_odds);
        }
        judgements
    }

    fn features(&self, search: &mut OrfSearch, strands: &[Strand]) -> Vec<f32> {
        let kept_before = std::mem::replace(&mut search.keeps_features, true);
        let judgements = self.judge(search, strands, &mut |_, _| ());
        search.keeps_features = kept_before;
        judgements
            .into_iter()
            .filter_map(|judgement| judgement.features)
            .flatten()
            .collect()
    }

    fn what_if(&self, search: &mut OrfSearch, _: Strand, rows: &[f32]) -> Vec<f32> {
        self.final_trees.sums(search.level, rows)
    }

    fn score_unit(&self) -> &'static str {
        "log-odds"
    }
}
