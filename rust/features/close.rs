//! The closer look that the `universal` model takes at a strand that the quick features leave
//! unclear: more numbers, and the tokens that its network reads.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::quick;
use crate::orf::scan::PairScores;
use crate::orf::{Orf, Path, Reading, Scan};
use crate::scoring::network::{PARTS, REGIONS, TAPS};
use crate::sequence::GeneticCode;
use crate::sequence::bases::AMBIGUOUS_CODON;
use crate::sequence::genetic_code::STANDARD;

/// The number of features: the quick ones, then [`FEATURES`].
pub const WIDTH: usize = quick::WIDTH + FEATURES.len();

/// Each added feature's name and meaning, in order.
pub const FEATURES: [(&str, &str); 21] = [
    (
        "head_coding",
        "codon-pair score of the ORF's first 20 codons",
    ),
    ("before_coding", "score just before the ORF, in its frame"),
    (
        "before_shifted",
        "score just before the ORF, in the better other frame",
    ),
    ("after_coding", "score just after the ORF, in its frame"),
    (
        "after_shifted",
        "score just after the ORF, in the better other frame",
    ),
    (
        "back_stretch",
        "best coding stretch of the other strand, nearby",
    ),
    ("back_margin", "best stretch's lead over the other strand's"),
    (
        "back_orf_length",
        "length of the other strand's longest ORF, nearby",
    ),
    (
        "back_orf_margin",
        "the ORF's lead in codon-pair score over the other strand's",
    ),
    (
        "path_score",
        "score of the best coding path, which may change frame",
    ),
    ("path_length", "length of the best coding path"),
    ("path_mean", "score of the best coding path per codon"),
    (
        "path_frame2_margin",
        "best coding path's score per codon over its second frame",
    ),
    (
        "path_frame3_margin",
        "best coding path's score per codon over its third frame",
    ),
    ("path_shifts", "changes of frame on the best coding path"),
    ("path_stops", "stop codons on the best coding path"),
    (
        "path_longest_run",
        "longest part of the best coding path in one frame",
    ),
    ("path_offset", "length before the best coding path"),
    ("path_remainder", "length after the best coding path"),
    (
        "path_in_orf",
        "share of the best coding path in the ORF and its frame",
    ),
    (
        "path_repetition",
        "how often two amino acids of the best coding path are equal",
    ),
];

/// Bases that are scored inside the ORF's start, and outside both its ends.
const INSIDE: usize = 60;
const OUTSIDE: usize = 90;
/// The network reads this many codons of a region, and this many bases of a bag.
const MOST_CODONS: usize = 180;
const MOST_BASES: usize = 600;
/// The ORF's first codons and a few before are a region of their own, for signal peptides.
const HEAD_CODONS: usize = 24;
const LEADER_CODONS: usize = 4;
/// Ambiguous codons after the ORF let the network see its end.
const MARGIN: [u8; 2] = [AMBIGUOUS_CODON; 2];
/// The other strand is read this far beyond the ORF and the path.
const NEARBY: usize = 120;

/// Reusable buffers, and what was last seen.
#[derive(Debug, Default)]
pub struct CloseLook {
    /// The tokens of the network's regions and bags, one part after another.
    pub tokens: Vec<u8>,
    /// How many tokens each part has.
    pub sizes: [usize; PARTS],
    path: Path,
    front: Scan,
    back: Scan,
}

