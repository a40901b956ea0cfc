//! The closer look that the `universal` model takes at a strand that the quick features leave
//! unclear: more numbers, and the tokens that its network reads.

use fearless_simd::Level;

use super::{Counter, quick};
use crate::orf::{Choice, Finder, Orf, Path, Reading, Scan};
use crate::scoring::network::{PARTS, REGIONS, TAPS};
use crate::sequence::GeneticCode;
use crate::sequence::bases::AMBIGUOUS_CODON;
use crate::sequence::genetic_code::STANDARD;

/// The number of features: the quick ones, then [`FEATURES`].
pub const WIDTH: usize = quick::WIDTH + FEATURES.len();

/// Each added feature's name and meaning, in order.
pub const FEATURES: [(&str, &str); 25] = [
    (
        "rival_coding",
        "codon-pair score of the second likeliest ORF",
    ),
    (
        "back_stretch",
        "best coding stretch of the other strand, nearby",
    ),
    ("back_margin", "best stretch's lead over the other strand's"),
    (
        "back_orf_length",
        "length of the other strand's likeliest ORF, nearby",
    ),
    (
        "back_orf_margin",
        "the ORF's lead in the finder's score over that one",
    ),
    (
        "path_score",
        "score of the best path, which may change frame",
    ),
    ("path_length", "length of that path"),
    ("path_mean", "score of the path per codon"),
    (
        "path_frame2_margin",
        "path's score per codon over its second frame",
    ),
    (
        "path_frame3_margin",
        "path's score per codon over its third frame",
    ),
    ("path_shifts", "changes of frame on the path"),
    ("path_stops", "stop codons on the path"),
    ("path_longest_run", "longest part of the path in one frame"),
    ("path_offset", "length before the path"),
    ("path_remainder", "length after the path"),
    ("path_in_orf", "share of the path in the ORF and its frame"),
    (
        "path_repetition",
        "how often two amino acids of the path are equal",
    ),
    (
        "orf_repetition",
        "how often two amino acids of the ORF are equal",
    ),
    ("trimmed_snr", "period-3 signal to noise"),
    ("trimmed_gc", "G+C share"),
    ("at_skew", "excess of A over T"),
    ("gc_skew", "excess of G over C"),
    ("cg_ratio", "CG pairs over their expected number"),
    ("ta_ratio", "TA pairs over their expected number"),
    ("tg_ratio", "TG pairs over their expected number"),
];

/// The network reads this many codons of a region, and this many bases of a bag.
const MOST_CODONS: usize = 180;
const MOST_BASES: usize = 800;
/// The ORF's first codons and a few before are a region of their own, for signal peptides.
const HEAD_CODONS: usize = 24;
const LEADER_CODONS: usize = 4;
/// Ambiguous codons after the ORF let the network see its end.
const MARGIN: [u8; 2] = [AMBIGUOUS_CODON; 2];
/// The other strand is read this far beyond the ORF and the path.
const NEARBY: usize = 120;

/// A strand that has been read, with its stretches found.
#[derive(Clone, Copy)]
pub struct Strand<'a> {
    /// Its letters.
    pub reading: Reading<'a>,
    /// Its scores.
    pub scan: &'a Scan,
    /// Its two likeliest ORFs.
    pub choices: [Option<Choice>; 2],
}

/// Reusable buffers, and what was last seen.
#[derive(Debug, Default)]
pub struct CloseLook {
    /// The tokens of the network's regions and bags, one part after another.
    pub tokens: Vec<u8>,
    /// How many tokens each part has.
    pub sizes: [usize; PARTS],
    path: Path,
    counter: Counter,
    back: Scan,
}

impl CloseLook {
    /// The added features of a strand. Also fills the tokens.
    pub fn at(
        &mut self,
        level: Level,
        strand: Strand,
        finder: &Finder,
        code: &GeneticCode,
    ) -> [f32; FEATURES.len()] {
        let scan = strand.scan;
        self.path.find(scan, scan.stretches.span());
        let [choice, rival] = strand.choices.map(Option::unwrap_or_default);
        let (orf, path) = (choice.orf, self.path.span());
        let on_path = self.tokenise(scan, orf);

        // The back of a CDS looks coding too, but less so than its front.
        let start = path.start.min(orf.start as usize).saturating_sub(NEARBY);
        let end = (path.end.max(orf.end as usize) + NEARBY).min(scan.scored);
        let near = strand
            .reading
            .window(scan.trimmed + start..scan.trimmed + end.min(scan.core_length()));
        self.back.load(level, near.flipped(), code);
        self.back.survey(level, &finder.pairs);
        let back_stretch = self.back.stretches(level).by_frame[0];
        let back = finder.likeliest(level, &self.back)[0].unwrap_or_default();

        let (length, codons) = (
            scan.bases.len() as f32,
            self.path.codons.len().max(1) as f32,
        );
        let (mut by_frame, mut runs, mut longest_run) = ([0.0; 3], 0, 0);
        for run in self.path.runs() {
            for (shift, sum) in by_frame.iter_mut().enumerate() {
                *sum += scan.coding(run.start + shift..run.end + shift);
            }
            (runs, longest_run) = (runs + 1, longest_run.max(run.len()));
        }
        let path_codons = self
            .path
            .codons
            .iter()
            .map(|&at| scan.bases.codons()[at as usize]);
        let orf_codons = scan.bases.codons()[orf.sense()].iter().step_by(3).copied();
        let (path_repetition, stops) = repetition(path_codons);
        let counts = self.counter.count(level, &scan.bases);
        let [a, c, g, t] = counts.monomers().map(|count| count as f32 + 1.0);
        let ratio = |dimer: usize, product: f32| counts.dimers[dimer] as f32 * length / product;
        [
            scan.coding(rival.orf.sense()),
            back_stretch,
            scan.stretches.by_frame[0] - back_stretch,
            back.orf.length() as f32,
            choice.score - back.score,
            self.path.score,
            path.len() as f32,
            self.path.score / codons,
            (by_frame[0] - by_frame[1]) / codons,
            (by_frame[0] - by_frame[2]) / codons,
            (runs.max(1) - 1) as f32,
            stops as f32,
            longest_run as f32,
            path.start as f32,
            length - path.end as f32,
            on_path as f32 / codons,
            path_repetition,
            repetition(orf_codons).0,
            counts.signal_to_noise(),
            (g + c) / (a + c + g + t),
            (a - t) / (a + t),
            (g - c) / (g + c),
            ratio(0b01_10, c * g),
            ratio(0b11_00, t * a),
            ratio(0b11_10, t * g),
        ]
    }

    /// Regions: the ORF's head, its rest, and the path outside it. Bags: before, in and after it.
    ///
    /// Returns how many of the path's codons are the ORF's.
    fn tokenise(&mut self, scan: &Scan, orf: Orf) -> usize {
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
        let shared = self.path.codons.len() - (tokens.len() - ends[2]);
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
fn repetition(codons: impl ExactSizeIterator<Item = u8>) -> (f32, u32) {
    let (mut counts, total) = ([0u32; 64], codons.len() as f32);
    for codon in codons {
        counts[usize::from(STANDARD[usize::from(codon)] % 64)] += 1;
    }
    let squares: f32 = counts
        .iter()
        .map(|&count| u64::from(count).pow(2))
        .sum::<u64>() as f32;
    (
        (squares - total) / (total * (total - 1.0)).max(1.0),
        counts[usize::from(b'*')],
    )
}
