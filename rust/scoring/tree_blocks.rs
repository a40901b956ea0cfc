//! Scores trees across records: features become one-byte bins, and every node is evaluated for
//! 64 records a vector, from the leaves up, with no branch.

use fearless_simd::{Level, dispatch, f32x16, i8x64, prelude::*};
use fearless_simd_macros::simd;

use super::Trees;

const LANES: usize = 64;
/// A slot holds a leaf number for each record. The first slots are constants; the rest, a stack.
const SLOTS: usize = 256;
const MOST_LEAF_VALUES: usize = 128;
const GROUP: usize = 16;

/// A feature's distinct thresholds in order, filled up with infinity, and the last of each group.
#[derive(Debug)]
struct Cuts {
    feature: usize,
    groups: [[f32; GROUP]; GROUP],
    group_ends: [f32; GROUP],
}

/// `into = if bin > threshold { right } else { left }`, on slots.
#[derive(Debug, Clone, Copy)]
struct Step {
    cuts: u16,
    threshold: i8,
    left: u8,
    right: u8,
    into: u8,
}

#[derive(Debug)]
struct Tree {
    steps: Vec<Step>,
    result: u8,
    values: Vec<f32>,
}

#[derive(Debug)]
pub struct Program {
    cuts: Vec<Cuts>,
    trees: Vec<Tree>,
    base: f32,
    width: usize,
}

impl Program {
    /// `None` for trees that do not fit in bytes, or that have several outputs.
    pub fn compile(source: &Trees) -> Option<Self> {
        let [base] = source.base[..] else { return None };
        let mut thresholds = vec![Vec::new(); source.width];
        for node in source.nodes.iter().filter(|node| node.feature >= 0) {
            let known: &mut Vec<f32> = &mut thresholds[node.feature as usize];
            let place = known.partition_point(|&cut| cut < node.threshold);
            if known.get(place) != Some(&node.threshold) {
                (known.len() < GROUP * GROUP - 1).then(|| known.insert(place, node.threshold))?;
            }
        }
        let (mut cuts, mut place_of) = (Vec::new(), Vec::new());
        for (feature, sorted) in thresholds.iter().enumerate() {
            place_of.push(cuts.len() as u16);
            if !sorted.is_empty() {
                let mut groups = [[f32::INFINITY; GROUP]; GROUP];
                groups.as_flattened_mut()[..sorted.len()].copy_from_slice(sorted);
                let group_ends = groups.map(|group| group[GROUP - 1]);
                cuts.push(Cuts {
                    feature,
                    groups,
                    group_ends,
                });
            }
        }
        let mut trees = Vec::new();
        for range in &source.trees {
            let (mut steps, mut values, mut stack) = (Vec::new(), Vec::new(), Vec::new());
            for node in source.nodes[range.clone()].iter().rev() {
                let slot = if let Ok(feature) = usize::try_from(node.feature) {
                    let (left, right) = (stack.pop()?, stack.pop()?);
                    let into = u8::try_from(MOST_LEAF_VALUES + stack.len()).ok()?;
                    let bin = thresholds[feature].partition_point(|&cut| cut < node.threshold);
                    let (cuts, threshold) = (place_of[feature], signed(bin));
                    steps.push(Step {
                        cuts,
                        threshold,
                        left,
                        right,
                        into,
                    });
                    into
                } else {
                    let value = source.values[node.next as usize];
                    let known = values.iter().position(|&known| known == value);
                    let slot = known.unwrap_or_else(|| {
                        values.push(value);
                        values.len() - 1
                    });
                    (slot < MOST_LEAF_VALUES).then_some(slot as u8)?
                };
                stack.push(slot);
            }
            values.resize(values.len().next_multiple_of(GROUP), 0.0);
            let result = stack.pop()?;
            trees.push(Tree {
                steps,
                result,
                values,
            });
        }
        let width = source.width;
        Some(Self {
            cuts,
            trees,
            base,
            width,
        })
    }

    pub fn sums(&self, level: Level, rows: &[f32]) -> Vec<f32> {
        let count = rows.len() / self.width;
        let mut sums = Vec::with_capacity(count + 4 * LANES);
        while sums.len() < count {
            let rest = &rows[sums.len() * self.width..];
            // More vectors a step spread the cost of reading the step.
            match (count - sums.len()).div_ceil(LANES) {
                1 => dispatch!(level, simd => score_block::<_, 1>(simd, self, rest, &mut sums)),
                2 => dispatch!(level, simd => score_block::<_, 2>(simd, self, rest, &mut sums)),
                3 => dispatch!(level, simd => score_block::<_, 3>(simd, self, rest, &mut sums)),
                _ => dispatch!(level, simd => score_block::<_, 4>(simd, self, rest, &mut sums)),
            }
        }
        sums.truncate(count);
        sums
    }
}

/// Bins are signed because AVX2 compares no other bytes.
fn signed(bin: usize) -> i8 {
    (bin as u8 ^ 0x80) as i8
}

#[inline(always)]
fn count_below<S: Simd>(simd: S, sorted: &[f32; GROUP], value: f32) -> usize {
    let below = f32x16::from_slice(simd, sorted).simd_lt(value);
    below.to_bitmask().count_ones() as usize
}

#[simd]
fn score_block<S: Simd, const VECTORS: usize>(
    simd: S,
    program: &Program,
    rows: &[f32],
    all_sums: &mut Vec<f32>,
) {
    let zeros = [i8x64::splat(simd, 0); VECTORS];
    let mut bins = vec![zeros; program.cuts.len()];
    for (vector, rows) in rows.chunks(LANES * program.width).take(VECTORS).enumerate() {
        for (cuts, bins) in program.cuts.iter().zip(&mut bins) {
            let bins = bins[vector].as_mut_slice();
            for (bin, row) in bins.iter_mut().zip(rows.chunks_exact(program.width)) {
                let value = row[cuts.feature];
                let group = count_below(simd, &cuts.group_ends, value) % GROUP;
                *bin = signed(group * GROUP + count_below(simd, &cuts.groups[group], value));
            }
        }
    }
    let mut slots = [zeros; SLOTS];
    for (leaf, slot) in slots[..MOST_LEAF_VALUES].iter_mut().enumerate() {
        *slot = [i8x64::splat(simd, leaf as i8); VECTORS];
    }
    let mut sums = [[program.base; LANES]; VECTORS];
    let mut values = [0.0; SLOTS];
    for tree in &program.trees {
        for step in &tree.steps {
            let (bins, threshold) = (&bins[usize::from(step.cuts)], step.threshold);
            for vector in 0..VECTORS {
                let left = slots[usize::from(step.left)][vector];
                let right = slots[usize::from(step.right)][vector];
                let goes_right = bins[vector].simd_gt(threshold);
                slots[usize::from(step.into)][vector] = goes_right.select(right, left);
            }
        }
        values[..tree.values.len()].copy_from_slice(&tree.values);
        for (sums, leaves) in sums.iter_mut().zip(&slots[usize::from(tree.result)]) {
            for (sum, &leaf) in sums.iter_mut().zip(leaves.as_slice()) {
                *sum += values[usize::from(leaf as u8)];
            }
        }
    }
    all_sums.extend_from_slice(sums.as_flattened());
}
