//! The `universal` method: quick trees settle most strands, and the unclear rest is measured in
//! detail, read by a network and judged by final trees.

/// Declares features: a struct with a field for each, and `DESCRIPTIONS` of them in that order.
macro_rules! features {
    ($(#[$doc:meta])* $set:ident { $($name:ident: $description:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default)]
        pub struct $set {
            $(#[doc = $description] pub $name: f32,)*
        }

        impl $set {
            /// Each feature's name and meaning.
            pub const DESCRIPTIONS: &[(&str, &str)] = &[$((stringify!($name), $description),)*];

            /// The values, in the order of [`Self::DESCRIPTIONS`].
            #[inline]
            pub fn values(&self) -> [f32; Self::DESCRIPTIONS.len()] {
                [$(self.$name,)*]
            }
        }
    };
}

pub mod detailed;
pub mod network;
pub mod network_training;
pub mod quick;
mod tokens;

use detailed::{DetailMeter, DetailedFeatures};
use network::{CodonNetwork, NUMBERS};
use quick::{QuickFeatures, QuickLook};
pub use tokens::Tokens;

use super::{Method, Observer, Selection};
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};
use crate::orf::OrfSearch;
use crate::scoring::{Trees, logistic};
use crate::sequence::Strand;

const NETWORK_FEATURE: (&str, &str) = ("network", "the codon network's log-odds of coding");

/// The name and meaning of every feature that a model may choose: quick, detailed, the network's.
pub fn descriptions() -> Vec<(&'static str, &'static str)> {
    [
        QuickFeatures::DESCRIPTIONS,
        DetailedFeatures::DESCRIPTIONS,
        &[NETWORK_FEATURE],
    ]
    .concat()
}

/// Their names alone.
pub fn names(descriptions: &[(&'static str, &str)]) -> Vec<&'static str> {
    descriptions.iter().map(|(name, _)| *name).collect()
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
    let (chosen, measured): (Vec<String>, _) = (file.setting("features")?, names(&descriptions()));
    let among = |known: &[&str]| {
        let own = chosen.iter().filter(|name| known.contains(&name.as_str()));
        Selection::new(&own.collect::<Vec<_>>(), known)
    };
    let quick_features = among(&names(QuickFeatures::DESCRIPTIONS))?;
    let network_features = among(&measured[..measured.len() - 1])?;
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
    /// The rows of the final trees.
    fn detailed_rows<'a>(
        &self,
        search: &mut OrfSearch,
        strands: impl Iterator<Item = (Strand<'a>, &'a QuickLook)>,
    ) -> Vec<f32> {
        let (mut meter, mut measured, mut rows) = (DetailMeter::default(), Vec::new(), Vec::new());
        for (strand, look) in strands {
            measured.clear();
            measured.extend(look.features.values());
            measured.extend(meter.measure(search, strand, look).values());
            let mut numbers = self.network_features.of(&measured);
            let numbers = std::array::from_fn(move |_| numbers.next().unwrap_or_default());
            measured.push(
                self.network
                    .score(search.level, &meter.tokens.example(&numbers)),
            );
            rows.extend(self.final_features.of(&measured));
        }
        rows
    }
}

impl Method for Universal {
    fn probabilities(
        &self,
        search: &mut OrfSearch,
        strands: &[Strand],
        observe: Observer,
    ) -> Vec<f32> {
        let looks = QuickLook::at_each(search, strands, observe);
        let mut rows = Vec::with_capacity(looks.len() * self.quick_features.len());
        for look in &looks {
            rows.extend(self.quick_features.of(&look.features.values()));
        }
        let mut log_odds = self.quick_trees.sums(search.level, &rows);
        let mut unclear: Vec<usize> = (0..strands.len()).collect();
        unclear.retain(|&index| (self.unclear[0]..self.unclear[1]).contains(&log_odds[index]));
        let rows = self.detailed_rows(search, unclear.iter().map(|&at| (strands[at], &looks[at])));
        for (index, settled) in unclear
            .into_iter()
            .zip(self.final_trees.sums(search.level, &rows))
        {
            log_odds[index] = settled;
        }
        log_odds.into_iter().map(logistic).collect()
    }

    fn features(&self, search: &mut OrfSearch, strands: &[Strand]) -> Vec<f32> {
        let looks = QuickLook::at_each(search, strands, &mut |_, _| ());
        self.detailed_rows(search, strands.iter().copied().zip(&looks))
    }

    fn what_if(&self, search: &mut OrfSearch, _: Strand, rows: &[f32]) -> Vec<f32> {
        self.final_trees.sums(search.level, rows)
    }

    fn score_unit(&self) -> &'static str {
        "log-odds"
    }
}
