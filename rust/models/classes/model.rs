//! A model that names classes, by either method.

use std::sync::Arc;

use super::description::{Description, FEATURES};
use super::experts::Experts;
use super::network::Network;
use crate::error::{Error, Result};
use crate::model_file::{ModelFile, are_within, damaged};
use crate::scoring::Trees;
use crate::sequence::Record;
use crate::sequence::reverse_complement;
use crate::structure::fold::Folder;
use crate::structure::graph::MAX_GRAPH;
use crate::structure::{codes, graph};

/// The class of what fits no other.
const OTHER: &str = "other";
/// What stands for the class of a record that was not judged.
const NO_CLASS: &str = ".";

enum Method {
    /// Sequence and structure together.
    Stacked(Experts, Network),
    /// RNAcon's forest on graph properties.
    Graph(Trees),
}

/// The verdict on a record. Classes are places in [`Classifier::names`].
#[derive(Debug, Clone, Copy)]
pub struct ClassCall {
    /// The likeliest named class if it is likely enough, or else `other`.
    pub class: u16,
    /// That of `class`. For `other`, one less that of the likeliest named class.
    pub probability: f32,
    /// The likeliest of the model's main classes.
    pub best_class: u16,
}

/// A checked model.
pub struct Classifier {
    /// The main classes, any further named ones, `other`, and the mark of no class.
    pub names: Arc<[String]>,
    main_classes: usize,
    threshold: f32,
    longest_folded: usize,
    folder: Folder,
    method: Method,
}

fn is_share(value: &f32) -> bool {
    (0.0..=1.0).contains(value)
}

impl Classifier {
    /// Whether a record has a class other than `other`.
    pub fn is_named(&self, call: &ClassCall) -> bool {
        call.class < self.other()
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
            let experts = Experts::load(file, named + 1)?;
            let network = Network::load(file, experts.width(), named + 1)?;
            (Method::Stacked(experts, network), features == [FEATURES])
        } else {
            let trees = Trees::load(file, "forest", graph::NAMES.len())?;
            let (votes, base) = (file.array("forest.values")?, file.array("forest.base")?);
            if !votes.iter().all(is_share) || !are_within(&base, 0.0) {
                return Err(damaged("its trees' votes are not shares"));
            }
            let is_sound = features == graph::NAMES && trees.outputs() == named;
            (Method::Graph(trees), is_sound)
        };
        if !is_sound || !(1..=named).contains(&main_classes) {
            return Err(damaged(
                "its features or classes are not those of its method",
            ));
        }
        names.extend([OTHER, NO_CLASS].map(String::from));
        let would_break_a_table = |name: &String| name.contains(char::is_control);
        if u16::try_from(names.len()).is_err() || names.iter().any(would_break_a_table) {
            return Err(damaged("its classes are too many, or badly named"));
        }
        let (threshold, longest_folded) =
            (file.setting("threshold")?, file.setting("longest_folded")?);
        if !is_share(&threshold) || longest_folded > MAX_GRAPH {
            return Err(damaged("a setting is out of range"));
        }
        Ok(Self {
            names: names.into(),
            main_classes,
            threshold,
            longest_folded,
            folder: Folder::from_file(file)?,
            method,
        })
    }

    /// The place of `other` among the names: every class before it is a named one.
    pub fn other(&self) -> u16 {
        self.names.len() as u16 - 2
    }

    /// The verdict on a record that is not judged.
    pub fn unjudged(&self) -> ClassCall {
        ClassCall {
            class: self.other() + 1,
            probability: f32::NAN,
            best_class: self.other() + 1,
        }
    }

    /// Names a record as given or, with `both_strands`, by the strand that fits a class better.
    pub fn name(&self, record: Record, both_strands: bool) -> ClassCall {
        if !record.is_scorable() {
            return self.unjudged();
        }
        let mut best = self.judge(&codes(record.letters));
        if both_strands {
            let mut letters = record.letters.to_vec();
            reverse_complement(&mut letters);
            let reverse = self.judge(&codes(&letters));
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
    fn judge(&self, bases: &[u8]) -> ClassCall {
        let (scores, total) = match &self.method {
            Method::Stacked(experts, network) => {
                let rna = Description::of(bases, &self.folder, self.longest_folded);
                let logits = network.logits(&experts.evidence(&rna));
                let top = logits.iter().copied().fold(f32::MIN, f32::max);
                let odds: Vec<f64> = logits.iter().map(|x| f64::from(x - top).exp()).collect();
                let total = odds.iter().sum();
                (odds, total)
            }
            Method::Graph(trees) => {
                let head = &bases[..bases.len().min(self.longest_folded)];
                let row = graph::properties(&self.folder.fold(head).structure).map(|x| x as f32);
                let votes = trees.sums(crate::simd::level(), &row);
                // The head of a longer RNA gives a best class, but earns no name.
                let total = match head.len() == bases.len() {
                    true => trees.count() as f64,
                    false => f64::INFINITY,
                };
                (votes.into_iter().map(f64::from).collect(), total)
            }
        };
        let likeliest = |among: usize| {
            (0..among).fold(
                0,
                |best, at| if scores[at] > scores[best] { at } else { best },
            )
        };
        let class = likeliest(self.other().into());
        ClassCall {
            class: class as u16,
            probability: (scores[class] / total) as f32,
            best_class: likeliest(self.main_classes) as u16,
        }
    }
}
