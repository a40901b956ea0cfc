//! Scores trees across records, one bit a record.
//!
//! Each distinct split becomes a bit mask of the records that go right. A tree's leaves are numbered,
//! and each bit of a record's leaf number is computed by a circuit: every node selects, by its mask,
//! between its two children's results. So all records are scored at once, with no branch.

use fearless_simd::{Level, dispatch, f32x16, i8x64, mask8x64, prelude::*, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::Trees;

const WORD: usize = 64;
const WORDS: usize = 8;
/// A circuit's registers. Slot 0 is all zeros, slot 1 is all ones, and the rest hold results.
const SLOTS: usize = 256;
const CONSTANTS: usize = 2;
const MOST_LEAF_VALUES: usize = 256;
const GROUP: usize = 16;

/// A feature's sorted thresholds, padded with infinity. Two vector comparisons bin a value: one
/// with `group_ends` finds its group, and one with that group finds its place.
#[derive(Debug)]
struct Cuts {
    feature: usize,
    count: usize,
    groups: [[f32; GROUP]; GROUP],
    group_ends: [f32; GROUP],
}

/// `into = if split { right } else { left }`, on slots.
#[derive(Debug, Clone, Copy)]
struct Step {
    split: u16,
    left: u8,
    right: u8,
    into: u8,
}

#[derive(Debug)]
struct Tree {
    /// For each bit of the leaf number, its steps. The last step's result is the bit.
    circuits: Vec<Vec<Step>>,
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
    /// `None` for trees with several outputs, or with more thresholds or leaves than fit a byte.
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
        let (mut cuts, mut first_split) = (Vec::new(), vec![0]);
        for (feature, sorted) in thresholds.iter().enumerate() {
            first_split.push(first_split[feature] + sorted.len());
            if !sorted.is_empty() {
                let mut groups = [[f32::INFINITY; GROUP]; GROUP];
                groups.as_flattened_mut()[..sorted.len()].copy_from_slice(sorted);
                let (count, group_ends) = (sorted.len(), groups.map(|group| group[GROUP - 1]));
                cuts.push(Cuts {
                    feature,
                    count,
                    groups,
                    group_ends,
                });
            }
        }
        let mut trees = Vec::new();
        for range in &source.trees {
            let (mut parts, mut values) = (Vec::new(), Vec::new());
            for node in source.nodes[range.clone()].iter().rev() {
                parts.push(if let Ok(feature) = usize::try_from(node.feature) {
                    let cut = thresholds[feature].partition_point(|&cut| cut < node.threshold);
                    Part::Split(u16::try_from(first_split[feature] + cut).ok()?)
                } else {
                    let value = source.values[node.next as usize];
                    let known = values.iter().position(|&known| known == value);
                    values.extend(known.is_none().then_some(value));
                    Part::Leaf(u8::try_from(known.unwrap_or(values.len() - 1)).ok()?)
                });
            }
            let bits = 0..values.len().next_power_of_two().ilog2();
            let circuits = bits
                .map(|bit| circuit(&parts, bit))
                .collect::<Option<_>>()?;
            trees.push(Tree { circuits, values });
        }
        Some(Self {
            cuts,
            trees,
            base,
            width: source.width,
        })
    }

    pub fn sums(&self, level: Level, rows: &[f32]) -> Vec<f32> {
        let mut sums = Vec::with_capacity(rows.len() / self.width);
        for rows in rows.chunks(2 * WORDS * WORD * self.width) {
            if rows.len() <= WORDS * WORD * self.width {
                dispatch!(level, simd => score_block::<_, 1>(simd, self, rows, &mut sums));
            } else {
                dispatch!(level, simd => score_block::<_, 2>(simd, self, rows, &mut sums));
            }
        }
        sums
    }
}

enum Part {
    Split(u16),
    Leaf(u8),
}

/// The steps for one bit of the leaf number, from a tree in reverse preorder.
///
/// Nodes nearest the leaves come first, so that a step seldom needs the result of the one just before.
fn circuit(parts: &[Part], bit: u32) -> Option<Vec<Step>> {
    // The stack holds a value and its height. Values 0 and 1 are constants; `2 + n` is gate n's result.
    let (mut gates, mut stack) = (Vec::new(), Vec::<(usize, u16)>::new());
    for part in parts {
        let value = match *part {
            Part::Leaf(number) => (usize::from(number >> bit & 1), 0),
            Part::Split(split) => match (stack.pop()?, stack.pop()?) {
                (left, right) if left == right => left,
                (left, right) => {
                    let (own, height) =
                        (CONSTANTS + gates.len(), left.1.max(right.1).checked_add(1)?);
                    gates.push((height, own, split, [left.0, right.0]));
                    (own, height)
                }
            },
        };
        stack.push(value);
    }
    gates.sort_by_key(|&(height, ..)| height);
    let mut slot_of: Vec<u8> = (0..CONSTANTS + gates.len())
        .map(|value| value as u8)
        .collect();
    let mut free: Vec<u8> = (CONSTANTS as u8..=u8::MAX).rev().collect();
    let step = |(_, own, split, operands): (u16, usize, u16, [usize; 2])| {
        let [left, right] = operands.map(|value| slot_of[value]);
        let is_result = |&slot: &u8| usize::from(slot) >= CONSTANTS;
        free.extend([left, right].into_iter().filter(is_result));
        slot_of[own] = free.pop()?;
        Some(Step {
            split,
            left,
            right,
            into: slot_of[own],
        })
    };
    gates.into_iter().map(step).collect()
}

