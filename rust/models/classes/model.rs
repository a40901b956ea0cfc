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
/// The classes that no lncRNA catalogue should hold: the shipped model's rRNA, tRNA, snRNA, snoRNA,
/// SRP and RNase P (a `RIBOZYME`), and the plain names that a user's model may give them.
const HOUSEKEEPING: [&[&str]; 4] = [
    &["5S-rRNA", "5.8S-rRNA", "SSU-rRNA5", "rRNA", "tRNA"],
    &["snRNA", "CD-BOX", "HACA-BOX", "snoRNA"],
    &["SRP", "SRP_RNA"],
    &["RIBOZYME", "RNase_P_RNA"],
];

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
    fold_model: FoldModel,
    method: Method,
}

fn is_share(value: &f32) -> bool {
    (0.0..=1.0).contains(value)
}

impl ClassModel {
    /// Whether a record has a class other than `other`.
    pub fn is_named(&self, call: &ClassCall) -> bool {
        call.class < self.other()
    }

    /// Whether a record's class is one that no lncRNA catalogue should hold.
    pub fn is_housekeeping(&self, call: &ClassCall) -> bool {
        let name = self.names[usize::from(call.class)].as_str();
        HOUSEKEEPING.iter().any(|kind| kind.contains(&name))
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
        if !record.is_scorable() {
            return self.unclassified();
        }
        let mut best = self.likeliest_class(&codes(record.letters));
        if both_strands {
            let mut letters = record.letters.to_vec();
            reverse_complement(&mut letters);
            let reverse = self.likeliest_class(&codes(&letters));
            if reverse.probability > best.probability {
                best = reverse;
            }
        }
        if best.probability < self.threshold {
            (best.class, best.probability) = (self.other(), 1.0 - best.probability);
        }
        best
    }

    /// The likeliest named class of one strand, however unlikely.
    fn likeliest_class(&self, bases: &[u8]) -> ClassCall {
        let (scores, total) = match &self.method {
            Method::Stacked(learners, perceptron) => {
                let rna = ClassFeatures::of(bases, &self.fold_model, self.longest_folded);
                let logits = perceptron.logits(&learners.evidence(&rna));
                let top = logits.iter().copied().fold(f32::MIN, f32::max);
                let odds: Vec<f64> = logits.iter().map(|x| f64::from(x - top).exp()).collect();
                let total = odds.iter().sum();
                (odds, total)
            }
            Method::Graph(trees) => {
                let head = &bases[..bases.len().min(self.longest_folded)];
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
