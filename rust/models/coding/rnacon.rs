//! RNAcon's first stage: an SVM on k-mer shares, or several under one that weighs their scores.

use super::{Judgement, Method, Observer, Selection};
use crate::error::Result;
use crate::features::kmer_names;
use crate::features::kmers::{KmerCounter, LONGEST};
use crate::model_file::{ModelFile, damaged};
use crate::orf::OrfSearch;
use crate::scoring::{Svm, logistic};
use crate::sequence::Strand;

struct Rnacon {
    /// The lengths of k-mer that are counted.
    lengths: Vec<u32>,
    selection: Selection,
    /// Each reads the features that follow those of the one before.
    machines: Vec<Svm>,
    /// Reads the machines' scores, if there are several.
    stack: Option<Svm>,
    /// The slope and intercept that make log-odds of a score.
    calibration: [f32; 2],
}

pub(super) fn load(file: &ModelFile) -> Result<Box<dyn Method>> {
    let names: Vec<String> = file.setting("features")?;
    let is_used = |k: &u32| names.iter().any(|name| name.len() == *k as usize);
    let lengths: Vec<u32> = (1..=LONGEST).filter(is_used).collect();
    let counted: Vec<String> = lengths.iter().flat_map(|&k| kmer_names(k)).collect();
    let selection = Selection::new(&names, &counted)?;
    let machines: Vec<String> = file.setting("machines")?;
    let machines = machines.iter().map(|name| Svm::load(file, name));
    let machines: Vec<Svm> = machines.collect::<Result<_>>()?;
    let stack = (machines.len() != 1).then(|| Svm::load(file, "stack"));
    let stack = stack.transpose()?;
    let calibration = *file.sized::<f32, 2>("calibration")?;
    if machines.iter().map(Svm::width).sum::<usize>() != selection.len()
        || stack.as_ref().map_or(1, Svm::width) != machines.len()
        || !calibration.iter().all(|number| number.is_finite())
    {
        return Err(damaged("its SVMs do not fit its features"));
    }
    Ok(Box::new(Rnacon {
        lengths,
        selection,
        machines,
        stack,
        calibration,
    }))
}

impl Rnacon {
    fn judge(&self, search: &OrfSearch, rows: &[f32]) -> Vec<f32> {
        let (rows, count) = (rows.chunks_exact(self.selection.len()), self.machines.len());
        let (mut scores, mut first) = (vec![0.0; rows.len() * count], 0);
        for (place, machine) in self.machines.iter().enumerate() {
            let own = machine.scores(search.level, rows.clone().map(|row| &row[first..]));
            for (scores, score) in scores.chunks_mut(count).zip(own) {
                scores[place] = score;
            }
            first += machine.width();
        }
        if let Some(stack) = &self.stack {
            scores = stack.scores(search.level, scores.chunks_exact(count));
        }
        let [slope, intercept] = self.calibration;
        let probability = |score: f32| logistic(slope * score + intercept);
        scores.into_iter().map(probability).collect()
    }
}

impl Method for Rnacon {
    fn judge(
        &self,
        search: &mut OrfSearch,
        strands: &[Strand],
        observe: Observer,
    ) -> Vec<Judgement> {
        for &strand in strands {
            search.run(strand);
            observe(strand, search);
        }
        let rows = self.features(search, strands);
        self.judge(search, &rows)
            .into_iter()
            .map(Judgement::from)
            .collect()
    }

    fn features(&self, search: &mut OrfSearch, strands: &[Strand]) -> Vec<f32> {
        let (mut counter, mut shares, mut rows) = (KmerCounter::default(), Vec::new(), Vec::new());
        for &strand in strands {
            counter.load(search.level, strand, true);
            shares.clear();
            for &k in &self.lengths {
                counter.append(search.level, k, &mut shares);
            }
            rows.extend(self.selection.of(&shares));
        }
        rows
    }

    fn what_if(&self, search: &mut OrfSearch, _: Strand, rows: &[f32]) -> Vec<f32> {
        self.judge(search, rows)
    }
}
