//! The first stage: three opinions on each class, which the network then weighs.

use super::description::Description;
use super::linear::{self, Example};
use super::seeds::{MAX_CLASSES, SeedIndex};
use super::traits::TRAITS;
use super::words::{MOTIF_WORDS, SEQUENCE_WORDS};
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};

/// A stored weight counts in steps of one over this.
const STEPS: f32 = 2048.0;

/// An RNA of known class.
pub struct Known<'a> {
    /// The RNA.
    pub rna: &'a Description,
    /// Its class's number.
    pub class: usize,
    /// What an error on it costs the SVM on sequence words, and that on motif words.
    pub costs: [f32; 2],
}

/// Two SVMs and an index of seeds.
pub struct Experts {
    classes: usize,
    sequence: Vec<i16>,
    motifs: Vec<i16>,
    seeds: SeedIndex,
}

impl Experts {
    /// Learns from RNAs in random order.
    pub fn fit(known: &[Known], classes: usize) -> Self {
        let svm = |which: usize, words: usize| {
            let examples = known.iter().map(|known| Example {
                words: [&known.rna.sequence_words, &known.rna.motif_words][which],
                class: known.class,
                cost: known.costs[which],
            });
            let weights = linear::fit(&examples.collect::<Vec<_>>(), words, classes);
            weights.iter().map(|w| (w * STEPS).round() as i16).collect()
        };
        let mut seeds = vec![Vec::new(); classes];
        for known in known {
            seeds[known.class].extend(&known.rna.seeds);
        }
        Self {
            classes,
            sequence: svm(0, SEQUENCE_WORDS),
            motifs: svm(1, MOTIF_WORDS),
            seeds: SeedIndex::build(seeds),
        }
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(file: &ModelFile, classes: usize) -> Result<Self> {
        let (sequence, motifs) = (file.array("svm.sequence")?, file.array("svm.motifs")?);
        let sizes = [SEQUENCE_WORDS, MOTIF_WORDS].map(|words| words * classes);
        if [sequence.len(), motifs.len()] != sizes || classes > MAX_CLASSES {
            return Err(damaged("the weights do not fit the classes"));
        }
        Ok(Self {
            classes,
            sequence,
            motifs,
            seeds: SeedIndex::load(file)?,
        })
    }

    /// Adds the experts to a model.
    pub fn save(&self, file: &mut ModelFile) {
        file.insert("svm.sequence", &self.sequence);
        file.insert("svm.motifs", &self.motifs);
        self.seeds.save(file);
    }

    /// The length of a row of evidence.
    pub fn width(&self) -> usize {
        TRAITS + 4 * self.classes
    }

    /// The RNA's traits, then each SVM's score for each class, then two views of the seed hits.
    pub fn evidence(&self, rna: &Description) -> Vec<f32> {
        let (mut row, mut scores) = (rna.traits.clone(), vec![0.0; self.classes]);
        for (weights, words) in [
            (&self.sequence, &rna.sequence_words),
            (&self.motifs, &rna.motif_words),
        ] {
            linear::score(weights, words, &mut scores);
            row.extend(scores.iter().map(|score| score / STEPS));
        }
        let hits = self.seeds.hits(&rna.seeds);
        let hits = hits[..self.classes].iter().map(|&count| count as f32);
        // Chance hits grow with length in every class alike.
        let usual = hits.clone().map(f32::ln_1p).sum::<f32>() / self.classes as f32;
        let all = hits.clone().sum::<f32>() + 3.0;
        row.extend(hits.clone().map(|count| count.ln_1p() - usual));
        row.extend(hits.map(|count| count / all));
        row
    }
}
