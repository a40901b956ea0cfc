//! A perceptron with one hidden layer of rectified units.

use fearless_simd::dispatch;

use crate::error::Result;
use crate::model_file::{ModelFile, are_within, damaged};

/// Far above any that training gives, and low enough that two layers cannot overflow an `f32`.
const LARGEST_WEIGHT: f32 = 1e9;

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

    /// Each output is summed in the order of the inputs, so every instruction set gives the same bits.
    #[inline(always)]
    fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        /// So many sums stay in registers.
        const AT_A_TIME: usize = 32;
        let (mut sums, width) = (self.biases.clone(), self.biases.len());
        let rows = || inputs.iter().zip(self.weights.chunks_exact(width));
        let (groups, rest) = sums.as_chunks_mut::<AT_A_TIME>();
        for (first, group) in (0..).step_by(AT_A_TIME).zip(groups) {
            let mut sums = *group;
            for (input, row) in rows() {
                for (sum, weight) in sums.iter_mut().zip(&row[first..first + AT_A_TIME]) {
                    *sum += input * weight;
                }
            }
            *group = sums;
        }
        for (input, row) in rows() {
            let weights = &row[width - rest.len()..];
            rest.iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum += input * weight);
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
    /// Reads the arrays `<name>.hidden` and `<name>.output`.
    pub fn load(file: &ModelFile, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        let hidden = Layer::load(file, &format!("{name}.hidden"), inputs)?;
        let output = Layer::load(file, &format!("{name}.output"), hidden.biases.len())?;
        if output.biases.len() != outputs {
            return Err(damaged(format!("{name} has the wrong number of outputs")));
        }
        Ok(Self { hidden, output })
    }

    /// Each class's log-probability, plus a constant; with one output, the log-odds.
    pub fn logits(&self, row: &[f32]) -> Vec<f32> {
        dispatch!(crate::simd::level(), _ => {
            let mut hidden = self.hidden.apply(row);
            hidden.iter_mut().for_each(|sum| *sum = sum.max(0.0));
            match self.output.biases[..] {
                [bias] => vec![hidden.iter().zip(&self.output.weights).fold(bias, |sum, (unit, weight)| sum + unit * weight)],
                _ => self.output.apply(&hidden),
            }
        })
    }
}
