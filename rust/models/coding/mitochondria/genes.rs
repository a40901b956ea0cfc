//! The 13 genes in one code: each one's amino acids, length, and a motif near either end.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i16x32, prelude::*};
use fearless_simd_macros::simd;

use super::Stretch;
use super::stretch::{AGR, RESIDUES, UNKNOWN};
use crate::error::Result;
use crate::model_file::{ModelFile, are_within, damaged};
use crate::sequence::GeneticCode;

const GENES: usize = 13;
/// Half of a vector: the head motifs fill one half, and the tail motifs the other.
const LANES: usize = 16;
/// The residues of a motif, and how many of them may lie outside the stretch.
const WIDTH: usize = 20;
const OVERHANG: usize = 2;
const MOTIF_UNITS_PER_NAT: f32 = 16.0;
/// Neighbouring residues are alike, and all of a species lean one way, so their sum overstates.
const COMPOSITION_WEIGHT: f32 = 0.5;
/// No gene has fewer codons.
const SHORTEST: usize = 30;

pub struct Genes {
    code: &'static GeneticCode,
    /// For each residue, its log-odds in each gene.
    composition: Box<[f32; RESIDUES * LANES]>,
    /// For each position and residue, its log-odds in each motif.
    motifs: Box<[i16; WIDTH * RESIDUES * 2 * LANES]>,
    /// For each gene, the numbers of its [`Shape`].
    shapes: Box<[f32; GENES * 6]>,
}

/// A gene's usual distances in codons, each with its spread among species.
#[derive(Clone, Copy)]
pub struct Shape {
    /// From the start codon to the head motif.
    pub lead: [f32; 2],
    /// From the tail motif to the stop.
    pub trail: [f32; 2],
    /// From the start codon to the stop.
    pub length: [f32; 2],
}

/// The best place of a motif.
#[derive(Clone, Copy)]
pub struct Motif {
    /// In codons from the start of the match's span.
    pub at: f32,
    /// In nats, less what so many places give by chance.
    pub score: f32,
}

/// A stretch as the gene that it is most like.
pub struct GeneMatch<'a> {
    pub code: &'static GeneticCode,
    /// The bases between two stops of that code, in the trimmed strand.
    pub span: Range<usize>,
    /// The head motif and the tail motif.
    pub motifs: [Motif; 2],
    /// In nats.
    pub score: f32,
    shape: &'a [f32],
}

impl GeneMatch<'_> {
    pub fn shape(&self) -> Shape {
        let [lead, trail, length] = [0, 2, 4].map(|at| [self.shape[at], self.shape[at + 1]]);
        Shape {
            lead,
            trail,
            length,
        }
    }

    /// Its length over the gene's usual one.
    pub fn length_share(&self) -> f32 {
        self.span.len() as f32 / 3.0 / self.shape().length[0]
    }
}

impl Genes {
    pub fn load(file: &ModelFile, code: u8) -> Result<Self> {
        let this = Self {
            code: GeneticCode::numbered(code.into())?,
            composition: file.sized(&format!("codes.{code}.composition"))?,
            motifs: file.sized(&format!("codes.{code}.motifs"))?,
            shapes: file.sized(&format!("codes.{code}.shapes"))?,
        };
        let mut spreads = this.shapes.iter().skip(1).step_by(2);
        let is_sound = are_within(this.composition.as_slice(), 100.0)
            && are_within(this.shapes.as_slice(), 10_000.0)
            && spreads.all(|&spread| spread >= 0.1);
        (is_sound.then_some(this)).ok_or_else(|| damaged("a mitochondrial gene is out of range"))
    }

    /// The log-odds of these counts of residues in each gene.
    pub fn composition(&self, counts: &[f32; RESIDUES]) -> [f32; GENES] {
        let mut sums = [0.0; LANES];
        for (scores, count) in self.composition.as_chunks::<LANES>().0.iter().zip(counts) {
            sums = std::array::from_fn(|gene| sums[gene] + scores[gene] * count);
        }
        std::array::from_fn(|gene| sums[gene])
    }

