//! A table over a sequence's intervals, stored by span so that vectors run along the sequence.

use std::ops::Range;

use fearless_simd::prelude::*;

/// The most intervals that one step of a kernel covers, on any instruction set.
pub const LANES: usize = 16;
/// The rows that one step covers. Each value loaded serves all of them, as loads limit the speed.
pub const SPANS: usize = 4;
/// The zeros between rows. A kernel may read past a row's end by the largest loop and one step.
pub const MARGIN: usize = 56;

/// Where each row starts. Row `span` holds the intervals `i..=i + span`.
#[derive(Default)]
pub struct Rows(Vec<usize>);

impl Rows {
    /// Lays out the rows for a sequence, and returns a table's size.
    pub fn reset(&mut self, length: usize) -> usize {
        self.0.clear();
        let mut size = MARGIN;
        for span in 0..length + SPANS {
            self.0.push(size);
            size += length.saturating_sub(span).next_multiple_of(8) + MARGIN;
        }
        size
    }

    /// The place of the interval `0..=span`.
    #[inline(always)]
    pub fn start(&self, span: usize) -> usize {
        self.0[span]
    }

    /// The starts of [`SPANS`] rows, from `span` upwards.
    #[inline(always)]
    pub fn starts(&self, span: usize) -> [usize; SPANS] {
        let starts = &self.0[span..][..SPANS];
        std::array::from_fn(|k| starts[k])
    }
}

/// Some rows, a few at a time. The tables outgrow the cache, and the processor fetches ahead only
/// along a few rows, not down all of them.
#[inline(always)]
pub fn bands(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    const BAND: usize = 16;
    rows.clone()
        .step_by(BAND)
        .map(move |start| start..rows.end.min(start + BAND))
}

/// A value for each of [`Self::WIDTH`] intervals. Lanes never mix and products are never fused, so
/// every instruction set rounds alike.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>([S::f64s; 2]);

impl<S: Simd> Lanes<S> {
    /// Two registers' worth. With more, the sums of [`SPANS`] rows would not fit in AVX2's 16.
    pub const WIDTH: usize = 2 * S::f64s::LEN;

    /// Zeros.
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([S::f64s::splat(simd, 0.0); 2])
    }

    /// The values of a table from `at`.
    #[inline(always)]
    pub fn load(simd: S, table: &[f64], at: usize) -> Self {
        let (low, high) = table[at..at + Self::WIDTH].split_at(S::f64s::LEN);
        Self([
            S::f64s::from_slice(simd, low),
            S::f64s::from_slice(simd, high),
        ])
    }

    /// Adds `a * b`, lane by lane.
    #[inline(always)]
    pub fn add_product(&mut self, a: Self, b: Self) {
        self.0 = [self.0[0] + a.0[0] * b.0[0], self.0[1] + a.0[1] * b.0[1]];
    }

    /// Writes the values to the start of `target`.
    #[inline(always)]
    pub fn store(self, target: &mut [f64]) {
        let (low, high) = target[..Self::WIDTH].split_at_mut(S::f64s::LEN);
        self.0[0].store_slice(low);
        self.0[1].store_slice(high);
    }
}

/// Adds `weights[at][k] * values[at + lane]` to `sums[k]`, for every `at`.
#[inline(always)]
pub fn add_sliding<'a, S: Simd>(
    simd: S,
    sums: &mut [Lanes<S>; SPANS],
    weights: impl Iterator<Item = &'a [f64; SPANS]>,
    values: &[f64],
) {
    for (weights, window) in weights.zip(values.windows(Lanes::<S>::WIDTH)) {
        let window = Lanes::load(simd, window, 0);
        for (sum, &weight) in sums.iter_mut().zip(weights) {
            sum.add_product(window, Lanes([S::f64s::splat(simd, weight); 2]));
        }
    }
}
