//! A model that names classes, by either method.

use std::sync::Arc;

use super::base_learners::BaseLearners;
use super::features::{ClassFeatures, FEATURES};
use crate::error::{Error, Result};
use crate::model_file::{ModelFile, are_within, damaged};
use crate::models::folding::FoldModel;
use crate::scoring::Perceptron;
use crate::scoring::Trees;
use crate::sequence::{Record, reverse_complement};
use crate::structure::{codes, graph};

/// The class of what fits no other.
pub const OTHER: &str = "other";
/// What stands for the class of a record that was not classified.
const NO_CLASS: &str = ".";
/// The classes that no lncRNA catalogue should hold: the shipped model's rRNA, tRNA, snRNA, snoRNA
/// and SRP, and the plain names that a user's model may give them.
const HOUSEKEEPING: [&[&str]; 3] = [
    &["5S-rRNA", "5.8S-rRNA", "SSU-rRNA5", "rRNA", "tRNA"],
    &["snRNA", "CD-BOX", "HACA-BOX", "snoRNA"],
    &["SRP", "SRP_RNA", "RNase_P_RNA"],
];
/// A `RIBOZYME` of this length is RNase P or MRP. The self-cleaving ones are shorter.
const SHORTEST_RNASE_P: usize = 220;

enum Method {
    /// Sequence and structure together.
    Stacked(BaseLearners, Perceptron),
    /// RNAcon's forest on graph properties.
    Graph(Trees),
}

/// The verdict on a record. Classes are places in [`ClassModel::names`].
#[derive(Debug, Clone, Copy)]
pub struct ClassCall {
    /// The likeliest named class if it is likely enough, or else `other`.
    pub class: u16,
    /// The probability of `class`. For `other`, it is 1 minus that of the likeliest named class.
    pub probability: f32,
    /// The likeliest of the model's main classes.
    pub best_class: u16,
}

/// A checked model.
pub struct ClassModel {
    /// The main classes, any further named ones, `other`, and the mark of no class.
    pub names: Arc<[String]>,
    main_classes: usize,
    threshold: f32,
    longest_folded: usize,
    /// From this length, a transcript is folded only if its sequence gives a class this probability.
    folding_gate: (usize, f32),
    fold_model: FoldModel,
    method: Method,
}

fn is_share(value: &f32) -> bool {
    (0.0..=1.0).contains(value)
}

/// The codes of the given strand's bases, and then maybe the other's.
fn strands(letters: &[u8], both: bool) -> impl Iterator<Item = Vec<u8>> {
    let reverse = both.then(|| {
        let mut letters = letters.to_vec();
        reverse_complement(&mut letters);
        codes(&letters)
    });
    std::iter::once(codes(letters)).chain(reverse)
}

impl ClassModel {
    /// Whether a record has a class other than `other`.
    pub fn is_named(&self, call: &ClassCall) -> bool {
        call.class < self.other()
    }

    /// Whether a class, for a record of `length` bases, is one that no lncRNA catalogue should hold.
    pub fn is_housekeeping(&self, class: u16, length: usize) -> bool {
        let name = self.names[usize::from(class)].as_str();
        HOUSEKEEPING.iter().any(|kind| kind.contains(&name))
            || name == "RIBOZYME" && length >= SHORTEST_RNASE_P
    }

    /// Whether the sequence alone makes a record such an RNA. Few get past the first, cheap test.
    pub fn looks_housekeeping(&self, letters: &[u8], both_strands: bool) -> bool {
        /// About one lncRNA in forty of up to 600 nt has this score in such a class.
        const LEAST_SCORE: f32 = -0.2;
        let Method::Stacked(learners, _) = &self.method else {
            return false;
        };
        let is_kind = |class: u16| self.is_housekeeping(class, letters.len());
        strands(letters, both_strands).any(|bases| {
            let mut scores = (0..).zip(learners.sequence_scores(&bases));
            scores.any(|(class, score)| score > LEAST_SCORE && is_kind(class)) && {
                let call = self.likeliest_class(&bases, 0);
                call.probability >= 0.5 && is_kind(call.class)
            }
        })
    }

