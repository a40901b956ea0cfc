//! Cuts a strand into the runs of codons and the bags of trinucleotides that the network reads.

use super::network::{Example, NUMBERS, PARTS, REGIONS, TAPS};
use crate::orf::{CodingPath, Orf, Scan};
use crate::sequence::bases::AMBIGUOUS_CODON;

/// The network reads this many codons of a region, and this many bases of a bag.
const MOST_CODONS: usize = 180;
const MOST_BASES: usize = 600;
/// The ORF's first codons and a few before are a region of their own, for signal peptides.
const HEAD_CODONS: usize = 24;
const LEADER_CODONS: usize = 4;
/// Ambiguous codons after the ORF let the network see its end.
const MARGIN: [u8; 2] = [AMBIGUOUS_CODON; 2];

/// The regions are the ORF's head, its rest, and the coding path outside it. The bags are the
/// bases before, in and after the ORF.
#[derive(Debug, Default, Clone)]
pub struct Tokens {
    codons: Vec<u8>,
    /// Where each part starts in `codons`, and where the last ends.
    edges: [usize; PARTS + 1],
}

impl Tokens {
    /// The network's whole input.
    pub fn example<'a>(&'a self, numbers: &'a [f32; NUMBERS]) -> Example<'a> {
        let part = |index: usize| &self.codons[self.edges[index]..self.edges[index + 1]];
        Example {
            numbers,
            parts: std::array::from_fn(part),
        }
    }

    /// Takes the tokens of a strand. Returns how many of the path's codons are also the ORF's.
    pub(super) fn fill(&mut self, scan: &Scan, orf: Orf, path: &CodingPath) -> usize {
        let Self {
            codons: tokens,
            edges,
        } = self;
        let codons = &scan.bases.codons()[..scan.bases.len()];
        let (start, end) = (orf.start as usize, orf.end as usize);
        let in_frame = codons[start..end]
            .as_chunks::<3>()
            .0
            .iter()
            .map(|codon| codon[0]);
        let leader = |back: usize| {
            codons
                .get(start.wrapping_sub(3 * back))
                .unwrap_or(&AMBIGUOUS_CODON)
        };
        tokens.clear();
        tokens.extend((1..=LEADER_CODONS).rev().map(leader));
        tokens.extend(in_frame.clone().take(HEAD_CODONS));
        edges[1] = tokens.len();
        tokens.extend(in_frame.take(MOST_CODONS).skip(HEAD_CODONS + 1 - TAPS));
        tokens.extend(MARGIN);
        edges[2] = tokens.len();
        for run in path.runs() {
            let shared = if run.start % 3 == start % 3 {
                start..end
            } else {
                0..0
            };
            let before = run.start..run.end.min(shared.start);
            for outside in [before, run.start.max(shared.end)..run.end] {
                tokens.extend(outside.step_by(3).map(|at| scan.bases.codons()[at]));
            }
        }
        let shared = path.codon_count() - (tokens.len() - edges[2]);
        tokens.truncate(edges[2] + MOST_CODONS);
        edges[3] = tokens.len();
        let bags = [
            start.saturating_sub(MOST_BASES)..start,
            start..end,
            end..codons.len(),
        ];
        for (span, edge) in bags.into_iter().zip(&mut edges[REGIONS + 1..]) {
            tokens.extend_from_slice(&codons[span.start..span.end.min(span.start + MOST_BASES)]);
            *edge = tokens.len();
        }
        shared
    }
}
