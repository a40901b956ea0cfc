//! The second stage of the stack: a perceptron with one hidden layer of rectified units.

use crate::error::Result;
use crate::model_file::{ModelFile, are_within, damaged};

/// Far above any that training gives, and low enough that two layers cannot overflow an `f32`.
const LARGEST_WEIGHT: f32 = 1e9;
const ARRAYS: [&str; 2] = ["network.hidden", "network.output"];

/// A fully connected layer. A model file has it as one array, with the biases first.
struct Layer {
    biases: Vec<f32>,
    /// By input, then output.
    weights: Vec<f32>,
}

impl Layer {
    fn load(file: &ModelFile, name: &str, inputs: usize) -> Result<Self> {
        let mut biases = file.array::<f32>(name)?;
        let is_whole = !biases.is_empty() && biases.len().is_multiple_of(inputs + 1);
        if !is_whole || !are_within(&biases, LARGEST_WEIGHT) {
            return Err(damaged(format!("array {name} does not fit its inputs")));
        }
        let weights = biases.split_off(biases.len() / (inputs + 1));
        Ok(Self { biases, weights })
    }

    fn apply(&self, inputs: impl Iterator<Item = f32>) -> Vec<f32> {
        let mut sums = self.biases.clone();
        for (input, row) in inputs.zip(self.weights.chunks_exact(sums.len())) {
            sums.iter_mut().zip(row).for_each(|(s, w)| *s += input * w);
        }
        sums
    }
}

/// Checked layers.
pub struct Perceptron {
    hidden: Layer,
    output: Layer,
}

impl Perceptron {
    /// Reads what [`Self::save`] wrote.
    pub fn load(file: &ModelFile, inputs: usize, classes: usize) -> Result<Self> {
        let hidden = Layer::load(file, ARRAYS[0], inputs)?;
        let output = Layer::load(file, ARRAYS[1], hidden.biases.len())?;
        if output.biases.len() != classes {
            return Err(damaged("the network does not fit the classes"));
        }
        Ok(Self { hidden, output })
    }

    /// Adds the hidden and the output layer to a model. Weights have a row for each input.
    pub fn save(weights: [Vec<Vec<f32>>; 2], biases: [Vec<f32>; 2], file: &mut ModelFile) {
        for ((name, weights), biases) in ARRAYS.into_iter().zip(weights).zip(biases) {
            file.insert(name, &[biases, weights.concat()].concat());
        }
    }

    /// Each class's log-probability, plus a constant.
    pub fn logits(&self, row: &[f32]) -> Vec<f32> {
        let hidden = self.hidden.apply(row.iter().copied());
        self.output.apply(hidden.iter().map(|sum| sum.max(0.0)))
    }
}