    /// Checks a model file and makes it ready.
    pub fn load(file: &ModelFile) -> Result<Self> {
        let kind: String = file.setting("method")?;
        if !["rna-classes", "rnacon-graph"].contains(&kind.as_str()) {
            return Err(Error::Model(format!(
                "a model of method {kind:?} does not name classes; choose another"
            )));
        }
        let mut names: Vec<String> = file.setting("classes")?;
        let (main_classes, named) = (file.setting("main_classes")?, names.len());
        let features: Vec<String> = file.setting("features")?;
        let (method, is_sound) = if kind == "rna-classes" {
            let learners = BaseLearners::load(file, named + 1)?;
            let perceptron = Perceptron::load(file, "network", learners.width(), named + 1)?;
            let is_sound = features == [FEATURES];
            (Method::Stacked(learners, perceptron), is_sound)
        } else {
            let trees = Trees::load(file, "forest", graph::names().len())?;
            let (votes, base) = (file.array("forest.values")?, file.array("forest.base")?);
            if !votes.iter().all(is_share) || !are_within(&base, 0.0) {
                return Err(damaged("its trees' votes are not shares"));
            }
            let is_sound = features == graph::names() && trees.outputs() == named;
            (Method::Graph(trees), is_sound)
        };
        if !is_sound || !(1..=named).contains(&main_classes) {
            let fault = "its features or classes are not those of its method";
            return Err(damaged(fault));
        }
        names.extend([OTHER, NO_CLASS].map(String::from));
        let would_break_a_table = |name: &String| name.contains(char::is_control);
        if u16::try_from(names.len()).is_err() || names.iter().any(would_break_a_table) {
            return Err(damaged("its classes are too many, or badly named"));
        }
        let (threshold, longest_folded) =
            (file.setting("threshold")?, file.setting("longest_folded")?);
        if !is_share(&threshold) || longest_folded > graph::MAX_GRAPH {
            return Err(damaged("a setting is out of range"));
        }
        Ok(Self {
            names: names.into(),
            main_classes,
            threshold,
            longest_folded,
            folding_gate: match file.header.contains_key("folding_gate") {
                true => file.setting("folding_gate")?,
                false => (usize::MAX, 0.0),
            },
            fold_model: FoldModel::load(file)?,
            method,
        })
    }

    /// The place of `other` among the names: every class before it is a named one.
    pub fn other(&self) -> u16 {
        self.names.len() as u16 - 2
    }

    /// The verdict on a record that is not classified.
    pub fn unclassified(&self) -> ClassCall {
        ClassCall {
            class: self.other() + 1,
            probability: f32::NAN,
            best_class: self.other() + 1,
        }
    }

    /// Classifies a record as given or, with `both_strands`, by the strand that fits a class better.
    pub fn classify(&self, record: Record, both_strands: bool) -> ClassCall {
        self.classify_by(record, both_strands, |bases| {
            self.likeliest_class(bases, self.longest_folded)
        })
    }

    /// The same for a transcriptome, nearly all of whose records plainly have no class. Folding
    /// takes fifty times as long as all else, so those are not folded.
    pub fn classify_transcript(&self, record: Record, both_strands: bool) -> ClassCall {
        self.classify_by(record, both_strands, |bases| self.gated_class(bases))
    }

    fn classify_by(
        &self,
        record: Record,
        both_strands: bool,
        likeliest: impl Fn(&[u8]) -> ClassCall,
    ) -> ClassCall {
        if !record.is_scorable() {
            return self.unclassified();
        }
        let calls = strands(record.letters, both_strands).map(|bases| likeliest(&bases));
        let likelier =
            |a: ClassCall, b: ClassCall| if b.probability > a.probability { b } else { a };
        let mut best = calls.reduce(likelier).unwrap_or(self.unclassified());
        if best.probability < self.threshold {
            (best.class, best.probability) = (self.other(), 1.0 - best.probability);
        }
        best
    }

    fn gated_class(&self, bases: &[u8]) -> ClassCall {
        let (shortest, least) = self.folding_gate;
        let unfolded = (shortest..=self.longest_folded)
            .contains(&bases.len())
            .then(|| self.likeliest_class(bases, 0));
        unfolded
            .filter(|call| call.probability < least)
            .unwrap_or_else(|| self.likeliest_class(bases, self.longest_folded))
    }

    /// The likeliest named class of one strand, however unlikely.
    fn likeliest_class(&self, bases: &[u8], longest_folded: usize) -> ClassCall {
        let (scores, total) = match &self.method {
            Method::Stacked(learners, perceptron) => {
                let rna = ClassFeatures::of(bases, &self.fold_model, longest_folded);
                let logits = perceptron.logits(&learners.evidence(&rna));
                let top = logits.iter().copied().fold(f32::MIN, f32::max);
                let odds: Vec<f64> = logits.iter().map(|x| f64::from(x - top).exp()).collect();
                let total = odds.iter().sum();
                (odds, total)
            }
            Method::Graph(trees) => {
                let head = &bases[..bases.len().min(longest_folded)];
                let row =
                    graph::properties(&self.fold_model.fold(head).structure).map(|x| x as f32);
                let votes = trees.sums(crate::simd::level(), &row);
                // Where only the start was folded, a probability of 0 makes the class `other`.
                let total = match head.len() == bases.len() {
                    true => trees.count() as f64,
                    false => f64::INFINITY,
                };
                (votes.into_iter().map(f64::from).collect(), total)
            }
        };
        let likelier = |best: usize, at: usize| if scores[at] > scores[best] { at } else { best };
        let likeliest = |among: usize| (0..among).fold(0, likelier);
        let class = likeliest(self.other().into());
        ClassCall {
            class: class as u16,
            probability: (scores[class] / total) as f32,
            best_class: likeliest(self.main_classes) as u16,
        }
    }
}
