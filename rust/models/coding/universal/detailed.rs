//! The features that are measured only for a strand that the quick trees leave unclear.

use std::ops::Range;

use fearless_simd::dispatch;

use super::Tokens;
use super::evidence::StrandEvidence;
use super::quick::QuickLook;
use crate::orf::{CodingPath, Orf, OrfSearch, Scan};
use crate::sequence::Strand;
use crate::sequence::genetic_code::STANDARD;

features! {
    /// What the network and the final trees may judge beside the quick features.
    DetailedFeatures {
        head_coding: "codon-pair score of the ORF's first 20 codons",
        before_coding: "score just before the ORF, in its frame",
        before_shifted: "score just before the ORF, in the better other frame",
        after_coding: "score just after the ORF, in its frame",
        after_shifted: "score just after the ORF, in the better other frame",
        back_stretch: "best coding stretch of the other strand, nearby",
        back_margin: "best stretch's lead over the other strand's",
        back_orf_length: "length of the other strand's longest ORF, nearby",
        back_orf_margin: "the ORF's lead in codon-pair score over the other strand's",
        path_score: "score of the best coding path, which may change frame",
        path_length: "length of the best coding path",
        path_mean: "score of the best coding path per codon",
        path_frame2_margin: "best coding path's score per codon over its second frame",
        path_frame3_margin: "best coding path's score per codon over its third frame",
        path_shifts: "changes of frame on the best coding path",
        path_stops: "stop codons on the best coding path",
        path_longest_run: "longest part of the best coding path in one frame",
        path_offset: "length before the best coding path",
        path_remainder: "length after the best coding path",
        path_in_orf: "share of the best coding path in the ORF and its frame",
        path_repetition: "how often two amino acids of the best coding path are equal",
    }
}

/// Bases that are scored inside the ORF's start, and outside both its ends.
const INSIDE: usize = 60;
const OUTSIDE: usize = 90;
/// The other strand is read this far beyond the ORF and the path.
const NEARBY: usize = 120;

/// Reusable buffers.
#[derive(Debug, Default)]
pub struct DetailMeter {
    /// What the network reads of the strand that was last measured.
    pub tokens: Tokens,
    path: CodingPath,
    other_strand: Scan,
}

/// All that is measured of a strand, but for the network's score.
#[derive(Clone, Copy)]
pub struct DetailedLook {
    /// The quick look, at the ORF that stands in the end.
    pub quick: QuickLook,
    /// The features of composition.
    pub features: DetailedFeatures,
    /// Those of the protein words.
    pub evidence: StrandEvidence,
    /// Whether another ORF than the one that composition chose is a known protein.
    pub has_known_rival: bool,
}

impl DetailMeter {
    /// Measures a strand, and fills [`Self::tokens`]. If it `may_overrule`, and another ORF than
    /// that of `quick` is a known protein, that one becomes the search's best.
    pub fn look(
        &mut self,
        search: &mut OrfSearch,
        strand: Strand,
        quick: QuickLook,
        may_overrule: bool,
    ) -> DetailedLook {
        search.score(strand, quick.features.scored_length as usize);
        search.scan.find_stretches(search.level);
        self.look_at_last(search, strand, quick, may_overrule)
    }

    /// The same for the strand that the search still holds from its quick look.
    pub fn look_at_last(
        &mut self,
        search: &mut OrfSearch,
        strand: Strand,
        mut quick: QuickLook,
        may_overrule: bool,
    ) -> DetailedLook {
        let (mut match_elsewhere, known) = search.consult_proteins(quick.orf);
        if may_overrule && known.is_some() {
            match_elsewhere = search.matches.within(quick.orf.sense()).best;
            search.choose();
            search.rival = std::mem::replace(&mut search.best, known);
            quick = QuickLook::at_last(search);
        }
        DetailedLook {
            features: self.measure(search, strand, quick.orf),
            evidence: StrandEvidence::of(search, quick.orf, match_elsewhere),
            has_known_rival: known.is_some(),
            quick,
        }
    }

