//! What the counts of a stretch's codons say.

use super::stretch::{AGR, RESIDUE_OF, RESIDUES, UNKNOWN};
use super::{Genes, Stretch};
use crate::sequence::bases::codon_of;

pub const FEATURES: usize = 14;

pub struct Composition {
    codons: [u32; 65],
    /// The most codons in a row that the standard code reads without a stop.
    longest_standard: usize,
}

impl Composition {
    pub fn of(stretch: &Stretch) -> Self {
        let (mut codons, mut start, mut longest) = ([0; 65], 0, 0);
        for (at, codon) in stretch.codons().enumerate() {
            codons[usize::from(codon)] += 1;
            if codon == codon_of(b"TGA") {
                (longest, start) = (longest.max(at - start), at + 1);
            }
        }
        Self {
            codons,
            longest_standard: longest.max(stretch.codons().len() - start),
        }
    }

    /// Whether it has several tryptophans, and none as TGA.
    pub fn shuns_tga(&self) -> bool {
        self.count(b"TGA") == 0.0 && self.count(b"TGG") >= 4.0
    }

    fn count(&self, codon: &[u8; 3]) -> f32 {
        self.codons[usize::from(codon_of(codon))] as f32
    }

    /// The row of the quick trees, for a stretch of a strand of `length` bases.
    pub fn features(&self, genes: &[Genes], length: usize) -> [f32; FEATURES] {
        let (mut residues, mut by_position) = ([0; RESIDUES], [[0; 4]; 3]);
        for (codon, &count) in self.codons[..64].iter().enumerate() {
            residues[usize::from(RESIDUE_OF[codon])] += count;
            by_position[0][codon >> 4] += count;
            by_position[1][codon >> 2 & 3] += count;
            by_position[2][codon & 3] += count;
        }
        let total = residues[..usize::from(UNKNOWN)].iter().sum::<u32>().max(1) as f32;
        let residues = residues.map(|count| count as f32);
        let [first, second, third] = by_position.map(|bases| bases.map(|n| n as f32 / total));
        let likeness =
            (genes.iter().flat_map(|genes| genes.composition(&residues))).fold(f32::MIN, f32::max);
        let count = |codon| self.count(codon);
        let [a, c, g, t] = [0, 1, 2, 3];
        [
            total,
            3.0 * total / length as f32,
            likeness,
            likeness / total,
            count(b"TGA"),
            count(b"TGG"),
            self.longest_standard as f32,
            self.longest_standard as f32 / total,
            residues[usize::from(AGR)] / total,
            // These are stops on the other strand, so the back of a nuclear CDS has none.
            (count(b"TTA") + count(b"CTA") + count(b"TCA")) / total,
            // The chance that two residues are the same, which is high in repeats.
            residues.iter().map(|n| n * (n - 1.0)).sum::<f32>() / (total * total),
            // DNA that is merely rich in T or poor in G is so at all three positions of a codon.
            second[t] - first[t] + second[c] - first[c],
            (first[g] - third[g]) / (first[g] + third[g] + 0.02),
            second[t] - second[a] - (first[t] - first[a] + third[t] - third[a]) / 2.0,
        ]
    }
}
