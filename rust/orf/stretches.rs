//! The best-scoring stretches of a strand, on a coarse grid for speed.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i32x4, prelude::*};
use fearless_simd_macros::simd;

use super::scan::PER_NAT;

/// Bases between the points where a stretch may start, end or change frame.
pub(super) const STRIDE: usize = 24;
const SHIFT_PENALTY: i32 = 6 * PER_NAT as i32;

/// Scores in nats. A stop costs a penalty and does not end a stretch, as it may be a read error.
#[derive(Debug, Default)]
pub struct Stretches {
    /// The best of each frame, from the highest down.
    pub by_frame: [f32; 3],
    /// The best that may change frame at a penalty.
    pub shifting: f32,
    /// The score of the best such stretch that ends at each point.
    profile: Vec<i32>,
}

impl Stretches {
    /// Reads the running sums of the three frames, of which `length` are scored.
    pub(super) fn find(&mut self, level: Level, running: &[i32], length: usize) {
        self.profile.resize(length.div_ceil(STRIDE), 0);
        let ([a, b, c, _], shifting) =
            dispatch!(level, simd => find(simd, running, &mut self.profile));
        let (low, high) = (a.min(b), a.max(b));
        let sorted = [high.max(c), c.max(low).min(high), low.min(c)];
        self.by_frame = sorted.map(|score| score as f32 / PER_NAT);
        self.shifting = shifting as f32 / PER_NAT;
    }

    /// The bases of the best stretch that may change frame, and a grid step more on each side.
    #[inline(always)]
    pub fn span(&self) -> Range<usize> {
        let top = self.profile.iter().copied().max().unwrap_or(0);
        let last = self
            .profile
            .iter()
            .position(|&score| score == top)
            .unwrap_or(0);
        let mut steps = self.profile[..last].windows(2);
        let before = steps.rposition(|pair| pair[1] <= 0 && pair[0] <= SHIFT_PENALTY);
        before.map_or(0, |step| step + 1) * STRIDE..(last + 2) * STRIDE
    }
}

#[simd]
fn find<S: Simd>(simd: S, running: &[i32], profile: &mut [i32]) -> ([i32; 4], i32) {
    // The fourth lane repeats the first frame, so that it never wins on its own.
    const FRAMES: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3];
    const SECOND: [u8; 16] = [4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7];
    const THIRD: [u8; 16] = [8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
    let zero = i32x4::splat(simd, 0);
    let (mut before, mut within, mut best) = (zero, zero, zero);
    let (mut across, mut leader, mut entry, mut best_across) = (zero, zero, zero, zero);
    for (point, noted) in running[STRIDE..]
        .as_chunks::<STRIDE>()
        .0
        .iter()
        .zip(profile)
    {
        let here = i32x4::from_slice(simd, &point[..4]).swizzle_dyn_within_blocks(FRAMES);
        let gain = here - std::mem::replace(&mut before, here);
        within = within.max(zero) + gain;
        best = best.max(within);
        // A change of frame enters from the best score of two steps back, because the step between
        // holds the indel. The processor can then also work on two steps at once.
        across = across.max(entry) + gain;
        entry = (leader - SHIFT_PENALTY).max(zero);
        let (second, third) = (
            across.swizzle_dyn_within_blocks(SECOND),
            across.swizzle_dyn_within_blocks(THIRD),
        );
        leader = across.max(second).max(third);
        best_across = best_across.max(leader);
        *noted = leader.to_array()[0];
    }
    (best.to_array(), best_across.to_array()[0])
}
