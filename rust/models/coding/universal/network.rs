//! A small network that reads codons in context, and gives the trees one strong feature.
//!
//! One hidden layer reads three things: a convolution over each region's codons, rectified and
//! pooled; the pooled embeddings of each bag's trinucleotides; and the measured features. Each vector
//! lane sums in a fixed order and no multiply is fused, so every instruction set gives the same bits.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::error::Result;
use crate::model_file::{ModelFile, damaged};
use crate::orf::scan::CODONS;
use crate::simd::total;

/// Runs of codons that the convolution reads.
pub const REGIONS: usize = 3;
/// Stretches of which only the trinucleotide composition counts.
pub const BAGS: usize = 3;
/// The regions, then the bags.
pub const PARTS: usize = REGIONS + BAGS;
/// The measured features that the network reads beside the codons.
pub const NUMBERS: usize = 48;

pub(super) const LANES: usize = 16;
/// Codons in the convolution's window.
pub const TAPS: usize = 8;
/// The numbers of channels, hidden units, features and inputs are counted in rows of [`LANES`].
pub(super) const CHANNELS: usize = 2;
pub(super) const HIDDEN: usize = 4;
pub(super) const NUMBER_ROWS: usize = NUMBERS / LANES;
pub(super) const INPUTS: usize = REGIONS * CHANNELS + BAGS + NUMBER_ROWS;

const fn after(before: Range<usize>, rows: usize) -> Range<usize> {
    before.end..before.end + rows
}
/// Where each kind of parameter lies, in rows.
pub(super) const FILTERS: Range<usize> = 0..TAPS * CODONS * CHANNELS;
pub(super) const EMBEDDINGS: Range<usize> = after(FILTERS, BAGS * CODONS);
pub(super) const HIDDEN_WEIGHTS: Range<usize> = after(EMBEDDINGS, INPUTS * LANES * HIDDEN);
pub(super) const CENTRES: Range<usize> = after(HIDDEN_WEIGHTS, CHANNELS);
pub(super) const BIASES: Range<usize> = after(CENTRES, HIDDEN);
pub(super) const OUTPUT_WEIGHTS: Range<usize> = after(BIASES, HIDDEN);
pub(super) const MEANS: Range<usize> = after(OUTPUT_WEIGHTS, NUMBER_ROWS);
pub(super) const SCALES: Range<usize> = after(MEANS, NUMBER_ROWS);
pub(super) const ROWS: usize = SCALES.end;

/// One vector's worth, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub [f32; LANES]);

impl Row {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, values: f32x16<S>) {
        (self.get(simd) + values).store_slice(&mut self.0);
    }
}

/// All parameters. With a fixed size, the compiler sees that look-ups by a byte are in bounds.
pub(super) type Rows = [Row; ROWS];

/// What the network reads of one strand.
#[derive(Debug, Clone, Copy)]
pub struct Example<'a> {
    /// The measured features.
    pub numbers: &'a [f32; NUMBERS],
    /// Each region's codons, then the codon code at each base of each bag.
    pub parts: [&'a [u8]; PARTS],
}

/// The trained parameters.
#[derive(Debug, Clone)]
pub struct CodonNetwork(pub(super) Box<Rows>);

impl CodonNetwork {
    /// Reads the array `network`.
    pub fn load(file: &ModelFile) -> Result<Self> {
        let values = file.sized::<f32, { ROWS * LANES }>("network")?;
        if !values.iter().all(|value| value.is_finite()) {
            return Err(damaged("the network is broken"));
        }
        let (rows, _) = values.as_chunks();
        Ok(Self(Box::new(std::array::from_fn(|row| Row(rows[row])))))
    }

    /// The array `network`.
    pub fn to_array(&self) -> Vec<f32> {
        self.0.iter().flat_map(|row| row.0).collect()
    }

    /// The log-odds of coding.
    pub fn score(&self, level: Level, example: &Example) -> f32 {
        dispatch!(level, simd => score(simd, &self.0, example))
    }
}

#[simd]
fn score<S: Simd>(simd: S, rows: &Rows, example: &Example) -> f32 {
    let inputs = gather_inputs(simd, rows, example, |_| ());
    output(simd, rows, &hidden_layer(simd, rows, &inputs))
}

/// Makes a sum of `count` terms about as large whatever their number.
#[inline(always)]
pub(super) fn pooling_scale(count: usize) -> f32 {
    1.0 / (count as f32 + 16.0).sqrt()
}

