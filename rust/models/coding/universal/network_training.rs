//! Fits the [`CodonNetwork`] by AdamW, with gradients derived by hand: scikit-learn has no convolution.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::network::*;
use crate::scoring::logistic;
use crate::simd::total;

const BATCH: usize = 128;
const MOMENTUM: f32 = 0.9;
const SQUARE_MOMENTUM: f32 = 0.995;
/// For each kind of parameter, its rate of learning and its weight decay.
const PARAMETER_GROUPS: [(Range<usize>, f32, f32); 4] = [
    (FILTERS, 0.008, 0.3),
    (EMBEDDINGS, 0.004, 0.1),
    (HIDDEN_WEIGHTS, 0.004, 0.25),
    (CENTRES.start..OUTPUT_WEIGHTS.end, 0.001, 0.0),
];
/// The chance that a whole region or bag is left out, so that the network relies on no single one.
const DROPOUT: f32 = 0.05;

/// An example, and whether it codes.
pub type LabelledExample<'a> = (Example<'a>, bool);

/// A network in training.
pub struct Trainer {
    network: CodonNetwork,
    gradient: Vec<Row>,
    means: Vec<Row>,
    squares: Vec<Row>,
    random: fastrand::Rng,
    steps: i32,
}

impl Trainer {
    /// Random parameters, with the features' means and scales taken from `sample`.
    pub fn new(level: Level, sample: &[[f32; NUMBERS]], seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rows = Box::new([Row::default(); ROWS]);
        for (kind, spread) in [
            (FILTERS, 0.25),
            (EMBEDDINGS, 0.02),
            (HIDDEN_WEIGHTS, 0.08),
            (OUTPUT_WEIGHTS, 0.2),
        ] {
            for row in &mut rows[kind] {
                row.0.fill_with(|| spread * (2.0 * random.f32() - 1.0));
            }
        }
        // The mean of a rectified sum of those random filters.
        rows[CENTRES].fill(Row([0.16; LANES]));
        dispatch!(level, simd => standardise(simd, &mut rows[..], sample));
        let zeros = vec![Row::default(); ROWS];
        Self {
            network: CodonNetwork(rows),
            gradient: zeros.clone(),
            means: zeros.clone(),
            squares: zeros,
            random,
            steps: 0,
        }
    }

    /// Learns from `examples` in their order, at `rate_share` times the full rate.
    pub fn learn(&mut self, level: Level, examples: &[LabelledExample], rate_share: f32) {
        for batch in examples.chunks(BATCH) {
            dispatch!(level, simd => add_gradients(simd, self, batch, DROPOUT));
            self.steps += 1;
            dispatch!(level, simd => step(simd, self, rate_share));
        }
    }

    /// The network as it stands.
    pub fn network(&self) -> &CodonNetwork {
        &self.network
    }
}

#[simd]
fn standardise<S: Simd>(simd: S, rows: &mut [Row], sample: &[[f32; NUMBERS]]) {
    let (zero, count) = (f32x16::splat(simd, 0.0), sample.len().max(1) as f32);
    for (row, (at_mean, at_scale)) in MEANS.zip(SCALES).enumerate() {
        let values = || {
            sample
                .iter()
                .map(|n| signed_root(simd, &n.as_chunks().0[row]))
        };
        let mean = values().fold(zero, |sum, value| sum + value) / count;
        let squares = values().fold(zero, |sum, value| sum + (value - mean) * (value - mean));
        rows[at_mean].0 = mean.to_array();
        rows[at_scale].0 = ((zero + 1.0) / ((squares / count).sqrt() + 1e-4)).to_array();
    }
}

