//! The search for one strand's ORF after another's, in buffers that it reuses.

use fearless_simd::Level;

use super::{LocatedOrf, OrfFinder, Scan, ScoredOrf};
use crate::sequence::{GeneticCode, Strand};

/// What is known of the strand that was last searched.
pub struct OrfSearch<'a> {
    /// The vector instructions to use.
    pub level: Level,
    /// What the codons mean.
    pub code: &'a GeneticCode,
    /// The model's tables.
    pub finder: &'a OrfFinder,
    /// The strand's codons, ORFs and coding scores.
    pub scan: Scan,
    /// Its likeliest ORF.
    pub best: Option<ScoredOrf>,
    /// The likeliest ORF that ends elsewhere.
    pub rival: Option<ScoredOrf>,
}

impl<'a> OrfSearch<'a> {
    /// A search with empty buffers.
    pub fn new(finder: &'a OrfFinder, code: &'a GeneticCode) -> Self {
        Self {
            level: crate::simd::level(),
            code,
            finder,
            scan: Scan::default(),
            best: None,
            rival: None,
        }
    }

    /// Scores the first `length` bases of a strand, without looking for ORFs.
    pub fn score(&mut self, strand: Strand, length: usize) {
        self.scan.load(self.level, strand, self.code);
        self.scan.score(self.level, &self.finder.pairs, length);
    }

    /// Lists a strand's ORFs, and chooses the likeliest.
    pub fn run(&mut self, strand: Strand) {
        self.scan.load(self.level, strand, self.code);
        self.scan.frames.find(self.level, &self.scan.bases);
        self.choose();
    }

    /// The second half of [`Self::run`], for a strand whose ORFs are listed.
    pub fn choose(&mut self) {
        self.scan.score_as_needed(self.level, &self.finder.pairs);
        [self.best, self.rival] = self.finder.likeliest(self.level, &self.scan);
    }

    /// The likeliest ORF, placed on `strand`, which was the last to be searched.
    pub fn located(&self, strand: Strand) -> Option<LocatedOrf> {
        let place =
            |best: ScoredOrf| LocatedOrf::new(best.orf, self.scan.trimmed, strand, self.code);
        self.best.map(place)
    }
}
