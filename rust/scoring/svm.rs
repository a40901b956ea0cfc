//! A support vector machine with the radial kernel.
//!
//! Each lane of a vector is one record, and no multiply is fused with its add, so a score is the
//! same in any batch and with any instruction set.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use crate::error::Result;
use crate::model_file::{ModelFile, damaged};

const LANES: usize = 16;
/// Support vectors taken at a time. Their sums are independent, so the processor overlaps them.
const GROUP: usize = 6;

/// Scores `bias + Σ weight · exp(−gamma · |row − vector|²)`.
#[derive(Debug)]
pub struct Svm {
    width: usize,
    /// Gamma times log2(e), since powers of 2 are cheaper to compute than powers of e.
    base2_gamma: f32,
    bias: f32,
    groups: Vec<Group>,
}

/// Support vectors, stored so that `−base2_gamma · |row − vector|²` is
/// `slopes · row + offset − base2_gamma · |row|²`.
#[derive(Debug)]
struct Group {
    slopes: Vec<[f32; GROUP]>,
    offsets: [f32; GROUP],
    weights: [f32; GROUP],
}

impl Svm {
    /// Reads the arrays `NAME.vectors`, `NAME.weights`, `NAME.gamma` and `NAME.bias`.
    pub fn load(file: &ModelFile, name: &str) -> Result<Self> {
        let vectors: Vec<f32> = file.array(&format!("{name}.vectors"))?;
        let weights: Vec<f32> = file.array(&format!("{name}.weights"))?;
        let [gamma] = *file.sized::<f32, 1>(&format!("{name}.gamma"))?;
        let [bias] = *file.sized::<f32, 1>(&format!("{name}.bias"))?;
        let width = vectors.len() / weights.len().max(1);
        let mut numbers = vectors.iter().chain(&weights).chain([&gamma, &bias]);
        let is_whole = width > 0 && vectors.len() == width * weights.len();
        if !is_whole || gamma <= 0.0 || !numbers.all(|number| number.is_finite()) {
            return Err(damaged(format!("the SVM {name} makes no sense")));
        }
        let base2_gamma = gamma * LOG2_E;
        let groups = vectors.chunks(GROUP * width).zip(weights.chunks(GROUP));
        Ok(Self {
            width,
            base2_gamma,
            bias,
            groups: groups.map(|(v, w)| Group::new(v, w, base2_gamma)).collect(),
        })
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The score of each row, of which the first [`Self::width`] values count.
    pub fn scores<'a>(&self, level: Level, rows: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
        let rows: Vec<&[f32]> = rows.collect();
        let mut scores = Vec::with_capacity(rows.len());
        let mut columns = vec![[0.0; LANES]; self.width];
        for block in rows.chunks(LANES) {
            for (lane, row) in block.iter().enumerate() {
                for (column, &value) in columns.iter_mut().zip(*row) {
                    column[lane] = value;
                }
            }
            let sums = dispatch!(level, simd => score_block(simd, self, &columns));
            scores.extend(&sums[..block.len()]);
        }
        scores
    }
}

impl Group {
    /// The last group may be short of vectors, and is filled up with weights of 0.
    fn new(vectors: &[f32], weights: &[f32], base2_gamma: f32) -> Self {
        let width = vectors.len() / weights.len();
        let mut group = Self {
            slopes: vec![[0.0; GROUP]; width],
            offsets: [0.0; GROUP],
            weights: [0.0; GROUP],
        };
        group.weights[..weights.len()].copy_from_slice(weights);
        for (place, vector) in vectors.chunks(width).enumerate() {
            for (slopes, value) in group.slopes.iter_mut().zip(vector) {
                slopes[place] = 2.0 * base2_gamma * value;
                group.offsets[place] -= base2_gamma * value * value;
            }
        }
        group
    }
}

