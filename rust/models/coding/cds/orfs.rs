//! What speaks for an ORF beside the main one: that it codes, and that ribosomes translate it.

use std::ops::Range;

use super::Reading;
use super::reading::{log, root};
use crate::features::repeats::tandem_identity;
use crate::orf::composition::Composition;
use crate::orf::{LocatedOrf, Orf, START};
use crate::proteins::{Likeness, OrfWords};

/// A further CDS has at least this many bases, and its codons at least this many nats.
const SHORTEST_CDS: u32 = 138;
const LEAST_CODING: f32 = -1.5;
const LONG_CDS: u32 = 360;
/// An ORF with a premature stop is taken for the main one from this length.
const SHORTEST_FIRST: u32 = 93;
/// The mRNAs of vertebrates have fewer CG pairs than this share of their expected number.
const VERTEBRATE_CG_RATIO: f32 = 0.62;
/// So much of an ORF is scored.
const SCORED: usize = 450;
/// Catalogues of translated ORFs start at 16 codons and the stop.
const SHORTEST_TRANSLATED: u32 = 51;
/// Few ribosomes scan past so many ORFs, so what lies beyond need not be counted.
const SCANNED_ORFS: usize = 40;

features! {
    /// Lengths and counts are logarithms, and scores are square roots.
    OrfFeatures {
        length: "its length",
        is_very_short: "whether it has fewer than 16 codons",
        coding: "its codon-pair score",
        coding_mean: "that score per codon",
        lead: "its lead over the other two frames",
        back_lead: "its lead over the other strand, since the back of a CDS looks coding too",
        has_start: "whether it has a start codon",
        has_stop: "whether it has a stop codon",
        start_score: "fit of the bases around the start codon",
        before: "bases before it",
        after: "bases after it",
        upstream_starts: "start codons before it",
        upstream_orfs: "ORFs of 16 codons or more that start before it",
        words: "its protein words that were looked up",
        hits: "those that known proteins have",
        known_share: "share that looks like known protein",
        known_start: "whether a known protein starts as it does",
        known_end: "whether a known protein ends as it does",
        tandem_repeat: "how exactly it repeats a short unit",
        gc: "the strand's G+C share",
        cg_ratio: "the strand's CG pairs over their expected number",
        has_main: "whether the record has a main CDS",
        in_main: "share that overlaps the main CDS",
        main_distance: "bases between it and the main CDS",
        is_before_main: "whether it starts before the main CDS",
        main_known_share: "share of the main CDS that looks like known protein",
    }
}

/// A record's main CDS, as another ORF sees it.
#[derive(Debug, Clone)]
pub struct MainOrf {
    /// On the sequence as given.
    pub span: Range<usize>,
    /// Whether it is on the reverse strand.
    pub reverse: bool,
    /// The share that looks like known protein.
    pub known_share: f32,
}

impl MainOrf {
    /// `known_share` may be NaN.
    pub fn new(orf: &LocatedOrf, reverse: bool, known_share: f32) -> Self {
        Self {
            span: orf.span.clone(),
            reverse,
            known_share: known_share.max(0.0),
        }
    }

    fn share_of(&self, other: Range<usize>) -> f32 {
        let shared = self.span.start.max(other.start)..self.span.end.min(other.end);
        shared.len() as f32 / other.len().max(1) as f32
    }
}