    /// The best match of the longest part of `stretch` that this code reads without a stop.
    pub fn likeliest(&self, level: Level, stretch: &Stretch) -> Option<GeneMatch<'_>> {
        let (all, agr_stops) = (stretch.residues(), self.code.number() == 2);
        let mut next = stretch.span.start;
        let parts = all
            .split(|&residue| agr_stops && residue == AGR)
            .map(|part| {
                let start = next;
                next += 3 * (part.len() + 1);
                (start, part)
            });
        let (start, part) = parts.max_by_key(|(_, part)| part.len())?;
        if part.len() < SHORTEST {
            return None;
        }
        let mut counts = [0.0; RESIDUES];
        part.iter()
            .for_each(|&residue| counts[usize::from(residue)] += 1.0);
        let composition = self.composition(&counts);
        let padded = [&[UNKNOWN; OVERHANG], part, &[UNKNOWN; OVERHANG]].concat();
        let (scores, places) =
            dispatch!(level, simd => best_places(simd, &self.motifs[..], &padded));
        let by_chance = (part.len() as f32).ln();
        let as_gene = |gene: usize| {
            let motifs = [gene, LANES + gene].map(|lane| Motif {
                at: f32::from(places[lane]) - OVERHANG as f32,
                score: f32::from(scores[lane]) / MOTIF_UNITS_PER_NAT - by_chance,
            });
            let [head, tail] = motifs.map(|motif| motif.score.max(0.0));
            GeneMatch {
                code: self.code,
                span: start..start + 3 * part.len(),
                motifs,
                score: COMPOSITION_WEIGHT * composition[gene] + head + tail,
                shape: &self.shapes[6 * gene..][..6],
            }
        };
        (0..GENES)
            .map(as_gene)
            .max_by(|a, b| a.score.total_cmp(&b.score))
    }
}

/// Each motif's best score, and the first place that has it.
#[simd]
fn best_places<S: Simd>(simd: S, motifs: &[i16], residues: &[u8]) -> ([i16; 32], [i16; 32]) {
    let (rows, _) = motifs.as_chunks::<{ 2 * LANES }>();
    let (mut best, mut places) = (i16x32::splat(simd, i16::MIN), i16x32::splat(simd, 0));
    for (place, window) in (0..i16::MAX).zip(residues.windows(WIDTH)) {
        let mut sums = i16x32::splat(simd, 0);
        for (position, &residue) in window.iter().enumerate() {
            let scores = &rows[position * RESIDUES + usize::from(residue)];
            sums = sums.saturating_add(i16x32::from_slice(simd, scores));
        }
        places = sums
            .simd_gt(best)
            .select(i16x32::splat(simd, place), places);
        best = best.max(sums);
    }
    (best.to_array(), places.to_array())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn motif_scores_equal_plain_sums() {
        let mut random = fastrand::Rng::with_seed(5);
        let motifs: Vec<_> = (0..WIDTH * RESIDUES * 32)
            .map(|_| random.i16(-60..40))
            .collect();
        let residues: Vec<_> = (0..200).map(|_| random.u8(..RESIDUES as u8)).collect();
        for (_, level) in crate::simd::available() {
            let (scores, places) = dispatch!(level, simd => best_places(simd, &motifs, &residues));
            for lane in 0..32 {
                let score = |(at, &residue): (usize, &u8)| {
                    motifs[(at * RESIDUES + usize::from(residue)) * 32 + lane]
                };
                let sum = |window: &[u8]| window.iter().enumerate().map(score).sum::<i16>();
                let sums: Vec<_> = residues.windows(WIDTH).map(sum).collect();
                assert_eq!(Some(&scores[lane]), sums.iter().max());
                assert_eq!(sums[places[lane] as usize], scores[lane]);
            }
        }
    }
}
