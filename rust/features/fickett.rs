//! The TESTCODE statistic of Fickett (1982), Nucleic Acids Research 10:5303.

use super::counts::Counts;

/// The lower bounds of the position parameter's intervals, after the first.
const POSITION_BOUNDS: [f64; 9] = [1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9];
/// The same for a base's share.
const CONTENT_BOUNDS: [f64; 9] = [0.17, 0.19, 0.21, 0.23, 0.25, 0.27, 0.29, 0.31, 0.33];
/// For A, C, G and T: the weight, and each interval's probability of coding, in percent.
const POSITION: [(u32, [u32; 10]); 4] = [
    (26, [22, 20, 34, 45, 68, 58, 93, 84, 68, 94]),
    (18, [23, 30, 33, 51, 48, 66, 81, 70, 70, 80]),
    (31, [8, 8, 16, 27, 48, 53, 64, 74, 88, 90]),
    (33, [9, 9, 20, 54, 44, 69, 68, 91, 97, 97]),
];
const CONTENT: [(u32, [u32; 10]); 4] = [
    (11, [21, 81, 65, 67, 49, 62, 55, 44, 49, 28]),
    (12, [31, 39, 44, 43, 59, 59, 64, 51, 64, 82]),
    (15, [29, 33, 41, 41, 73, 64, 64, 47, 54, 40]),
    (14, [58, 51, 69, 56, 75, 55, 40, 39, 24, 28]),
];

/// Whose intervals to use for a base's share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Intervals {
    /// Fickett's ten.
    Published,
    /// CPAT has nine: a share under 0.19 gets the value of the interval above its own.
    Cpat,
}

/// The score of a sequence of `length` letters, ambiguous ones included.
pub fn fickett(counts: &Counts, length: usize, intervals: Intervals) -> f32 {
    let interval = |bounds: &[f64], value: f64| bounds.partition_point(|&bound| bound <= value);
    let score = |base: usize| {
        let [a, b, c] = counts.by_phase[base].map(f64::from);
        let position = interval(&POSITION_BOUNDS, a.max(b).max(c) / (a.min(b).min(c) + 1.0));
        let content = match interval(&CONTENT_BOUNDS, (a + b + c) / length.max(1) as f64) {
            low @ ..2 if intervals == Intervals::Cpat => low + 1,
            content => content,
        };
        POSITION[base].0 * POSITION[base].1[position] + CONTENT[base].0 * CONTENT[base].1[content]
    };
    (0..4).map(score).sum::<u32>() as f32 / 1e4
}
