//! The first stage of the stack: two SVMs and an index of seeds each score every class.

use super::descriptors::DESCRIPTORS;
use super::features::ClassFeatures;
use super::linear;
use super::seeds::{MAX_CLASSES, SeedIndex};
use super::words::{MOTIF_WORDS, SEQUENCE_WORDS, sequence_words};
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};

/// An RNA of known class.
pub struct LabelledRna<'a> {
    /// The RNA.
    pub rna: &'a ClassFeatures,
    /// Its class's number.
    pub class: usize,
    /// Its C, the cost of an error, in the SVM on sequence words.
    pub sequence_cost: f32,
    /// Its C in the SVM on motif words.
    pub motif_cost: f32,
}

/// Two SVMs and an index of seeds.
pub struct BaseLearners {
    classes: usize,
    sequence: Vec<i16>,
    motifs: Vec<i16>,
    seeds: SeedIndex,
}

impl BaseLearners {
    /// Learns from RNAs in random order.
    pub fn fit(labelled: &[LabelledRna], classes: usize) -> Self {
        let all = || labelled.iter();
        let sequence = all().map(|one| (&one.rna.sequence_words[..], one.class, one.sequence_cost));
        let motifs = all().map(|one| (&one.rna.motif_words[..], one.class, one.motif_cost));
        let mut seeds = vec![Vec::new(); classes];
        for one in labelled {
            seeds[one.class].extend(&one.rna.seeds);
        }
        Self {
            classes,
            sequence: linear::fit(sequence, SEQUENCE_WORDS, classes),
            motifs: linear::fit(motifs, MOTIF_WORDS, classes),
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

    /// Adds the learners to a model.
    pub fn save(&self, file: &mut ModelFile) {
        file.insert("svm.sequence", &self.sequence);
        file.insert("svm.motifs", &self.motifs);
        self.seeds.save(file);
    }

    /// Each class's score by the cheapest learner, the SVM on sequence words.
    pub fn sequence_scores(&self, bases: &[u8]) -> Vec<f32> {
        linear::scores(&self.sequence, &sequence_words(bases), self.classes)
    }

    /// The length of a row of evidence.
    pub fn width(&self) -> usize {
        DESCRIPTORS + 4 * self.classes
    }

    /// The perceptron's inputs: the RNA's descriptors, and for every class each SVM's score, the
    /// centred logarithm of its seed hits, and its share of all hits.
    pub fn evidence(&self, rna: &ClassFeatures) -> Vec<f32> {
        let (mut row, classes) = (rna.descriptors.clone(), self.classes);
        row.extend(linear::scores(&self.sequence, &rna.sequence_words, classes));
        row.extend(linear::scores(&self.motifs, &rna.motif_words, classes));
        let hits = self.seeds.hits(&rna.seeds);
        let hits = hits[..classes].iter().map(|&count| count as f32);
        // Chance hits grow with length in every class alike.
        let usual = hits.clone().map(f32::ln_1p).sum::<f32>() / classes as f32;
        let all = hits.clone().sum::<f32>() + 3.0;
        row.extend(hits.clone().map(|count| count.ln_1p() - usual));
        row.extend(hits.map(|count| count / all));
        row
    }
}
