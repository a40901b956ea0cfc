//! Whether a CDS goes on beyond the stop at either end of its run, in the same frame or another.
//!
//! After an indel, the old frame runs on to a chance stop, and the new frame is open all that way.
//! So at each end there are only three candidates: the open runs of the three frames at that stop.

use std::ops::Range;

use super::Reading;
use super::reading::{log, root};
use crate::orf::Orf;
use crate::sequence::bases::codon_of;

/// An extension has at least this many bases. Its score, or that of its near part, reaches this.
const SHORTEST: usize = 72;
const LEAST_CODING: f32 = 0.0;
/// The bases of its near part, and the most that are scored.
const NEAR: usize = 90;
const SCORED: usize = 360;
/// An ORF that has left its frame has about this many bases of nonsense at that end.
const EDGE: usize = 48;

features! {
    /// Lengths and counts are logarithms, and scores are square roots.
    JoinFeatures {
        is_upstream: "whether the extension lies before the CDS",
        is_in_frame: "whether only a stop lies between them",
        is_past_tga: "whether that stop is TGA",
        length: "length of the extension",
        coding: "its codon-pair score",
        lead: "its lead over the other frames",
        near_coding: "score of its part next to the CDS",
        near_lead: "that part's lead over the other frames",
        words: "its protein words that were looked up",
        hits: "those that known proteins have",
        near_hits: "those in its part next to the CDS",
        known_far_end: "whether a known protein starts or ends where it does",
        is_open: "whether it runs off the end of the strand",
        has_start: "whether it has a start codon",
        own_start_offset: "bases from the junction to the first start codon after it",
        remainder: "bases beyond it",
        overlap: "bases in which both frames are open",
        overlap_gain: "what changing frame gains among those",
        lost_length: "bases of the ORF that the CDS gives up",
        edge_hits: "known protein words at the ORF's end next to the extension",
        edge_coding: "codon-pair score of that end",
        start_score: "fit of the bases around the start codon of an extension before the CDS",
        upstream_starts: "start codons before such an extension",
        own_start_score: "fit of the bases around the ORF's start codon",
        own_length: "length of the CDS",
        own_coding: "score of the part of the CDS next to the junction",
        own_lead: "that part's lead over the other frames",
        own_known_share: "share of the CDS that looks like known protein",
        gc: "the strand's G+C share",
        cg_ratio: "the strand's CG pairs over their expected number",
    }
}

/// A way for a CDS to go on.
#[derive(Debug, Clone)]
pub struct Join {
    /// The open run that it goes on in.
    pub run: Orf,
    /// The codons that it gains.
    pub extension: Range<usize>,
    /// The bases between the two pieces: one that is too many, two of a codon, or a stop.
    pub gap: Range<usize>,
    /// What speaks for it.
    pub features: JoinFeatures,
}

/// The `count` bases of `span` at its start, or at its end.
fn part(span: &Range<usize>, count: usize, at_end: bool) -> Range<usize> {
    match at_end {
        true => span.end - span.len().min(count)..span.end,
        false => span.start..span.end.min(span.start + count),
    }
}