/// About the fourth root, with the sign kept, so that extreme lengths and scores do not dominate.
#[inline(always)]
pub(super) fn signed_root<S: Simd>(simd: S, numbers: &[f32; LANES]) -> f32x16<S> {
    let numbers = f32x16::from_slice(simd, numbers);
    let root = (numbers.abs() + 1.0).sqrt().sqrt() - 1.0;
    root.copysign(numbers)
}

/// The first of the rows of the filter for `codon` at `tap`.
#[inline(always)]
pub(super) fn filter(tap: usize, codon: u8) -> usize {
    (tap * CODONS + usize::from(codon)) * CHANNELS
}

/// The row of a bag's embedding for `codon`.
#[inline(always)]
pub(super) fn embedding(bag: usize, codon: u8) -> usize {
    EMBEDDINGS.start + bag * CODONS + usize::from(codon)
}

/// The hidden layer's inputs. `remember` is shown each window's channels, for training.
#[inline(always)]
pub(super) fn gather_inputs<S: Simd>(
    simd: S,
    rows: &Rows,
    example: &Example,
    mut remember: impl FnMut(&[f32x16<S>; CHANNELS]),
) -> [f32x16<S>; INPUTS] {
    let zero = f32x16::splat(simd, 0.0);
    let mut inputs = [zero; INPUTS];
    for (region, codons) in example.parts[..REGIONS].iter().enumerate() {
        let mut sums = [zero; CHANNELS];
        for window in codons.windows(TAPS) {
            let mut channels = [zero; CHANNELS];
            for (tap, &codon) in window.iter().enumerate() {
                let rows = &rows[filter(tap, codon)..][..CHANNELS];
                for (channel, row) in channels.iter_mut().zip(rows) {
                    *channel = if tap == 0 {
                        row.get(simd)
                    } else {
                        *channel + row.get(simd)
                    };
                }
            }
            remember(&channels);
            for (sum, channel) in sums.iter_mut().zip(channels) {
                *sum += channel.max(zero);
            }
        }
        let count = codons.windows(TAPS).len();
        for (channel, (sum, centre)) in sums.into_iter().zip(&rows[CENTRES]).enumerate() {
            let centred = sum - centre.get(simd) * count as f32;
            inputs[region * CHANNELS + channel] = centred * pooling_scale(count);
        }
    }
    for bag in 0..BAGS {
        let tokens = example.parts[REGIONS + bag];
        let ((fours, rest), mut sums) = (tokens.as_chunks::<4>(), [zero; 4]);
        for four in fours {
            for (sum, &token) in sums.iter_mut().zip(four) {
                *sum += rows[embedding(bag, token)].get(simd);
            }
        }
        for &token in rest {
            sums[0] += rows[embedding(bag, token)].get(simd);
        }
        let sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        inputs[REGIONS * CHANNELS + bag] = sum * pooling_scale(tokens.len());
    }
    for (row, numbers) in example.numbers.as_chunks().0.iter().enumerate() {
        let centred = signed_root(simd, numbers) - rows[MEANS][row].get(simd);
        let standard = centred * rows[SCALES][row].get(simd);
        inputs[INPUTS - NUMBER_ROWS + row] = standard.max(-6.0).min(6.0);
    }
    inputs
}

#[inline(always)]
pub(super) fn hidden_layer<S: Simd>(
    simd: S,
    rows: &Rows,
    inputs: &[f32x16<S>; INPUTS],
) -> [f32x16<S>; HIDDEN] {
    let mut hidden = [f32x16::splat(simd, 0.0); HIDDEN];
    let (of_values, _) = rows[HIDDEN_WEIGHTS].as_chunks::<HIDDEN>();
    for (input, weights) in inputs.iter().zip(of_values.as_chunks::<LANES>().0) {
        for (&value, weights) in input.as_slice().iter().zip(weights) {
            for (unit, weight) in hidden.iter_mut().zip(weights) {
                *unit += weight.get(simd) * value;
            }
        }
    }
    for (unit, bias) in hidden.iter_mut().zip(&rows[BIASES]) {
        *unit = (*unit + bias.get(simd)).max(0.0);
    }
    hidden
}

#[inline(always)]
pub(super) fn output<S: Simd>(simd: S, rows: &Rows, hidden: &[f32x16<S>; HIDDEN]) -> f32 {
    let mut lanes = f32x16::splat(simd, 0.0);
    for (&unit, weight) in hidden.iter().zip(&rows[OUTPUT_WEIGHTS]) {
        lanes += unit * weight.get(simd);
    }
    total(lanes)
}
