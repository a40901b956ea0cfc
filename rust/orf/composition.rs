//! A transcript's G+C and CG content, which choose the table that its codons are scored with.
//!
//! Codon usage follows G+C, and a lack of CG marks vertebrates, so one table would serve none well.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, code};

const GC_EDGES: [f32; 4] = [0.40, 0.45, 0.51, 0.58];
const CG_EDGES: [f32; 2] = [0.38, 0.68];
/// The number of tables.
pub const TABLES: usize = (GC_EDGES.len() + 1) * (CG_EDGES.len() + 1);

/// Both numbers are the same on either strand.
#[derive(Debug, Default, Clone, Copy)]
pub struct Composition {
    /// The share of G and C.
    pub gc: f32,
    /// CG pairs over their expected number.
    pub cg_ratio: f32,
}

impl Composition {
    /// Measures a strand that is not empty.
    pub fn of(level: Level, bases: &Bases) -> Self {
        Self::around(level, bases, 0..bases.len())
    }

    /// Measures the blocks of a strand that `span` touches.
    #[inline]
    pub fn around(level: Level, bases: &Bases, span: Range<usize>) -> Self {
        let blocks = span.start / BLOCK..span.end.div_ceil(BLOCK).min(bases.blocks());
        let length = (bases.len().min(blocks.end * BLOCK) - blocks.start * BLOCK) as f32;
        let [c, g, cg] =
            dispatch!(level, simd => count_c_g_cg(simd, bases, blocks)).map(|n| n as f32);
        Self {
            gc: (c + g) / length,
            cg_ratio: cg * length / (c * g + 1.0),
        }
    }

    /// Which table, from 0 to [`TABLES`].
    pub fn table(self) -> usize {
        let place = |edges: &[f32], value| edges.iter().filter(|&&edge| edge <= value).count();
        place(&GC_EDGES, self.gc) * (CG_EDGES.len() + 1) + place(&CG_EDGES, self.cg_ratio)
    }
}

#[simd]
fn count_c_g_cg<S: Simd>(simd: S, bases: &Bases, blocks: Range<usize>) -> [u32; 3] {
    let (mut counts, mut carried_c) = ([0; 3], 0);
    for codes in &bases.codes().as_chunks().0[blocks] {
        let codes = u8x64::load_array_ref(simd, codes);
        let (c, g) = (
            codes.simd_eq(code(b'C')).to_bitmask(),
            codes.simd_eq(code(b'G')).to_bitmask(),
        );
        for (count, bits) in counts.iter_mut().zip([c, g, (c << 1 | carried_c) & g]) {
            *count += bits.count_ones();
        }
        carried_c = c >> 63;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plain, random_sequences};

    #[test]
    fn c_g_and_cg_equal_a_plain_count() {
        let mut bases = Bases::default();
        for (_, level) in crate::simd::available() {
            for letters in random_sequences() {
                let text = String::from_utf8(plain(&letters)).unwrap();
                bases.load(level, &letters, false, 0);
                let counts =
                    dispatch!(level, simd => count_c_g_cg(simd, &bases, 0..bases.blocks()));
                assert_eq!(
                    counts,
                    ["C", "G", "CG"].map(|word| text.matches(word).count() as u32)
                );
            }
        }
    }
}