/// Adds the gradient of each example's cross-entropy, by backpropagation.
#[simd]
fn add_gradients<S: Simd>(simd: S, trainer: &mut Trainer, batch: &[LabelledExample], dropout: f32) {
    let (rows, gradient) = (&trainer.network.0, &mut trainer.gradient);
    let (zero, mut windows) = (f32x16::splat(simd, 0.0), Vec::new());
    for &(mut example, is_coding) in batch {
        for part in &mut example.parts {
            if trainer.random.f32() < dropout {
                *part = &[];
            }
        }
        windows.clear();
        let inputs = gather_inputs(simd, rows, &example, |channels| windows.push(*channels));
        let hidden = hidden_layer(simd, rows, &inputs);
        let error = logistic(output(simd, rows, &hidden)) - f32::from(is_coding);

        let mut at_hidden = [zero; HIDDEN];
        for (unit, slope) in at_hidden.iter_mut().enumerate() {
            let through = rows[OUTPUT_WEIGHTS][unit].get(simd) * error;
            *slope = hidden[unit].simd_gt(zero).select(through, zero);
            gradient[OUTPUT_WEIGHTS][unit].add(simd, hidden[unit] * error);
            gradient[BIASES][unit].add(simd, *slope);
        }
        let mut at_inputs = [Row::default(); INPUTS];
        for place in 0..INPUTS * LANES {
            let (row, lane) = (place / LANES, place % LANES);
            let (first, mut back) = (HIDDEN_WEIGHTS.start + place * HIDDEN, zero);
            for (unit, &slope) in at_hidden.iter().enumerate() {
                back += rows[first + unit].get(simd) * slope;
                gradient[first + unit].add(simd, slope * inputs[row].as_slice()[lane]);
            }
            at_inputs[row].0[lane] = total(back);
        }
        let mut remembered = windows.iter();
        for (region, codons) in example.parts[..REGIONS].iter().enumerate() {
            let count = codons.windows(TAPS).len();
            let mut slopes = [zero; CHANNELS];
            for (channel, slope) in slopes.iter_mut().enumerate() {
                *slope = at_inputs[region * CHANNELS + channel].get(simd) * pooling_scale(count);
                gradient[CENTRES][channel].add(simd, *slope * -(count as f32));
            }
            for (window, channels) in codons.windows(TAPS).zip(&mut remembered) {
                let mut active = slopes;
                for (slope, channel) in active.iter_mut().zip(channels) {
                    *slope = channel.simd_gt(zero).select(*slope, zero);
                }
                for (tap, &codon) in window.iter().enumerate() {
                    let rows = &mut gradient[filter(tap, codon)..][..CHANNELS];
                    for (row, slope) in rows.iter_mut().zip(active) {
                        row.add(simd, slope);
                    }
                }
            }
        }
        for (bag, tokens) in example.parts[REGIONS..].iter().enumerate() {
            let slope = at_inputs[REGIONS * CHANNELS + bag].get(simd) * pooling_scale(tokens.len());
            for &token in *tokens {
                gradient[embedding(bag, token)].add(simd, slope);
            }
        }
    }
}

#[simd]
fn step<S: Simd>(simd: S, trainer: &mut Trainer, rate_share: f32) {
    let warm_up = (1.0 - SQUARE_MOMENTUM.powi(trainer.steps)).sqrt();
    for (kind, rate, decay) in PARAMETER_GROUPS {
        let rate = rate * rate_share * warm_up;
        for at in kind {
            let slope = std::mem::take(&mut trainer.gradient[at]).get(simd);
            // The small terms keep unused parameters' moments out of slow subnormal numbers.
            let mean = trainer.means[at].get(simd) * MOMENTUM + slope * (1.0 - MOMENTUM) + 1e-20;
            let square = trainer.squares[at].get(simd) * SQUARE_MOMENTUM
                + slope * slope * (1.0 - SQUARE_MOMENTUM)
                + 1e-12;
            (trainer.means[at].0, trainer.squares[at].0) = (mean.to_array(), square.to_array());
            let parameter = trainer.network.0[at].get(simd);
            let change = (mean / square.sqrt() + parameter * decay) * rate;
            trainer.network.0[at].0 = (parameter - change).to_array();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        const STEP: f32 = 5e-3;
        let (level, mut random) = (crate::simd::level(), fastrand::Rng::with_seed(3));
        let sample = [(); 9].map(|_| [(); NUMBERS].map(|_| random.f32() * 20.0 - 5.0));
        let codons = [28, 40, 5, 7, 50, 0].map(|n| Vec::from_iter((0..n).map(|_| random.u8(..65))));
        let (numbers, parts) = (&sample[0], codons.each_ref().map(Vec::as_slice));
        for is_coding in [false, true] {
            let (example, mut trainer) =
                (Example { numbers, parts }, Trainer::new(level, &sample, 1));
            dispatch!(level, simd => add_gradients(simd, &mut trainer, &[(example, is_coding)], 0.0));
            for group in [
                FILTERS,
                EMBEDDINGS,
                HIDDEN_WEIGHTS,
                CENTRES,
                BIASES,
                OUTPUT_WEIGHTS,
            ] {
                let mut nonzero = 0;
                for (row, lane) in group.flat_map(|row| (0..LANES).map(move |lane| (row, lane))) {
                    let start = trainer.network.0[row].0[lane];
                    let [below, above, here] = [-STEP, STEP, 0.0].map(|change| {
                        trainer.network.0[row].0[lane] = start + change;
                        f64::from(trainer.network.score(level, &example))
                    });
                    // A step across a rectifier's kink has no one slope to compare with.
                    if (above + below - 2.0 * here).abs() < 1e-6 {
                        let loss = |score: f64| score.exp().ln_1p() - score * f64::from(is_coding);
                        let slope = ((loss(above) - loss(below)) / f64::from(2.0 * STEP)) as f32;
                        let derived = trainer.gradient[row].0[lane];
                        assert!(
                            (slope - derived).abs() < 2e-4,
                            "row {row}: {slope} {derived}"
                        );
                        nonzero += usize::from(slope.abs() > 2e-3);
                    }
                }
                assert!(nonzero >= 8);
            }
        }
    }
}