impl CloseLook {
    /// All features of a strand whose quick ones are known. Also fills the tokens.
    pub fn at(
        &mut self,
        level: Level,
        reading: Reading,
        known: &[f32; quick::WIDTH],
        scores: &PairScores,
        code: &GeneticCode,
    ) -> [f32; WIDTH] {
        let (orf, scored) = quick::recall(known);
        self.front.load(level, reading, code);
        self.front.score(level, scores, scored);
        self.front.stretches(level);
        dispatch!(level, _ => self.path.find(&self.front, self.front.stretches.span()));
        let on_path = self.tokenise(orf);
        let (scan, path, sense) = (&self.front, self.path.span(), orf.sense());

        // The back of a CDS looks coding too, but less so than its front.
        let start = path.start.min(sense.start).saturating_sub(NEARBY);
        let end = (path.end.max(sense.end) + NEARBY).min(scored.min(scan.core_length()));
        let near = reading.window(scan.trimmed + start.min(end)..scan.trimmed + end);
        self.back.load(level, near.flipped(), code);
        self.back.survey(level, scores);
        let back_stretch = self.back.stretches(level).by_frame[0];
        let back = self.back.frames.longest();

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
        let (inside, codons) = (
            sense.len().min(INSIDE),
            self.path.codon_count().max(1) as f32,
        );
        let mut row = [0.0; WIDTH];
        row[..quick::WIDTH].copy_from_slice(known);
        row[quick::WIDTH..].copy_from_slice(&[
            scan.coding(sense.start..sense.start + inside),
            before[0],
            before[1].max(before[2]),
            after[0],
            after[1].max(after[2]),
            back_stretch,
            scan.stretches.by_frame[0] - back_stretch,
            back.length() as f32,
            scan.coding(sense) - self.back.coding(back.sense()),
            self.path.score,
            path.len() as f32,
            self.path.score / codons,
            (by_frame[0] - by_frame[1]) / codons,
            (by_frame[0] - by_frame[2]) / codons,
            (runs.max(1) - 1) as f32,
            stops as f32,
            longest_run as f32,
            path.start as f32,
            scan.bases.len() as f32 - path.end as f32,
            on_path as f32 / codons,
            path_repetition,
        ]);
        row
    }

    /// Regions: the ORF's head, its rest, and the path outside it. Bags: before, in and after it.
    ///
    /// Returns how many of the path's codons are the ORF's.
    fn tokenise(&mut self, orf: Orf) -> usize {
        let scan = &self.front;
        let (codons, tokens) = (&scan.bases.codons()[..scan.bases.len()], &mut self.tokens);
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
        let mut ends = [0; PARTS + 1];
        tokens.clear();
        tokens.extend((1..=LEADER_CODONS).rev().map(leader));
        tokens.extend(in_frame.clone().take(HEAD_CODONS));
        ends[1] = tokens.len();
        tokens.extend(in_frame.take(MOST_CODONS).skip(HEAD_CODONS + 1 - TAPS));
        tokens.extend(MARGIN);
        ends[2] = tokens.len();
        for run in self.path.runs() {
            let shared = if run.start % 3 == start % 3 {
                start..end
            } else {
                0..0
            };
            for outside in [
                run.start..run.end.min(shared.start),
                run.start.max(shared.end)..run.end,
            ] {
                tokens.extend(outside.step_by(3).map(|at| scan.bases.codons()[at]));
            }
        }
        let shared = self.path.codon_count() - (tokens.len() - ends[2]);
        tokens.truncate(ends[2] + MOST_CODONS);
        ends[3] = tokens.len();
        let bags = [
            start.saturating_sub(MOST_BASES)..start,
            start..end,
            end..codons.len(),
        ];
        for (bag, span) in bags.into_iter().enumerate() {
            tokens.extend_from_slice(&codons[span.start..span.end.min(span.start + MOST_BASES)]);
            ends[REGIONS + bag + 1] = tokens.len();
        }
        self.sizes = std::array::from_fn(|part| ends[part + 1] - ends[part]);
        shared
    }
}

/// The chance that two codons mean the same, which is high in repeats, and the number of stops.
fn repetition(scan: &Scan, runs: impl Iterator<Item = Range<usize>>) -> (f32, u32) {
    let (mut counts, mut total) = ([0u32; 32], 0.0);
    for run in runs {
        let (codons, _) = scan.bases.codons()[run].as_chunks::<3>();
        total += codons.len() as f32;
        for codon in codons {
            counts[usize::from(STANDARD[usize::from(codon[0])] % 32)] += 1;
        }
    }
    let squares = counts
        .iter()
        .map(|&count| u64::from(count).pow(2))
        .sum::<u64>() as f32;
    // No amino acid is J, whose place the stop takes.
    (
        (squares - total) / (total * (total - 1.0)).max(1.0),
        counts[usize::from(b'*' % 32)],
    )
}