#[inline(always)]
fn count_below<S: Simd>(simd: S, sorted: &[f32; GROUP], value: f32) -> usize {
    let below = f32x16::from_slice(simd, sorted).simd_lt(value);
    below.to_bitmask().count_ones() as usize
}

/// Shifts a bin from 0..=255 to -128..=127, because AVX2 can compare only signed bytes.
fn signed(bin: usize) -> i8 {
    (bin as u8 ^ 0x80) as i8
}

/// For every split, the records that go right.
#[inline(always)]
fn split_masks<S: Simd, const VECTORS: usize>(
    simd: S,
    program: &Program,
    rows: &[f32],
) -> Vec<[u64x8<S>; VECTORS]> {
    let mut masks = Vec::with_capacity(program.cuts.iter().map(|cuts| cuts.count).sum());
    let mut bins = [[i8x64::splat(simd, 0); WORDS]; VECTORS];
    let words = (rows.len() / program.width).div_ceil(WORD);
    for cuts in &program.cuts {
        let bins = &mut bins.as_flattened_mut()[..words];
        for (bins, rows) in bins.iter_mut().zip(rows.chunks(WORD * program.width)) {
            let rows = rows.chunks_exact(program.width);
            for (bin, row) in bins.as_mut_slice().iter_mut().zip(rows) {
                let value = row[cuts.feature];
                let group = count_below(simd, &cuts.group_ends, value) % GROUP;
                *bin = signed(group * GROUP + count_below(simd, &cuts.groups[group], value));
            }
        }
        let first = masks.len();
        masks.resize(first + cuts.count, [u64x8::splat(simd, 0); VECTORS]);
        for (cut, mask) in masks[first..].iter_mut().enumerate() {
            for (vector, bins) in mask.iter_mut().zip(bins.chunks(WORDS)) {
                for (word, bins) in vector.as_mut_slice().iter_mut().zip(bins) {
                    *word = bins.simd_gt(signed(cut)).to_bitmask();
                }
            }
        }
    }
    masks
}

#[simd]
fn score_block<S: Simd, const VECTORS: usize>(
    simd: S,
    program: &Program,
    rows: &[f32],
    all_sums: &mut Vec<f32>,
) {
    let masks = split_masks::<S, VECTORS>(simd, program, rows);
    let mut slots = [[u64x8::splat(simd, 0); VECTORS]; SLOTS];
    slots[1] = [u64x8::splat(simd, u64::MAX); VECTORS];
    let count = rows.len() / program.width;
    let mut sums = vec![[program.base; WORD]; count.div_ceil(WORD)];
    let mut leaves = vec![u8x64::splat(simd, 0); sums.len()];
    let mut values = [0.0; MOST_LEAF_VALUES];
    for tree in &program.trees {
        leaves.fill(u8x64::splat(simd, 0));
        for (bit, steps) in tree.circuits.iter().enumerate() {
            for step in steps {
                for (vector, &mask) in masks[usize::from(step.split)].iter().enumerate() {
                    let left = slots[usize::from(step.left)][vector];
                    let right = slots[usize::from(step.right)][vector];
                    slots[usize::from(step.into)][vector] = (mask & right) | (!mask & left);
                }
            }
            let result = &slots[steps.last().map_or(0, |step| usize::from(step.into))];
            for (word, leaves) in leaves.iter_mut().enumerate() {
                let set =
                    mask8x64::from_bitmask(simd, result[word / WORDS].as_slice()[word % WORDS]);
                *leaves = set.select(*leaves | 1 << bit, *leaves);
            }
        }
        values[..tree.values.len()].copy_from_slice(&tree.values);
        for (sums, leaves) in sums.iter_mut().zip(&leaves) {
            add_values(simd, sums, *leaves, &values, tree.values.len());
        }
    }
    all_sums.extend_from_slice(&sums.as_flattened()[..count]);
}

/// Adds each record's leaf value. With only two values, as in a forest, a select does it.
#[inline(always)]
fn add_values<S: Simd>(
    simd: S,
    sums: &mut [f32; WORD],
    leaves: u8x64<S>,
    values: &[f32; MOST_LEAF_VALUES],
    used: usize,
) {
    if used <= 2 {
        let second = leaves.simd_ne(0).to_bitmask();
        let [first_value, second_value] = [0, 1].map(|leaf| f32x16::splat(simd, values[leaf]));
        for (quarter, sums) in sums.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let chosen = fearless_simd::mask32x16::from_bitmask(simd, second >> (GROUP * quarter));
            let sum = f32x16::from_slice(simd, sums) + chosen.select(second_value, first_value);
            sum.store_slice(sums);
        }
    } else {
        for (sum, &leaf) in sums.iter_mut().zip(leaves.as_slice()) {
            *sum += values[usize::from(leaf)];
        }
    }
}
