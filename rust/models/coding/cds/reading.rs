//! One strand, of which only the stretches that are asked about get scored and looked up.

use std::ops::Range;

use fearless_simd::Level;

use crate::orf::composition::Composition;
use crate::orf::{Frames, LocatedOrf, Orf, OrfFinder, Scan};
use crate::proteins::{Hiding, Likeness, OrfSamples, OrfWords};
use crate::sequence::bases::{AMBIGUOUS_CODON, codon_of};
use crate::sequence::{Bases, GeneticCode, Strand};

/// Reusable buffers. Positions count from the start of the trimmed strand.
pub struct Reading<'a> {
    pub(super) level: Level,
    pub(super) finder: &'a OrfFinder,
    pub(super) strand: Strand<'a>,
    pub(super) code: &'static GeneticCode,
    pub(super) scan: Scan,
    /// The strand with every start codon spelt ATG, and its ORFs. Only a code with other starts
    /// needs them.
    respelt: (Bases, Frames),
    samples: OrfSamples,
    /// Only training hides any hits.
    pub hiding: Hiding,
}

/// The square root with the sign kept, so that extreme scores do not dominate a network.
pub(super) fn root(value: f32) -> f32 {
    value.abs().sqrt().copysign(value)
}

pub(super) fn log(count: usize) -> f32 {
    crate::orf::candidates::rough_log(count as u32)
}

impl<'a> Reading<'a> {
    /// One with empty buffers.
    pub fn new(finder: &'a OrfFinder) -> Self {
        Self {
            level: crate::simd::level(),
            finder,
            strand: Strand::forward(&[]),
            code: GeneticCode::standard(),
            scan: Scan::default(),
            respelt: Default::default(),
            samples: OrfSamples::default(),
            hiding: Hiding::default(),
        }
    }

    /// Encodes a strand, and lists its ORFs.
    pub fn load(&mut self, strand: Strand<'a>, code: &'static GeneticCode) {
        let (level, scan) = (self.level, &mut self.scan);
        (self.strand, self.code) = (strand, code);
        scan.load(level, strand, code);
        scan.frames.find(level, &scan.bases);
        scan.composition = Composition::of(level, &scan.bases);
        if let Some(equivalents) = code.equivalents_with_starts() {
            let (bases, frames) = &mut self.respelt;
            Scan::load_core(bases, level, strand);
            bases.replace_codons(level, equivalents);
            frames.find(level, bases);
        }
    }

    /// The ORFs from every start codon of the genetic code.
    pub(super) fn frames(&self) -> &Frames {
        match self.code.equivalents_with_starts() {
            Some(_) => &self.respelt.1,
            None => &self.scan.frames,
        }
    }

    /// An ORF of this strand in its own positions.
    pub fn unlocated(&self, orf: &LocatedOrf) -> Orf {
        let (start, trimmed) = (
            self.strand.mirrored(orf.span.clone()).start,
            self.scan.trimmed,
        );
        let start = start
            .checked_sub(trimmed)
            .unwrap_or((start + 2 * trimmed) % 3);
        Orf {
            start: start as u32,
            has_start: orf.has_start,
            ..self.open_run(start)
        }
    }

    /// The same ORF as users see it.
    pub fn located(&self, orf: Orf) -> LocatedOrf {
        LocatedOrf::new(orf, self.scan.trimmed, self.strand, self.code)
    }

    /// The bases of `span` on the sequence as given.
    pub fn as_given(&self, span: Range<usize>) -> Range<usize> {
        let place = |at: usize| (at + self.scan.trimmed).min(self.strand.letters.len());
        self.strand.mirrored(place(span.start)..place(span.end))
    }

    /// From one stop to the next: the codons that hold the one at `at`, or that it stops.
    pub(super) fn open_run(&self, at: usize) -> Orf {
        self.scan.frames.open_run(at, self.scan.bases.len())
    }

    /// The methionine codons before `at`, in any frame. Few ribosomes scan past 3,000 bases, so what
    /// lies beyond need not be counted.
    pub(super) fn starts_before(&self, at: usize) -> usize {
        self.scan.frames.starts_before(at.min(3000) as u32) as usize
    }

    /// The codon at `at` as it is spelt, whatever it means.
    pub(super) fn spelt_codon(&self, at: usize) -> u8 {
        match at + self.scan.trimmed {
            at if at + 3 <= self.strand.letters.len() => self.strand.codon(at),
            _ => AMBIGUOUS_CODON,
        }
    }

    /// The score in nats of each codon of `span` given the one before, from the second on.
    pub(super) fn codon_scores(&self, span: Range<usize>) -> impl Iterator<Item = f32> {
        let codons = &self.scan.bases.codons()[span];
        self.finder.pairs.along(self.scan.composition, codons)
    }

    /// Their sum.
    pub(super) fn coding(&self, span: Range<usize>) -> f32 {
        let codons = &self.scan.bases.codons()[span];
        self.finder.pairs.total(self.scan.composition, codons)
    }

    /// That score, and its lead over the other two frames, which G+C does not sway.
    pub(super) fn coding_and_lead(&self, span: Range<usize>) -> [f32; 2] {
        let in_frame = |shift: usize| self.coding(span.start + shift..span.end + shift);
        let own = in_frame(0);
        [own, own - 0.5 * (in_frame(1) + in_frame(2))]
    }

    /// What known proteins say of the codons of each span.
    pub(super) fn words(&mut self, spans: impl Iterator<Item = Range<usize>>) -> Vec<OrfWords> {
        let Some(table) = &self.finder.proteins else {
            return spans.map(|_| OrfWords::default()).collect();
        };
        for span in spans {
            self.samples
                .add(self.level, &self.scan.bases, span, self.hiding);
        }
        self.samples.look_up(table).collect()
    }

    /// What `words` amount to for this model.
    pub(super) fn likeness(&self, words: OrfWords) -> Likeness {
        self.finder
            .proteins
            .as_ref()
            .map(|_| words.into())
            .unwrap_or_default()
    }

    /// How like a known protein one ORF is.
    pub fn likeness_of(&mut self, orf: Orf) -> Likeness {
        let words = self.words(std::iter::once(orf.sense()))[0];
        self.likeness(words)
    }

    /// Whether a known protein has a selenocysteine where this strand has the stop at `at`.
    pub(super) fn is_selenocysteine(&mut self, at: usize) -> bool {
        let table = self.finder.proteins.as_ref();
        let table = table.filter(|_| self.spelt_codon(at) == codon_of(b"TGA"));
        table.is_some_and(|table| {
            (self.samples).precedes_selenocysteine(self.level, table, &self.scan.bases, at)
        })
    }

    /// From now on, reads the stop at `at` as a cysteine, which the table takes selenocysteine for.
    pub(super) fn read_through(&mut self, at: usize) {
        self.scan.bases.set_codon(at, codon_of(b"TGC"));
        self.scan.frames.forget_stop(at);
    }
}
