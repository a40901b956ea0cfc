//! Where in an open run of codons a CDS starts, or whether it runs off the 5' end.

use super::Reading;
use super::reading::{log, root};
use crate::orf::{Orf, START};
use crate::proteins::WORD_BASES;
use crate::sequence::bases::codon_of;

/// So many methionines are tried, and so many starts of any kind.
const METHIONINES: usize = 3;
const MOST_STARTS: usize = 16;
/// So much is read on each side of a start, and of the stretch from one start to the next.
const NEAR: usize = 60;
const BETWEEN: usize = 180;

features! {
    /// Lengths and counts are logarithms, and scores are square roots. The claimed codons are those
    /// up to the next candidate, and the skipped ones those from the candidate before.
    StartFeatures {
        is_open: "whether the candidate is the 5' end, without a start codon",
        is_run_open: "whether no stop lies between the 5' end and the candidate",
        is_first_base: "whether it is at the strand's first base",
        skipped_starts: "methionines before it in its run",
        start_score: "fit of the bases around the start codon",
        before: "bases before it",
        upstream_starts: "start codons before it in any frame",
        next_upstream_starts: "start codons before the next candidate",
        length: "length of the ORF from here",
        after_coding: "codon-pair score just after it",
        after_lead: "that score's lead over the other frames",
        before_coding: "codon-pair score just before it",
        before_lead: "that score's lead over the other frames",
        claimed_length: "length of the claimed codons",
        claimed_coding: "their score",
        claimed_lead: "their lead over the other frames",
        claimed_words: "their protein words that were looked up",
        claimed_hits: "those that known proteins have",
        skipped_length: "length of the skipped codons",
        skipped_coding: "their score",
        skipped_lead: "their lead over the other frames",
        skipped_words: "their protein words that were looked up",
        skipped_hits: "those that known proteins have",
        known_start: "whether a known protein starts here",
        earlier_known_start: "whether one starts at an earlier candidate",
        later_known_start: "whether one starts at a later candidate",
        known_share: "share of the ORF that looks like known protein",
        gc: "the strand's G+C share",
        cg_ratio: "the strand's CG pairs over their expected number",
    }
}

impl Reading<'_> {
    /// The ORFs of an open `run` from its 5' end and from its first starts, before the base `limit`.
    pub(super) fn start_candidates(&self, run: Orf, limit: u32) -> Vec<Orf> {
        let (mut candidates, mut from, mut methionines) = (Vec::new(), run.start, 0);
        while methionines < METHIONINES
            && candidates.len() < MOST_STARTS
            && let Some(start) = self.frames().next_start(from, limit)
        {
            candidates.push(Orf {
                start,
                has_start: true,
                ..run
            });
            methionines += usize::from(self.scan.bases.codons()[start as usize] == START);
            from = start + 3;
        }
        if run.start < 3 && self.scan.bases.codons()[run.start as usize] != START {
            candidates.insert(0, run);
        }
        candidates
    }

    /// How much rarer than ATG a candidate's start codon is, in nats. The networks know only ATG.
    pub(super) fn start_rarity(&self, candidate: Orf) -> f32 {
        const USUAL: [u8; 2] = [codon_of(b"GTG"), codon_of(b"TTG")];
        let at = candidate.start as usize;
        match self.spelt_codon(at) {
            _ if !candidate.has_start || self.scan.bases.codons()[at] == START => 0.0,
            codon if USUAL.contains(&codon) => 1.5,
            _ => 4.0,
        }
    }

    /// The candidates for the start of `orf`, and their features.
    pub fn measure_starts_of(&mut self, orf: Orf, known_share: f32) -> Vec<(Orf, StartFeatures)> {
        let run = self.open_run(orf.start as usize);
        let candidates = self.start_candidates(run, latest_start(orf));
        let features = self.measure_starts(&candidates, known_share);
        candidates.into_iter().zip(features).collect()
    }

    pub(super) fn measure_starts(
        &mut self,
        candidates: &[Orf],
        known_share: f32,
    ) -> Vec<StartFeatures> {
        // A rare start codon is only a candidate, so the stretches run from methionine to methionine.
        let is_usual: Vec<bool> = candidates
            .iter()
            .map(|&orf| self.start_rarity(orf) == 0.0)
            .collect();
        let claimed = |index: usize| {
            let sense = candidates[index].sense();
            let next = (index + 1..candidates.len()).find(|&next| is_usual[next]);
            sense.start..next.map_or(sense.end, |next| candidates[next].start as usize)
        };
        let words = self.words((0..candidates.len()).map(|index| {
            let (claimed, sense) = (claimed(index), candidates[index].sense());
            let last_word_end = claimed.end.min(claimed.start + BETWEEN / 2) + WORD_BASES - 3;
            claimed.start..last_word_end.min(sense.end)
        }));
        let is_known = |index: usize| words[index].is_start_known && candidates[index].has_start;
        let (scan, mut all) = (&self.scan, Vec::<StartFeatures>::new());
        let starts_before = |at: usize| log(self.starts_before(at));
        for (index, &orf) in candidates.iter().enumerate() {
            let (sense, claimed) = (orf.sense(), claimed(index));
            let start = sense.start;
            let [after_coding, after_lead] =
                self.coding_and_lead(start..sense.end.min(start + NEAR));
            let [before_coding, before_lead] =
                self.coding_and_lead(start - (start / 3 * 3).min(NEAR)..start);
            let [coding, lead] =
                self.coding_and_lead(start..(claimed.end + 3).min(start + BETWEEN));
            let previous = (0..index)
                .rfind(|&earlier| is_usual[earlier])
                .or(index.checked_sub(1));
            let skipped = previous.map(|earlier| all[earlier]).unwrap_or_default();
            let methionines = (0..index).filter(|&at| is_usual[at] && candidates[at].has_start);
            all.push(StartFeatures {
                is_open: f32::from(!orf.has_start),
                is_run_open: f32::from(candidates[0].start < 3),
                is_first_base: f32::from(start == 0),
                skipped_starts: methionines.count() as f32,
                start_score: self.finder.start_score(scan, orf),
                before: log(start),
                upstream_starts: starts_before(start),
                next_upstream_starts: starts_before(claimed.end),
                length: log(sense.len()),
                after_coding: root(after_coding),
                after_lead: root(after_lead),
                before_coding: root(before_coding),
                before_lead: root(before_lead),
                claimed_length: log(claimed.len()),
                claimed_coding: root(coding),
                claimed_lead: root(lead),
                claimed_words: log(words[index].count),
                claimed_hits: root(words[index].tally.hits as f32),
                skipped_length: skipped.claimed_length,
                skipped_coding: skipped.claimed_coding,
                skipped_lead: skipped.claimed_lead,
                skipped_words: skipped.claimed_words,
                skipped_hits: skipped.claimed_hits,
                known_start: f32::from(is_known(index)),
                earlier_known_start: f32::from((0..index).any(is_known)),
                later_known_start: f32::from((index + 1..candidates.len()).any(is_known)),
                known_share,
                gc: scan.composition.gc,
                cg_ratio: scan.composition.cg_ratio.min(2.0),
            });
        }
        all
    }
}

/// A start is tried only before this base, since a later one would give up half of the ORF.
pub(super) fn latest_start(orf: Orf) -> u32 {
    orf.start + orf.length() / 2
}