impl Reading<'_> {
    /// For each stop, the ORF from the first start, or from the 5' end if there is no start.
    pub fn orfs(&self) -> impl Iterator<Item = Orf> {
        let frames = self.frames();
        let has_no_start = |orf: &&Orf| frames.next_start(orf.start, orf.end).is_none();
        let open = frames.leading().iter().filter(has_no_start);
        open.chain(frames.from_start()).copied()
    }

    /// The ORFs that may be a CDS beside `main`, or in its place. Each is as long as it can be.
    pub fn promising_orfs(&self, main: &MainOrf) -> Vec<Orf> {
        let (frames, codons) = (self.frames(), self.scan.bases.codons());
        let is_open = |orf: &&Orf| codons[orf.start as usize] != START;
        let is_closed = |orf: &&Orf| {
            let leading = &frames.leading()[orf.start as usize % 3];
            leading.end != orf.end || !is_open(&leading)
        };
        let is_long = |orf: &&Orf| orf.length() >= SHORTEST_CDS;
        let open = frames.leading().iter().filter(is_long).filter(is_open);
        let all = open.chain(frames.from_start().iter().filter(is_long).filter(is_closed));
        let is_promising = |orf: &&Orf| {
            let own = self.as_given(orf.sense());
            let is_inside = main.share_of(own.clone()) > 0.5;
            let may_replace = main.known_share == 0.0
                && main.reverse == self.strand.reverse
                && own.start % 3 != main.span.start % 3;
            // A longer ORF is a candidate whatever its score, which rests on the whole strand's G+C.
            let is_plausible =
                || orf.length() >= LONG_CDS || self.coding(orf.sense()) >= LEAST_CODING;
            (may_replace || !is_inside) && is_plausible()
        };
        all.filter(is_promising).copied().collect()
    }

    /// An ORF before `orf` that starts as a known protein does, where `orf` is only a later part of one.
    ///
    /// Ribosomes translate that first ORF, up to its premature stop. Annotations of vertebrates say
    /// so, while those of other species take the longest ORF, and we follow each.
    pub(super) fn known_first_orf(
        &mut self,
        orf: Orf,
        likeness: Likeness,
    ) -> Option<(Orf, Likeness)> {
        let is_vertebrate = self.scan.composition.cg_ratio < VERTEBRATE_CG_RATIO;
        if !is_vertebrate || !likeness.is_known() || likeness.is_start_known {
            return None;
        }
        let is_earlier = |other: &&Orf| other.start < orf.start && other.end != orf.end;
        let earlier = self
            .frames()
            .from_start()
            .iter()
            .take(SCANNED_ORFS)
            .filter(is_earlier);
        let earlier: Vec<Orf> = earlier
            .filter(|other| other.length() >= SHORTEST_FIRST)
            .copied()
            .collect();
        let words = self.words(earlier.iter().map(Orf::sense));
        let mut known = earlier.into_iter().zip(words);
        let (first, words) =
            known.find(|(_, words)| words.is_start_known && words.tally.hits > 0)?;
        Some((first, words.into()))
    }

    /// The scores of some codons in three frames, and the best on the other strand. They are by the
    /// composition nearby, since a fused contig may hold genes of very different G+C.
    fn six_frames(&self, span: Range<usize>) -> ([f32; 3], f32) {
        let around = span.start.saturating_sub(SCORED / 2)..span.end + SCORED / 2;
        let composition = Composition::around(self.level, &self.scan.bases, around);
        let (codons, pairs) = (self.scan.bases.codons(), &self.finder.pairs);
        let frames = [0, 1, 2].map(|shift| &codons[span.start + shift..span.end + shift]);
        let back = frames
            .iter()
            .map(|codons| pairs.total_reversed(composition, codons));
        (
            frames.map(|codons| pairs.total(composition, codons)),
            back.fold(f32::MIN, f32::max),
        )
    }

    /// The features of each of `orfs`, and its protein words.
    pub fn measure_orfs(
        &mut self,
        orfs: &[Orf],
        main: Option<&MainOrf>,
    ) -> Vec<(OrfFeatures, OrfWords)> {
        let words = self.words(orfs.iter().map(Orf::sense));
        let measure = |(&orf, words)| (self.measure_orf(orf, words, main), words);
        orfs.iter().zip(words).map(measure).collect()
    }

    fn measure_orf(&self, orf: Orf, words: OrfWords, main: Option<&MainOrf>) -> OrfFeatures {
        let (scan, sense) = (&self.scan, orf.sense());
        let scored = sense.start..sense.end.min(sense.start + SCORED);
        let ([coding, second, third], back) = self.six_frames(scored.clone());
        let lead = coding - 0.5 * (second + third);
        let first_orfs = scan.frames.from_start().iter().take(SCANNED_ORFS);
        let is_upstream =
            |other: &&Orf| other.start < orf.start && other.length() >= SHORTEST_TRANSLATED;
        let own = self.as_given(sense.clone());
        let is_before = |main: &MainOrf| {
            sense.start + scan.trimmed < self.strand.mirrored(main.span.clone()).start
        };
        OrfFeatures {
            length: log(orf.length() as usize),
            is_very_short: f32::from(orf.length() < SHORTEST_TRANSLATED),
            coding: root(coding),
            coding_mean: coding / (scored.len() / 3 + 5) as f32,
            lead: root(lead),
            back_lead: root(coding - back),
            has_start: f32::from(orf.has_start),
            has_stop: f32::from(orf.has_stop),
            start_score: self.finder.start_score(scan, orf),
            before: log(sense.start),
            after: log(scan.bases.len() - orf.end as usize),
            upstream_starts: log(self.starts_before(sense.start)),
            upstream_orfs: log(first_orfs.filter(is_upstream).count()),
            words: log(words.count),
            hits: root(words.tally.hits as f32),
            known_share: words.known_share(),
            known_start: f32::from(words.is_start_known && orf.has_start),
            known_end: f32::from(words.is_end_known && orf.has_stop),
            tandem_repeat: tandem_identity(self.level, &scan.bases, sense.clone()),
            gc: scan.composition.gc,
            cg_ratio: scan.composition.cg_ratio.min(2.0),
            has_main: f32::from(main.is_some()),
            in_main: main.map_or(0.0, |main| main.share_of(own.clone())),
            main_distance: main.map_or(0.0, |main| {
                log(main
                    .span
                    .start
                    .max(own.start)
                    .saturating_sub(main.span.end.min(own.end)))
            }),
            is_before_main: f32::from(main.is_some_and(is_before)),
            main_known_share: main.map_or(0.0, |main| main.known_share),
        }
    }
}