impl Reading<'_> {
    /// The place of the stop before or after an open run, if there is one.
    pub(super) fn bounding_stop(run: Orf, is_upstream: bool) -> Option<usize> {
        let end = if is_upstream {
            run.start
        } else {
            run.end * u32::from(run.has_stop)
        };
        (end as usize).checked_sub(3)
    }

    /// The ways in which `piece` may go on at one end.
    pub fn joins(&mut self, piece: Orf, is_upstream: bool, known_share: f32) -> Vec<Join> {
        let own = self.open_run(piece.start as usize);
        let Some(stop) = Self::bounding_stop(own, is_upstream) else {
            return Vec::new();
        };
        let mut joins = Vec::new();
        for step in 1..=3 {
            let at = if is_upstream {
                stop.wrapping_sub(step)
            } else {
                stop + step
            };
            if at >= self.scan.bases.len() {
                continue;
            }
            let run = self.open_run(at);
            let first_start = || {
                self.frames()
                    .next_start(run.start, at as u32)
                    .map(|at| at as usize)
            };
            let extension = match is_upstream {
                false => at..run.sense().end,
                true if run.start < 3 => run.start as usize..run.sense().end.min(at + 3),
                true => first_start().unwrap_or(run.start as usize)..run.sense().end.min(at + 3),
            };
            // Two frames that are not both open at the stop cannot have met at one indel.
            let is_open_here = run.sense().contains(&at);
            if !is_open_here || extension.len() < SHORTEST {
                continue;
            }
            let codes = |count| self.coding(part(&extension, count, is_upstream)) >= LEAST_CODING;
            if codes(SCORED) || extension.len() > 2 * NEAR && codes(NEAR) {
                joins.extend(self.join(piece, own, run, extension, known_share));
            }
        }
        joins
    }

    fn join(
        &mut self,
        piece: Orf,
        own: Orf,
        run: Orf,
        extension: Range<usize>,
        known_share: f32,
    ) -> Option<Join> {
        let is_upstream = extension.start < own.start as usize;
        let (first, second) = match is_upstream {
            true => (
                Orf {
                    start: extension.start as u32,
                    ..run
                },
                Orf {
                    start: own.start,
                    ..piece
                },
            ),
            false => (piece, run),
        };
        let (gap, overlap, overlap_gain) = self.junction(first, second, is_upstream)?;
        let near = part(&extension, NEAR, is_upstream);
        let edge = part(&piece.sense(), EDGE, !is_upstream);
        let words = self.words([extension.clone(), near.clone(), edge.clone()].into_iter());
        let [coding, lead] = self.coding_and_lead(part(&extension, SCORED, is_upstream));
        let [near_coding, near_lead] = self.coding_and_lead(near);
        let kept = match is_upstream {
            true => gap.end..piece.sense().end,
            false => piece.start as usize..gap.start,
        };
        let [own_coding, own_lead] = self.coding_and_lead(part(&kept, 2 * NEAR, !is_upstream));
        let (length, composition) = (self.scan.bases.len(), self.scan.composition);
        let start_in = |from: usize, end: u32| self.frames().next_start(from as u32, end);
        let features = JoinFeatures {
            is_upstream: f32::from(is_upstream),
            is_in_frame: f32::from(gap.len() == 3),
            is_past_tga: f32::from(
                gap.len() == 3 && self.spelt_codon(gap.start) == codon_of(b"TGA"),
            ),
            length: log(extension.len()),
            coding: root(coding),
            lead: root(lead),
            near_coding: root(near_coding),
            near_lead: root(near_lead),
            words: log(words[0].count),
            hits: root(words[0].tally.hits as f32),
            near_hits: root(words[1].tally.hits as f32),
            known_far_end: f32::from(if is_upstream {
                words[0].is_start_known
            } else {
                words[0].is_end_known
            }),
            is_open: f32::from(Self::bounding_stop(run, is_upstream).is_none()),
            has_start: f32::from(start_in(extension.start, extension.end as u32).is_some()),
            own_start_offset: log(
                start_in(gap.end, second.end).unwrap_or(second.end) as usize - gap.end
            ),
            remainder: log(if is_upstream {
                extension.start
            } else {
                length - extension.end
            }),
            overlap: log(overlap),
            overlap_gain: root(overlap_gain),
            lost_length: log(piece.sense().len().saturating_sub(kept.len())),
            edge_hits: root(words[2].tally.hits as f32),
            edge_coding: root(self.coding(edge)),
            start_score: self.finder.start_score(
                &self.scan,
                Orf {
                    has_start: is_upstream && run.start >= 3,
                    ..first
                },
            ),
            upstream_starts: log(self.starts_before(extension.start * usize::from(is_upstream))),
            own_start_score: self.finder.start_score(&self.scan, piece) * f32::from(is_upstream),
            own_length: log(kept.len()),
            own_coding: root(own_coding),
            own_lead: root(own_lead),
            own_known_share: known_share,
            gc: composition.gc,
            cg_ratio: composition.cg_ratio.min(2.0),
        };
        Some(Join {
            run,
            extension,
            gap,
            features,
        })
    }

    /// The likeliest gap between two pieces, the bases in which it could lie, and what it gains over
    /// the gap that would leave the known piece longest.
    fn junction(
        &self,
        first: Orf,
        second: Orf,
        is_upstream: bool,
    ) -> Option<(Range<usize>, usize, f32)> {
        let (start, end) = (first.start as usize, first.sense().end);
        let width = (second.start as usize + 2 - start % 3) % 3 + 1;
        // Both pieces keep a codon.
        let earliest = (start + 3).max((second.start as usize).saturating_sub(width));
        let earliest = earliest + (start + 2 * earliest) % 3;
        let latest = end.min(second.sense().end.checked_sub(width + 3)?);
        let places = part(
            &(earliest <= latest).then_some(earliest..latest)?,
            SCORED,
            !is_upstream,
        );
        let ours = self.codon_scores(places.start - 3..places.end);
        let theirs = self.codon_scores(places.start + width..places.end + width + 3);
        let (mut sum, mut best, mut at) = (0.0, 0.0, places.start);
        for (codon, (ours, theirs)) in ours.zip(theirs).enumerate() {
            sum += ours - theirs;
            if sum > best {
                (best, at) = (sum, places.start + 3 * (codon + 1));
            }
        }
        let gain = if is_upstream { best } else { best - sum };
        Some((at..at + width, places.len(), gain))
    }
}
