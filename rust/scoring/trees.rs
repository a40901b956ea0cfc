//! A sum of decision trees: a forest or a boosted ensemble, with one output or several.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;

use super::tree_blocks::Program;
use crate::error::Result;
use crate::model_file::{ModelFile, damaged};

/// Fewer records than this are faster walked down the trees one by one than scored as a block.
const FEWEST_FOR_BLOCKS: usize = 24;
/// Trees walked side by side, so that the processor waits for their nodes' memory at once.
const ABREAST: usize = 8;

/// Nodes are in preorder, so a node's left child is the next one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    /// Negative for a leaf.
    pub feature: i16,
    /// A larger value goes right.
    pub threshold: f32,
    /// The right child, or a leaf's row of `values`.
    pub next: u32,
}

/// Checked trees, ready to score.
#[derive(Debug)]
pub struct Trees {
    pub(super) nodes: Vec<Node>,
    pub(super) trees: Vec<Range<usize>>,
    pub(super) values: Vec<f32>,
    pub(super) base: Vec<f32>,
    pub(super) width: usize,
    program: OnceLock<Option<Program>>,
}

impl Trees {
    /// Reads the arrays `{name}.feature`, `.threshold`, `.next`, `.values` and `.base`, for rows
    /// of `width` features. `base` has the starting value of each output.
    pub fn load(file: &ModelFile, name: &str, width: usize) -> Result<Self> {
        let features: Vec<i16> = file.array(&format!("{name}.feature"))?;
        let thresholds: Vec<f32> = file.array(&format!("{name}.threshold"))?;
        let next: Vec<i32> = file.array(&format!("{name}.next"))?;
        let values: Vec<f32> = file.array(&format!("{name}.values"))?;
        let base: Vec<f32> = file.array(&format!("{name}.base"))?;
        let broken = || damaged(format!("the trees of {name} are broken"));
        let mut numbers = thresholds.iter().chain(&values).chain(&base);
        if features.len() != thresholds.len()
            || features.len() != next.len()
            || base.is_empty()
            || width == 0
            || !numbers.all(|number| number.is_finite())
        {
            return Err(broken());
        }
        let nodes: Vec<Node> = (0..features.len())
            .map(|at| Node {
                feature: features[at],
                threshold: thresholds[at],
                next: next[at] as u32,
            })
            .collect();
        let trees =
            split_into_trees(&nodes, width, values.len() / base.len()).ok_or_else(broken)?;
        Ok(Self {
            nodes,
            trees,
            values,
            base,
            width,
            program: OnceLock::new(),
        })
    }

    /// Like [`Self::load`], for trees that must give one sum a record.
    pub fn load_with_one_output(file: &ModelFile, name: &str, width: usize) -> Result<Self> {
        file.sized::<f32, 1>(&format!("{name}.base"))?;
        Self::load(file, name, width)
    }

    /// The number of trees.
    pub fn count(&self) -> usize {
        self.trees.len()
    }

    /// The number of sums for each record.
    pub fn outputs(&self) -> usize {
        self.base.len()
    }

    /// Each row's sums, row after row. Blocks and walks add in one order, so they agree to the bit.
    pub fn sums(&self, level: Level, rows: &[f32]) -> Vec<f32> {
        if rows.len() >= FEWEST_FOR_BLOCKS * self.width
            && let Some(program) = self.program.get_or_init(|| Program::compile(self))
        {
            return program.sums(level, rows);
        }
        let mut sums = self.base.repeat(rows.len() / self.width);
        for (row, sums) in rows.chunks(self.width).zip(sums.chunks_mut(self.outputs())) {
            self.add_leaves(row, sums);
        }
        sums
    }

    fn add_leaves(&self, row: &[f32], sums: &mut [f32]) {
        for trees in self.trees.chunks(ABREAST) {
            let mut places: [usize; ABREAST] =
                std::array::from_fn(|i| trees[i.min(trees.len() - 1)].start);
            let mut moved = true;
            while std::mem::take(&mut moved) {
                for place in &mut places {
                    let node = self.nodes[*place];
                    let right = row[node.feature.max(0) as usize] > node.threshold;
                    let child =
                        std::hint::select_unpredictable(right, node.next as usize, *place + 1);
                    *place = std::hint::select_unpredictable(node.feature < 0, *place, child);
                    moved |= node.feature >= 0;
                }
            }
            for &leaf in &places[..trees.len()] {
                let values = &self.values[self.nodes[leaf].next as usize * sums.len()..];
                sums.iter_mut().zip(values).for_each(|(sum, v)| *sum += v);
            }
        }
    }
}