    fn measure(&mut self, search: &OrfSearch, strand: Strand, orf: Orf) -> DetailedFeatures {
        let (level, scored) = (search.level, search.scan.scored);
        let scan = &search.scan;
        dispatch!(level, _ => self.path.find(scan, scan.stretches.span()));
        let codons_in_orf = self.tokens.fill(scan, orf, &self.path);
        let (path, sense) = (self.path.span(), orf.sense());

        // The reverse complement of a CDS looks coding too, but less so than the CDS itself.
        let start = path.start.min(sense.start).saturating_sub(NEARBY);
        let end = (path.end.max(sense.end) + NEARBY).min(scored.min(scan.core_length()));
        let near = strand.window(scan.trimmed + start.min(end)..scan.trimmed + end);
        let back = &mut self.other_strand;
        back.load(level, near.flipped(), search.code);
        back.frames.find(level, &back.bases);
        back.score_as_needed(level, &search.finder.pairs);
        let back_stretch = back.find_stretches(level).by_frame[0];
        let back_orf = back.frames.longest();

        let in_frames =
            |span: Range<usize>| [0, 1, 2].map(|n| scan.coding(span.start + n..span.end + n));
        let before = in_frames(sense.start - (sense.start / 3 * 3).min(OUTSIDE)..sense.start);
        let after = in_frames(orf.end as usize..orf.end as usize + OUTSIDE);
        let (mut by_frame, mut runs, mut longest_run) = ([0.0; 3], 0, 0);
        for run in self.path.runs() {
            (runs, longest_run) = (runs + 1, longest_run.max(run.len()));
            for (sum, score) in by_frame.iter_mut().zip(in_frames(run.clone())) {
                *sum += score;
            }
        }
        let (path_repetition, stops) = repetition(scan, self.path.runs());
        let codons = self.path.codon_count().max(1) as f32;
        DetailedFeatures {
            head_coding: scan.coding(sense.start..sense.start + sense.len().min(INSIDE)),
            before_coding: before[0],
            before_shifted: before[1].max(before[2]),
            after_coding: after[0],
            after_shifted: after[1].max(after[2]),
            back_stretch,
            back_margin: scan.stretches.by_frame[0] - back_stretch,
            back_orf_length: back_orf.length() as f32,
            back_orf_margin: scan.coding(sense) - back.coding(back_orf.sense()),
            path_score: self.path.score,
            path_length: path.len() as f32,
            path_mean: self.path.score / codons,
            path_frame2_margin: (by_frame[0] - by_frame[1]) / codons,
            path_frame3_margin: (by_frame[0] - by_frame[2]) / codons,
            path_shifts: (runs.max(1) - 1) as f32,
            path_stops: stops as f32,
            path_longest_run: longest_run as f32,
            path_offset: path.start as f32,
            path_remainder: scan.bases.len() as f32 - path.end as f32,
            path_in_orf: codons_in_orf as f32 / codons,
            path_repetition,
        }
    }
}

/// The chance that two codons mean the same, which is high in repeats, and the number of stops.
fn repetition(scan: &Scan, runs: impl Iterator<Item = Range<usize>>) -> (f32, u32) {
    // Letters are counted by their place in the alphabet. The stop falls on J, which is free.
    let (mut counts, mut total) = ([0u32; 32], 0.0);
    for run in runs {
        let (codons, _) = scan.bases.codons()[run].as_chunks::<3>();
        total += codons.len() as f32;
        for codon in codons {
            counts[usize::from(STANDARD[usize::from(codon[0])] % 32)] += 1;
        }
    }
    let squares: u64 = counts.iter().map(|&count| u64::from(count).pow(2)).sum();
    let repetition = (squares as f32 - total) / (total * (total - 1.0)).max(1.0);
    (repetition, counts[usize::from(b'*' % 32)])
}