#[simd]
fn score_block<S: Simd>(simd: S, svm: &Svm, columns: &[[f32; LANES]]) -> [f32; LANES] {
    let zero = f32x16::splat(simd, 0.0);
    let mut own_terms = zero;
    for column in columns {
        let values = f32x16::from_slice(simd, column);
        own_terms -= values * values * svm.base2_gamma;
    }
    let mut total = zero + svm.bias;
    for group in &svm.groups {
        let mut exponents = [own_terms; GROUP];
        for (column, slopes) in columns.iter().zip(&group.slopes) {
            let values = f32x16::from_slice(simd, column);
            for (exponent, &slope) in exponents.iter_mut().zip(slopes) {
                *exponent += values * slope;
            }
        }
        let mut sum = zero;
        for (place, &exponent) in exponents.iter().enumerate() {
            sum += power_of_two(simd, exponent + group.offsets[place]) * group.weights[place];
        }
        total += sum;
    }
    total.into()
}

/// 2 to each power of at most 0, within 3 parts in 10 million.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, exponents: f32x16<S>) -> f32x16<S> {
    // Adding this rounds to a whole number, and leaves its biased exponent in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32 + 127.0;
    // Smaller powers change no sum, and would make slow subnormal products.
    const LEAST: f32 = -60.0;
    const SERIES: [f32; 7] = {
        let (mut terms, mut order) = ([1.0; 7], 1);
        while order < terms.len() {
            terms[order] = terms[order - 1] * LN_2 / order as f32;
            order += 1;
        }
        terms
    };
    let exponents = exponents.max(LEAST).min(0.0);
    let rounded = exponents + ROUNDER;
    let fraction = exponents - (rounded - ROUNDER);
    let mut power = f32x16::splat(simd, SERIES[6]);
    for &term in SERIES[..6].iter().rev() {
        power = power * fraction + term;
    }
    power * (rounded.bitcast::<u32x16<S>>() << 23).bitcast::<f32x16<S>>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(vectors: &[f32], weights: &[f32], gamma: f32) -> ModelFile {
        let mut file = ModelFile::default();
        file.insert("svm.vectors", vectors);
        file.insert("svm.weights", weights);
        file.insert("svm.gamma", &[gamma]);
        file.insert("svm.bias", &[0.25f32]);
        file
    }

    #[test]
    fn scores_follow_the_formula_whatever_the_level_or_batch() {
        let mut random = fastrand::Rng::with_seed(2);
        for (width, count, gamma) in [(1, 1, 90.0), (5, 13, 2.0), (64, 200, 0.1)] {
            let mut draw = |n| -> Vec<f32> { (0..n).map(|_| random.f32() - 0.5).collect() };
            let (vectors, weights, rows) = (draw(width * count), draw(count), draw(width * 37));
            let svm = Svm::load(&file(&vectors, &weights, gamma), "svm").unwrap();
            let scores = svm.scores(crate::simd::level(), rows.chunks(width));
            for (row, &score) in rows.chunks(width).zip(&scores) {
                let term = |(vector, weight): (&[f32], &f32)| {
                    let gap: f32 = row.iter().zip(vector).map(|(a, b)| (a - b).powi(2)).sum();
                    weight * (-gamma * gap).exp()
                };
                let expected = 0.25 + vectors.chunks(width).zip(&weights).map(term).sum::<f32>();
                assert!((score - expected).abs() < 1e-5, "{score} {expected}");
                for (_, level) in crate::simd::available() {
                    assert_eq!(svm.scores(level, [row].into_iter()), [score]);
                }
            }
        }
    }

    #[test]
    fn senseless_arrays_are_refused() {
        let (three, two) = ([1.0; 3], [1.0; 2]);
        for broken in [
            file(&three, &two, 1.0),
            file(&three, &[], 1.0),
            file(&two, &two, -1.0),
            file(&two, &[1.0, f32::NAN], 1.0),
        ] {
            assert!(Svm::load(&broken, "svm").is_err());
        }
    }
}
