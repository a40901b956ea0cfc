//! What a model saw in one strand, for people to look at.

use std::ops::Range;

use super::Predictor;
use crate::orf::{LocatedOrf, START};
use crate::proteins::WORD_BASES;
use crate::sequence::Strand;

impl Predictor {
    /// Every ORF of a strand: from each first start, and from the 5' end where no start is there.
    pub fn orfs(&self, strand: Strand) -> Vec<LocatedOrf> {
        let mut search = self.search();
        search.run(strand);
        let scan = &search.scan;
        let open = (scan.frames.leading().iter())
            .filter(|orf| orf.length() > 0 && scan.bases.codons()[orf.start as usize] != START);
        let mut orfs: Vec<_> = (open.chain(scan.frames.from_start()))
            .map(|&orf| LocatedOrf::new(orf, scan.trimmed, strand, self.code))
            .collect();
        // A mitochondrial gene has ends that no other ORF may have.
        if let Some(gene) = self.mitochondrial_gene(&search, strand, None) {
            let own = strand.mirrored(gene.orf.span.clone());
            orfs.retain(|orf| {
                let other = strand.mirrored(orf.span.clone());
                other.start % 3 != own.start % 3 || other.end <= own.start || own.end <= other.start
            });
            orfs.push(gene.orf);
        }
        orfs
    }

    /// The stretches, as given, in which the words of known proteins cluster in one frame.
    pub fn known_stretches(&self, strand: Strand) -> Vec<Range<usize>> {
        /// Known words this far apart, in bases, are in different stretches.
        const APART: u32 = 150;
        let (Some(table), mut search) = (&self.model.finder.proteins, self.search()) else {
            return Vec::new();
        };
        search.scan.load(search.level, strand, self.code);
        search
            .matches
            .find(search.level, table, &search.scan.bases, search.hiding);
        let mut known = search.matches.known().to_vec();
        known.sort_by_key(|at| at % 3);
        let runs = known.chunk_by(|a, b| a % 3 == b % 3 && b - a < APART);
        let spans = runs.map(|run| run[0] as usize..run[run.len() - 1] as usize + WORD_BASES);
        let place = |at: usize| (at + search.scan.trimmed).min(strand.letters.len());
        spans
            .filter(|span| search.matches.within(span.clone()).hits >= 4)
            .map(|span| strand.mirrored(place(span.start)..place(span.end)))
            .collect()
    }

    /// For each base as given, the score in nats of the codon that starts there on this strand.
    ///
    /// It is 0 in the tails, and for a codon that has none before it.
    pub fn codon_scores(&self, strand: Strand) -> Vec<f32> {
        let mut search = self.search();
        search.score(strand, usize::MAX);
        let (scan, mut scores) = (&search.scan, vec![0.0; strand.letters.len()]);
        let whole_codons = scores.len().saturating_sub(2);
        let slots = scores[..whole_codons].iter_mut().skip(scan.trimmed + 3);
        for (score, at) in slots.zip(0..scan.bases.len().saturating_sub(5)) {
            *score = scan.coding(at..at + 6);
        }
        if strand.reverse {
            scores.reverse();
        }
        scores
    }
}