/// Each tree's nodes, if they are all whole trees in preorder with every index in range.
fn split_into_trees(nodes: &[Node], width: usize, leaves: usize) -> Option<Vec<Range<usize>>> {
    let (mut trees, mut start, mut right_children) = (Vec::new(), 0, Vec::new());
    for (at, node) in nodes.iter().enumerate() {
        let next = node.next as usize;
        if let Ok(feature) = usize::try_from(node.feature) {
            (feature < width).then(|| right_children.push(next))?;
        } else if next >= leaves {
            return None;
        } else if let Some(expected) = right_children.pop() {
            (expected == at + 1).then_some(())?;
        } else {
            trees.push(std::mem::replace(&mut start, at + 1)..at + 1);
        }
    }
    (start == nodes.len() && start > 0).then_some(trees)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: usize = 5;

    fn grow(
        random: &mut fastrand::Rng,
        nodes: &mut Vec<(i16, f32, i32)>,
        depth: usize,
        kinds: i32,
    ) {
        let at = nodes.len();
        nodes.push((-1, 0.0, random.i32(0..kinds)));
        if depth < 7 && random.u8(..) > 40 {
            grow(random, nodes, depth + 1, kinds);
            let threshold = random.i16(-120..120) as f32;
            nodes[at] = (random.i16(0..WIDTH as i16), threshold, nodes.len() as i32);
            grow(random, nodes, depth + 1, kinds);
        }
    }

    fn file_of(nodes: &[(i16, f32, i32)], values: &[f32]) -> ModelFile {
        let mut file = ModelFile::default();
        file.insert("t.feature", &nodes.iter().map(|n| n.0).collect::<Vec<_>>());
        file.insert("t.threshold", &Vec::from_iter(nodes.iter().map(|n| n.1)));
        file.insert("t.next", &nodes.iter().map(|n| n.2).collect::<Vec<_>>());
        file.insert("t.values", values);
        file.insert("t.base", &[0.25f32]);
        file
    }

    #[test]
    fn both_paths_equal_a_naive_walk_at_every_level() {
        let mut random = fastrand::Rng::with_seed(7);
        let (mut nodes, mut roots) = (Vec::new(), Vec::new());
        for kinds in 1..44 {
            roots.push(nodes.len());
            grow(&mut random, &mut nodes, 0, kinds);
        }
        let values: Vec<f32> = (0..50).map(|_| random.f32() - 0.5).collect();
        let trees = Trees::load(&file_of(&nodes, &values), "t", WIDTH).unwrap();
        assert!(Program::compile(&trees).is_some());
        let naive = |row: &[f32]| {
            roots.iter().fold(0.25, |sum, &root| {
                let mut at = root;
                while let (feature @ 0.., threshold, right) = nodes[at] {
                    let left = row[feature as usize] <= threshold;
                    at = if left { at + 1 } else { right as usize };
                }
                sum + values[nodes[at].2 as usize]
            })
        };
        for (_, level) in crate::simd::available() {
            for count in [0, 1, 23, 24, 64, 65, 512, 513, 1100] {
                let value = |_| random.i16(-260..260) as f32 / 2.0;
                let rows: Vec<f32> = (0..count * WIDTH).map(value).collect();
                let expected: Vec<f32> = rows.chunks(WIDTH).map(naive).collect();
                assert_eq!(trees.sums(level, &rows), expected);
            }
        }
    }

    #[test]
    fn indices_out_of_place_are_refused() {
        let leaf = (-1, 0.0, 0);
        let load = |nodes: &[_]| Trees::load(&file_of(nodes, &[1.0]), "t", WIDTH);
        assert!(load(&[(0, 0.0, 2), leaf, leaf]).is_ok());
        assert!(load(&[(0, 0.0, 0), leaf, leaf]).is_err());
        assert!(load(&[(9, 0.0, 2), leaf, leaf]).is_err());
        assert!(load(&[(0, 0.0, 2), leaf, (-1, 0.0, 1)]).is_err());
        assert!(load(&[(0, 0.0, 2), leaf]).is_err());
    }
}
