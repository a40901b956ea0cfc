//! The second stage: a network with one hidden layer of rectified units.

use crate::error::Result;
use crate::model_file::{ModelFile, are_within, damaged};

/// Far above any that training gives, and low enough that two layers cannot overflow an `f32`.
const LARGEST_WEIGHT: f32 = 1e9;

/// Weights by input, then output, after a row of biases.
struct Layer {
    values: Vec<f32>,
    outputs: usize,
}

impl Layer {
    fn load(file: &ModelFile, name: &str, inputs: usize) -> Result<Self> {
        let values = file.array::<f32>(name)?;
        let outputs = values.len() / (inputs + 1);
        let is_whole = outputs > 0 && values.len() == outputs * (inputs + 1);
        if !is_whole || !are_within(&values, LARGEST_WEIGHT) {
            return Err(damaged(format!("array {name} does not fit its inputs")));
        }
        Ok(Self { values, outputs })
    }

    fn apply(&self, inputs: impl Iterator<Item = f32>) -> Vec<f32> {
        let (biases, weights) = self.values.split_at(self.outputs);
        let mut sums = biases.to_vec();
        for (input, row) in inputs.zip(weights.chunks_exact(self.outputs)) {
            sums.iter_mut().zip(row).for_each(|(s, w)| *s += input * w);
        }
        sums
    }
}

/// Checked layers.
pub struct Network([Layer; 2]);

impl Network {
    /// Reads the arrays `network.hidden` and `network.output`.
    pub fn load(file: &ModelFile, inputs: usize, classes: usize) -> Result<Self> {
        let hidden = Layer::load(file, "network.hidden", inputs)?;
        let output = Layer::load(file, "network.output", hidden.outputs)?;
        if output.outputs != classes {
            return Err(damaged("the network does not fit the classes"));
        }
        Ok(Self([hidden, output]))
    }

    /// Each class's log-probability, plus a constant.
    pub fn logits(&self, row: &[f32]) -> Vec<f32> {
        let hidden = self.0[0].apply(row.iter().copied());
        self.0[1].apply(hidden.iter().map(|sum| sum.max(0.0)))
    }
}
