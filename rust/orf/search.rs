//! The search for one strand's ORF after another's, in buffers that it reuses.

use fearless_simd::Level;

use super::{LocatedOrf, Orf, OrfFinder, Scan, ScoredOrf};
use crate::proteins::{Hiding, Likeness, Matches, OrfSamples, WORD_BASES};
use crate::sequence::{GeneticCode, Strand};

/// A match of this score, which is three hits close together, can decide between ORFs.
const OVERRULING_MATCH: i32 = 36;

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
    /// The strand's protein words, after [`Self::consult_proteins`].
    pub matches: Matches,
    /// The words of ORFs that wait to be looked up.
    pub samples: OrfSamples,
    /// Only training hides any hits.
    pub hiding: Hiding,
    /// Whether the features of the strands that are judged will be wanted too.
    pub keeps_features: bool,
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
            matches: Matches::default(),
            samples: OrfSamples::default(),
            hiding: Hiding::default(),
            keeps_features: false,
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

    /// Chooses by composition alone, in a strand whose ORFs are listed.
    pub fn choose(&mut self) {
        self.scan.score_as_needed(self.level, &self.finder.pairs);
        [self.best, self.rival] = self.finder.likeliest(self.level, &self.scan, None);
    }

    /// Looks up all words of a scored strand whose ORF is `own`, and gives the score of the best
    /// match in another ORF. If only that one is a known protein, it is given too.
    pub fn consult_proteins(&mut self, own: Orf) -> (i32, Option<ScoredOrf>) {
        let Some(table) = &self.finder.proteins else {
            return (0, None);
        };
        let (level, scan, matches) = (self.level, &mut self.scan, &mut self.matches);
        matches.find(level, table, &scan.bases, self.hiding);
        let is_elsewhere =
            |&&at: &&u32| !(own.start..own.end).contains(&at) || at % 3 != own.start % 3;
        if matches.known().iter().filter(is_elsewhere).count() < 2 {
            return (0, None);
        }
        scan.frames.find(level, &scan.bases);
        let others = scan.frames.leading().iter().chain(scan.frames.from_start());
        let others = others.filter(|orf| orf.end != own.end && orf.length() as usize > WORD_BASES);
        let matched = |orf: &Orf| (matches.within(orf.sense()).best, orf.end);
        let (score, end) = others.map(matched).max().unwrap_or_default();
        let overrules = score >= OVERRULING_MATCH && !matches.within(own.sense()).is_known();
        let known = overrules.then(|| self.finder.likeliest(level, scan, Some(end))[0]);
        (score, known.flatten())
    }

    /// How like a known protein any ORF is.
    pub fn likeness(&mut self, strand: Strand, orf: &LocatedOrf, code: &GeneticCode) -> Likeness {
        let Some(table) = &self.finder.proteins else {
            return Likeness::default();
        };
        let (letters, bases) = (&strand.letters[orf.span.clone()], &mut self.scan.bases);
        bases.load(self.level, letters, strand.reverse, 0);
        bases.standardise(self.level, code);
        let sense = 0..letters.len() - orf.stop_length();
        self.samples.add(self.level, bases, sense, self.hiding);
        let words = self.samples.look_up(table).last().unwrap_or_default();
        words.into()
    }

    /// The likeliest ORF, placed on `strand`, which was the last to be searched.
    pub fn located(&self, strand: Strand) -> Option<LocatedOrf> {
        let place =
            |best: ScoredOrf| LocatedOrf::new(best.orf, self.scan.trimmed, strand, self.code);
        self.best.map(place)
    }
}
