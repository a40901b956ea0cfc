//! The coding sequences of a strand that codes.
//!
//! The ORF finder gives every strand one ORF, by composition alone. For a strand that is then called
//! coding, small networks add known proteins, and ask three things: which other ORFs code, whether a
//! CDS goes on past a stop or in another frame, and where it starts.

mod chain;
mod joins;
mod orfs;
mod reading;
mod search;
mod starts;

pub use joins::JoinFeatures;
pub use orfs::{MainOrf, OrfFeatures};
pub use reading::Reading;
pub use search::{CdsSearch, Covered, OtherOrf};
pub use starts::StartFeatures;

use std::ops::Range;

use super::Selection;
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};
use crate::orf::{LocatedOrf, Repair};
use crate::scoring::Perceptron;

/// One coding sequence of a record.
#[derive(Debug, Clone, PartialEq)]
pub struct Cds {
    /// Its ORF; if its frame shifts, the ORF of one piece.
    pub orf: LocatedOrf,
    /// Whether it is on the record's reverse strand.
    pub reverse: bool,
    /// That it codes.
    pub probability: f32,
    /// The share of the ORF that looks like known protein; NaN for a model that knows none.
    pub known_share: f32,
    /// Whether its ORF is mostly a tandem repeat. Only coding calls have that looked at.
    pub is_low_complexity: bool,
    /// All its pieces, if its frame shifts.
    pub repair: Option<Box<Repair>>,
}

impl Cds {
    /// One whose frame does not shift.
    pub fn plain(orf: LocatedOrf, reverse: bool, probability: f32, known_share: f32) -> Self {
        Self {
            orf,
            reverse,
            probability,
            known_share,
            is_low_complexity: false,
            repair: None,
        }
    }

    /// All of it, across any frameshift.
    pub fn whole(&self) -> &LocatedOrf {
        self.repair
            .as_ref()
            .map_or(&self.orf, |repair| &repair.whole)
    }

    /// Its runs of codons, counted along its strand of a record of `length` bases.
    pub fn pieces(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let only = self
            .repair
            .is_none()
            .then(|| along(self.orf.span.clone(), self.reverse, length));
        let repaired = self
            .repair
            .iter()
            .flat_map(|repair| repair.pieces.iter().cloned());
        only.into_iter().chain(repaired)
    }

    /// How many of its codons are among those of `span`, as given, on one strand of its record.
    pub fn shared_codons(&self, span: Range<usize>, reverse: bool, length: usize) -> usize {
        let span = along(
            span.start.min(length)..span.end.min(length),
            reverse,
            length,
        );
        let in_frame = self
            .pieces(length)
            .filter(|piece| reverse == self.reverse && piece.start % 3 == span.start % 3);
        in_frame
            .map(|piece| (piece.start.max(span.start)..piece.end.min(span.end)).len() / 3)
            .sum()
    }
}

fn along(span: Range<usize>, reverse: bool, length: usize) -> Range<usize> {
    if reverse {
        length - span.end..length - span.start
    } else {
        span
    }
}

/// A perceptron with one output, and the features that its file names.
struct Network {
    features: Selection,
    perceptron: Perceptron,
}

impl Network {
    fn load(file: &ModelFile, name: &str, measured: &[(&'static str, &str)]) -> Result<Self> {
        let names = file.array::<u8>(&format!("{name}.features"))?;
        let names: Vec<&str> = str::from_utf8(&names)
            .map_err(damaged)?
            .split(' ')
            .collect();
        Ok(Self {
            features: Selection::new(&names, &super::feature_names(measured))?,
            perceptron: Perceptron::load(file, name, names.len(), 1)?,
        })
    }

    fn log_odds(&self, measured: &[f32]) -> f32 {
        self.perceptron
            .logits(&self.features.of(measured).collect::<Vec<_>>())[0]
    }
}

/// The trained networks.
pub struct CdsFinder {
    coding: Network,
    translation: Network,
    starts: Network,
    joins: Network,
}

impl CdsFinder {
    /// Reads the arrays `cds.*`, if the model has them.
    pub fn load(file: &ModelFile) -> Result<Option<Self>> {
        if !file.contents().any(|(name, _)| name.starts_with("cds.")) {
            return Ok(None);
        }
        Ok(Some(Self {
            coding: Network::load(file, "cds.coding", OrfFeatures::DESCRIPTIONS)?,
            translation: Network::load(file, "cds.translation", OrfFeatures::DESCRIPTIONS)?,
            starts: Network::load(file, "cds.starts", StartFeatures::DESCRIPTIONS)?,
            joins: Network::load(file, "cds.joins", JoinFeatures::DESCRIPTIONS)?,
        }))
    }
}
