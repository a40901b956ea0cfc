//! One-against-the-rest linear SVMs on sets of words, fitted for all classes at once.
//!
//! scikit-learn's `LinearSVC` fits a class at a time: on 3,000 RNAs of 19 classes it needed 0.7
//! CPU-seconds for one SVM, where this needs under 0.3 for both.

use fearless_simd::{dispatch, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;

const EPOCHS: usize = 8;
/// Weights are multiplied by this and stored as 16-bit integers.
const WEIGHT_SCALE: f32 = 2048.0;

/// So many classes are summed at once.
const LANES: usize = 32;

/// Each class's score, from weights that [`fit`] gave.
pub fn scores(weights: &[i16], words: &[u16], classes: usize) -> Vec<f32> {
    let scale = (words.len() as f32).sqrt().recip();
    let mut scores = Vec::with_capacity(classes + LANES);
    for first in (0..classes).step_by(LANES) {
        let sums =
            dispatch!(crate::simd::level(), simd => sums(simd, &weights[first..], words, classes));
        scores.extend(sums.map(|sum| sum as f32 * scale / WEIGHT_SCALE));
    }
    scores.truncate(classes);
    scores
}

#[simd]
fn sums<S: Simd>(simd: S, weights: &[i16], words: &[u16], classes: usize) -> [i32; LANES] {
    // Each 32-bit lane holds two weights.
    let (mut even, mut odd) = (i32x16::splat(simd, 0), i32x16::splat(simd, 0));
    let mut padded = [0; LANES];
    for &word in words {
        // What is read past a row's end falls in lanes that are dropped.
        let row = &weights[usize::from(word) * classes..];
        let row: &[i16; LANES] = row.first_chunk().unwrap_or_else(|| {
            padded[..row.len()].copy_from_slice(row);
            &padded
        });
        let pairs: i32x16<S> = i16x32::from_slice(simd, row).bitcast();
        (even, odd) = (even + (pairs << 16 >> 16), odd + (pairs >> 16));
    }
    std::array::from_fn(|lane| [even, odd][lane % 2][lane / 2])
}

/// The sum of each class's weights for the words, scaled as if the set had unit norm.
fn normalised_sums(weights: &[f32], words: &[u16], scores: &mut [f32]) {
    let classes = scores.len();
    scores.fill(0.0);
    for &word in words {
        let row = &weights[usize::from(word) * classes..][..classes];
        for (score, &weight) in scores.iter_mut().zip(row) {
            *score += weight;
        }
    }
    let scale = (words.len() as f32).sqrt().recip();
    scores.iter_mut().for_each(|score| *score *= scale);
}

/// Weights by word, then class, by dual coordinate descent on the squared hinge loss, as in
/// LIBLINEAR. An example is an RNA's words, its class and its cost C. Their order must be random.
pub fn fit<'a>(
    examples: impl ExactSizeIterator<Item = (&'a [u16], usize, f32)> + Clone,
    width: usize,
    classes: usize,
) -> Vec<i16> {
    let mut weights = vec![0.0f32; width * classes];
    let (mut duals, mut steps) = (vec![0.0f32; examples.len() * classes], vec![0.0; classes]);
    for _ in 0..EPOCHS {
        for ((words, own_class, cost), duals) in
            examples.clone().zip(duals.chunks_exact_mut(classes))
        {
            normalised_sums(&weights, words, &mut steps);
            let (slack, norm) = (0.5 / cost, (words.len() as f32).sqrt());
            for (class, (step, dual)) in steps.iter_mut().zip(duals).enumerate() {
                let sign = if class == own_class { 1.0 } else { -1.0 };
                let gradient = sign * *step - 1.0 + slack * *dual;
                let moved = (*dual - gradient / (1.0 + slack)).max(0.0);
                (*step, *dual) = ((moved - *dual) * sign / norm, moved);
            }
            for (class, step) in steps.iter().enumerate().filter(|(_, step)| **step != 0.0) {
                for &word in words {
                    weights[usize::from(word) * classes + class] += step;
                }
            }
        }
    }
    let stored = |weight: f32| (weight * WEIGHT_SCALE).round() as i16;
    weights.into_iter().map(stored).collect()
}
