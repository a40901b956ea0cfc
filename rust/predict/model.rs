//! A model: the ORF finder that all share, a method of its own, and its cutoffs.

use fearless_simd::Level;

use super::forest::Forest;
use super::rnacon::Rnacon;
use super::universal::Universal;
use crate::error::{Error, Result};
use crate::features::close::{self, CloseLook};
use crate::features::kmers::Composition;
use crate::features::paper::PaperFeatures;
use crate::features::quick;
use crate::model_file::{ModelFile, damaged};
use crate::orf::{Choice, Finder, Reading, Scan};
use crate::sequence::GeneticCode;

/// Reads one strand after another, in buffers that it reuses.
pub struct Reader<'a> {
    /// The vector instructions to use.
    pub level: Level,
    /// What the codons mean.
    pub code: &'a GeneticCode,
    /// The model's tables.
    pub finder: &'a Finder,
    /// The strand last read.
    pub scan: Scan,
    /// Its likeliest ORF, and the likeliest that ends elsewhere.
    pub choices: [Option<Choice>; 2],
    /// Buffers for the `universal` method.
    pub close: CloseLook,
    /// Buffers for the methods that use the papers' features.
    pub paper: PaperFeatures,
    /// Buffers for k-mer shares.
    pub kmers: Composition,
}

impl<'a> Reader<'a> {
    /// A reader with empty buffers.
    pub fn new(finder: &'a Finder, code: &'a GeneticCode) -> Self {
        let (scan, paper, close) = Default::default();
        Self {
            level: crate::simd::level(),
            code,
            finder,
            scan,
            choices: [None; 2],
            close,
            paper,
            kmers: Composition::default(),
        }
    }

    /// Loads and scores all of a strand, without looking for ORFs.
    pub fn score(&mut self, reading: Reading) {
        self.scan.load(self.level, reading, self.code);
        self.scan.score(self.level, &self.finder.pairs, usize::MAX);
    }

    /// Loads and scores a strand, and chooses its ORF.
    pub fn read(&mut self, reading: Reading) {
        self.scan.load(self.level, reading, self.code);
        self.scan.survey(self.level, &self.finder.pairs);
        self.choices = self.finder.likeliest(self.level, &self.scan);
    }

    /// The `universal` method's quick features of the strand last read.
    pub fn quick_features(&mut self) -> [f32; quick::WIDTH] {
        self.scan.stretches(self.level);
        quick::of(&self.scan, self.choices)
    }

    /// All its features but the network's, given the quick ones. Also fills `close`'s tokens.
    pub fn close_features(
        &mut self,
        reading: Reading,
        known: &[f32; quick::WIDTH],
    ) -> [f32; close::WIDTH] {
        self.close
            .at(self.level, reading, known, &self.finder.pairs, self.code)
    }
}

/// A way from a strand to its probability of coding.
pub trait Method: Send + Sync {
    /// The names of the features, as [`Self::describe`] gives them.
    fn features(&self) -> Vec<String>;

    /// Appends every feature of `reading`, which `reader` has just read.
    fn describe(&self, reader: &mut Reader, reading: Reading, row: &mut Vec<f32>);

    /// Appends what [`Self::probabilities`] needs of `reading`, which `reader` has just read.
    fn note(&self, reader: &mut Reader, reading: Reading, rows: &mut Vec<f32>) {
        self.describe(reader, reading, rows);
    }

    /// The probability of each reading, from the rows that were noted for them.
    fn probabilities(&self, reader: &mut Reader, readings: &[Reading], rows: &[f32]) -> Vec<f32>;
}

/// A checked model that tells coding from non-coding.
pub struct Model {
    /// The ORF finder.
    pub finder: Finder,
    /// The classifier.
    pub method: Box<dyn Method>,
    /// The least probability that is called coding.
    pub threshold: f32,
    /// Calls are confident at or below the first probability, and at or above the second.
    pub confident: [f32; 2],
    /// What the odds are multiplied by when a record had two strands' chances to look coding.
    pub both_strands_odds: f32,
}

impl Model {
    /// Checks a model file and makes it ready.
    pub fn load(file: &ModelFile) -> Result<Self> {
        let method: Box<dyn Method> = match file.setting::<String>("method")?.as_str() {
            "universal" => Box::new(Universal::load(file)?),
            "lncrnapred" => Box::new(Forest::load(file)?),
            "rnacon" => Box::new(Rnacon::load(file)?),
            other => {
                return Err(Error::Model(format!(
                    "a model of method {other:?} does not tell coding from non-coding; \
                     choose another"
                )));
            }
        };
        if file.setting::<Vec<String>>("features")? != method.features() {
            return Err(damaged("its features are not those of its method"));
        }
        let model = Self {
            finder: Finder::load(file)?,
            method,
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
