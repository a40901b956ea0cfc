//! RNAcon's first stage: an SVM on k-mer shares, or several under one that weighs their scores.

use std::collections::HashMap;

use super::{Method, Reader};
use crate::error::Result;
use crate::features::kmer_names;
use crate::features::kmers::LONGEST;
use crate::model_file::{ModelFile, damaged};
use crate::orf::Reading;
use crate::scoring::{Svm, logistic};

pub struct Rnacon {
    names: Vec<String>,
    /// The lengths of k-mer that are counted.
    lengths: Vec<u32>,
    /// Each feature's place among the shares of those lengths.
    columns: Vec<usize>,
    /// Each reads the features that follow those of the one before.
    machines: Vec<Svm>,
    /// Reads the machines' scores, if there are several.
    stack: Option<Svm>,
    /// The slope and intercept that make log-odds of a score.
    calibration: [f32; 2],
}

impl Rnacon {
    pub fn load(file: &ModelFile) -> Result<Self> {
        let names: Vec<String> = file.setting("features")?;
        let is_used = |k: &u32| names.iter().any(|name| name.len() == *k as usize);
        let lengths: Vec<u32> = (1..=LONGEST).filter(is_used).collect();
        let counted = lengths.iter().flat_map(|&k| kmer_names(k));
        let places: HashMap<String, usize> = counted.zip(0..).collect();
        let columns = names.iter().map(|name| places.get(name).copied());
        let columns: Vec<usize> = columns
            .collect::<Option<_>>()
            .ok_or_else(|| damaged("it names an unknown feature"))?;
        let machines: Vec<String> = file.setting("machines")?;
        let machines = machines.iter().map(|name| Svm::load(file, name));
        let machines: Vec<Svm> = machines.collect::<Result<_>>()?;
        let stack = (machines.len() != 1).then(|| Svm::load(file, "stack"));
        let stack = stack.transpose()?;
        let calibration = *file.sized::<f32, 2>("calibration")?;
        if machines.iter().map(Svm::width).sum::<usize>() != columns.len()
            || stack.as_ref().map_or(1, Svm::width) != machines.len()
            || !calibration.iter().all(|number| number.is_finite())
        {
            return Err(damaged("its SVMs do not fit its features"));
        }
        Ok(Self {
            names,
            lengths,
            columns,
            machines,
            stack,
            calibration,
        })
    }
}

impl Method for Rnacon {
    fn features(&self) -> Vec<String> {
        self.names.clone()
    }

    fn describe(&self, reader: &mut Reader, reading: Reading, row: &mut Vec<f32>) {
        let (composition, mut shares) = (&mut reader.kmers, Vec::new());
        composition.load(reader.level, reading, true);
        for &k in &self.lengths {
            composition.append(reader.level, k, &mut shares);
        }
        row.extend(self.columns.iter().map(|&column| shares[column]));
    }

    fn probabilities(&self, reader: &mut Reader, _: &[Reading], rows: &[f32]) -> Vec<f32> {
        let (rows, count) = (rows.chunks(self.columns.len()), self.machines.len());
        let (mut scores, mut first) = (vec![0.0; rows.len() * count], 0);
        for (place, machine) in self.machines.iter().enumerate() {
            let own = machine.scores(reader.level, rows.clone().map(|row| &row[first..]));
            for (scores, score) in scores.chunks_mut(count).zip(own) {
                scores[place] = score;
            }
            first += machine.width();
        }
        if let Some(stack) = &self.stack {
            scores = stack.scores(reader.level, scores.chunks(count));
        }
        let [slope, intercept] = self.calibration;
        let probability = |score: f32| logistic(slope * score + intercept);
        scores.into_iter().map(probability).collect()
    }
}
