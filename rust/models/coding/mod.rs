//! Models that tell coding from non-coding.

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

pub mod cds;
pub mod lncrnapred;
pub mod mitochondria;
mod rnacon;
mod selection;
pub mod universal;

use mitochondria::Mitochondria;
use selection::Selection;

use crate::error::{Error, Result};
use crate::model_file::{ModelFile, damaged};
use crate::orf::{LocatedOrf, OrfFinder, OrfSearch};
use crate::proteins::Likeness;
use crate::sequence::Strand;

type Load = fn(&ModelFile) -> Result<Box<dyn Method>>;

/// Every method, by the name that its model files give.
const METHODS: [(&str, Load); 3] = [
    ("universal", universal::load),
    ("lncrnapred", lncrnapred::load),
    ("rnacon", rnacon::load),
];

/// Is shown the search of each strand in turn, so that the caller can keep its ORF.
pub type Observer<'a> = &'a mut dyn FnMut(Strand, &OrfSearch);

/// The names among the descriptions of features.
pub fn feature_names(descriptions: &[(&'static str, &str)]) -> Vec<&'static str> {
    descriptions.iter().map(|(name, _)| *name).collect()
}

/// What a method makes of a strand.
pub struct Judgement {
    /// That it codes.
    pub probability: f32,
    /// How like a known protein its ORF is.
    pub likeness: Likeness,
    /// Whether it has a small ORF of the kind that no probability can rule out.
    pub may_be_micropeptide: bool,
    /// The ORF of a known protein, where that is not the one that was observed.
    pub known_orf: Option<LocatedOrf>,
    /// Its features, if the search keeps them and they came with the work.
    pub features: Option<Box<[f32]>>,
}

impl From<f32> for Judgement {
    fn from(probability: f32) -> Self {
        Self {
            probability,
            likeness: Likeness::default(),
            may_be_micropeptide: false,
            known_orf: None,
            features: None,
        }
    }
}

/// A way from a strand to its probability of coding. It takes many strands at once, because trees
/// and SVMs are fast only across records.
pub trait Method: Send + Sync {
    /// What it makes of each strand. It runs `search` on each, and then calls `observe`.
    fn judge(
        &self,
        search: &mut OrfSearch,
        strands: &[Strand],
        observe: Observer,
    ) -> Vec<Judgement>;

    /// The features that the model's file names, strand after strand.
    fn features(&self, search: &mut OrfSearch, strands: &[Strand]) -> Vec<f32>;

    /// The score that `strand` would get with each of these rows of features, for explanations.
    fn what_if(&self, search: &mut OrfSearch, strand: Strand, rows: &[f32]) -> Vec<f32>;

    /// The unit of those scores.
    fn score_unit(&self) -> &'static str {
        "probability"
    }
}

/// A checked model.
pub struct CodingModel {
    /// The ORF finder, which every method shares.
    pub finder: OrfFinder,
    /// The finder of coding sequences. Without it, a coding call keeps the likeliest ORF.
    pub cds_finder: Option<cds::CdsFinder>,
    /// The classifier.
    pub method: Box<dyn Method>,
    /// What tells mitochondrial genes. A model without it detects no genetic code.
    pub mitochondria: Option<Mitochondria>,
    /// The names of its features.
    pub features: std::sync::Arc<[String]>,
    /// The least probability that is called coding.
    pub threshold: f32,
    /// Calls are confident at or below the first probability, and at or above the second.
    pub confident: [f32; 2],
    /// What the odds are multiplied by when a record had two strands' chances to look coding.
    pub both_strands_odds: f32,
}

impl CodingModel {
    /// Checks a model file and makes it ready.
    pub fn load(file: &ModelFile) -> Result<Self> {
        let name: String = file.setting("method")?;
        let Some((_, load)) = METHODS.iter().find(|(known, _)| *known == name) else {
            return Err(Error::Model(format!(
                "a model of method {name:?} does not tell coding from non-coding; choose another"
            )));
        };
        let model = Self {
            method: load(file)?,
            finder: OrfFinder::load(file)?,
            cds_finder: cds::CdsFinder::load(file)?,
            mitochondria: Mitochondria::load(file)?,
            features: file.setting::<Vec<String>>("features")?.into(),
            threshold: file.setting("threshold")?,
            confident: file.setting("confident")?,
            both_strands_odds: file.setting("both_strands_odds")?,
        };
        let [low, high] = model.confident;
        let shares = [model.threshold, low, high, model.both_strands_odds];
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) || model.both_strands_odds == 0.0
        {
            return Err(damaged("a cutoff is out of range"));
        }
        Ok(model)
    }
}
