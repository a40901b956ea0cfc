//! The closer look that the `universal` model takes at a strand that the quick features leave
//! unclear: more numbers, and the tokens that its network reads.

use fearless_simd::Level;

use super::{Counter, quick};
use crate::orf::scan::{CODONS, PAIRS};
use crate::orf::{Choice, Path, Scan, is_stop};
use crate::scoring::network::{BAGS, PARTS, VOCABULARY};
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
    ("rival_offset", "length before that ORF"),
    ("rival_has_start", "whether that ORF has a start codon"),
    (
        "path_score",
        "score of the best path, which may change frame",
    ),
    ("path_length", "length of that path"),
    ("path_coverage", "share of the transcript on the path"),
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
    ("orf_density", "ORFs per base"),
    ("trimmed_snr", "period-3 signal to noise"),
    ("trimmed_gc", "G+C share"),
    ("at_skew", "excess of A over T"),
    ("gc_skew", "excess of G over C"),
    ("cg_ratio", "CG pairs over their expected number"),
    ("ta_ratio", "TA pairs over their expected number"),
    ("tg_ratio", "TG pairs over their expected number"),
];

/// The network reads this many codons of a region, and this many bases of the whole.
const MOST_CODONS: usize = 200;
const MOST_BASES: usize = 2000;
/// Ambiguous codons on both sides of a region let the network see its ends.
const MARGIN: [u16; 3] = [AMBIGUOUS_CODON as u16; 3];
/// Bases at each end of the transcript that have a vocabulary of their own.
const END_BASES: usize = 60;
/// Codons read by position, from this many before the ORF's start.
const NEAR_START: usize = 16;
const BEFORE_START: usize = 5;
const _: () = assert!(3 * PAIRS + NEAR_START * CODONS == VOCABULARY && BAGS == 4);

/// Reusable buffers, and what was last seen.
#[derive(Debug, Default)]
pub struct CloseLook {
    /// The tokens of the network's regions and bags, one part after another.
    pub tokens: Vec<u16>,
    /// How many tokens each part has.
    pub sizes: [usize; PARTS],
    path: Path,
    counter: Counter,
}

impl CloseLook {
    /// The features of a scored strand and its two likeliest ORFs. Also fills the tokens.
    pub fn at(&mut self, level: Level, scan: &Scan, choices: [Option<Choice>; 2]) -> [f32; WIDTH] {
        self.path.find(scan);
        let [orf, rival] = choices.map(|choice| choice.unwrap_or_default().orf);
        self.tokenise(
            scan,
            [orf, rival].map(|orf| orf.start as usize..orf.end as usize),
        );

        let (path, length) = (&self.path, scan.bases.len() as f32);
        let codon = |at: u32| scan.bases.codons()[at as usize];
        let codons = path.codons.len().max(1) as f32;
        let (first, last) = (path.codons.first(), path.codons.last());
        let (first, end) = (
            first.map_or(0, |&at| at) as f32,
            last.map_or(0, |at| at + 3) as f32,
        );
        let (mut by_frame, mut runs, mut longest_run, mut in_orf) = ([0.0; 3], 0, 0, 0);
        for run in path.runs() {
            for (shift, sum) in by_frame.iter_mut().enumerate() {
                let whole = run
                    .len()
                    .min(scan.bases.len().saturating_sub(run.start) / 3 * 3);
                *sum += scan.coding(run.start + shift..run.start + shift + whole);
            }
            (runs, longest_run) = (runs + 1, longest_run.max(run.len()));
            if run.start % 3 == orf.start as usize % 3 {
                in_orf += (run.start.max(orf.start as usize)..run.end.min(orf.end as usize)).len();
            }
        }
        let counts = self.counter.count(level, &scan.bases);
        let [a, c, g, t] = counts.monomers().map(|count| count as f32 + 1.0);
        let ratio = |dimer: usize, product: f32| counts.dimers[dimer] as f32 * length / product;
        let mut row = [0.0; WIDTH];
        row[..quick::WIDTH].copy_from_slice(&quick::of(scan, choices));
        row[quick::WIDTH..].copy_from_slice(&[
            scan.coding(rival.sense()),
            rival.start as f32,
            f32::from(rival.has_start),
            path.score,
            end - first,
            (end - first) / length,
            path.score / codons,
            (by_frame[0] - by_frame[1]) / codons,
            (by_frame[0] - by_frame[2]) / codons,
            (runs.max(1) - 1) as f32,
            path.codons.iter().filter(|&&at| is_stop(codon(at))).count() as f32,
            longest_run as f32,
            first,
            length - end,
            in_orf as f32 / (3.0 * codons),
            repetition(&self.tokens[self.sizes[0] + self.sizes[1]..][..self.sizes[2]]),
            repetition(&self.tokens[..self.sizes[0]]),
            scan.frames.from_start().len() as f32 / length,
            counts.signal_to_noise(),
            (g + c) / (a + c + g + t),
            (a - t) / (a + t),
            (g - c) / (g + c),
            ratio(0b01_10, c * g),
            ratio(0b11_00, t * a),
            ratio(0b11_10, t * g),
        ]);
        row
    }

    fn tokenise(&mut self, scan: &Scan, [orf, rival]: [std::ops::Range<usize>; 2]) {
        let (codons, pairs, tokens) = (scan.bases.codons(), scan.pairs(), &mut self.tokens);
        tokens.clear();
        let mut ends = [0; PARTS];
        for (part, span) in [orf.clone(), rival].into_iter().enumerate() {
            let whole = codons[span].as_chunks::<3>().0.iter();
            tokens.extend(MARGIN);
            tokens.extend(whole.take(MOST_CODONS).map(|codon| u16::from(codon[0])));
            tokens.extend(MARGIN);
            ends[part] = tokens.len();
        }
        let on_path = self.path.codons.iter().take(MOST_CODONS);
        tokens.extend(MARGIN);
        tokens.extend(on_path.map(|&at| u16::from(codons[at as usize])));
        tokens.extend(MARGIN);
        ends[2] = tokens.len();
        let bags = [
            &pairs[..pairs.len().min(MOST_BASES)],
            &pairs[..pairs.len().min(END_BASES)],
            &pairs[pairs.len().saturating_sub(END_BASES)..],
        ];
        for (bag, pairs) in bags.into_iter().enumerate() {
            tokens.extend(pairs.iter().map(|pair| pair + (bag * PAIRS) as u16));
            ends[3 + bag] = tokens.len();
        }
        tokens.extend((0..NEAR_START).map(|place| {
            let at = (orf.start + 3 * place).wrapping_sub(3 * BEFORE_START);
            let codon = *codons.get(at).unwrap_or(&AMBIGUOUS_CODON);
            (3 * PAIRS + place * CODONS) as u16 + u16::from(codon)
        }));
        ends[6] = tokens.len();
        self.sizes =
            std::array::from_fn(|part| ends[part] - if part > 0 { ends[part - 1] } else { 0 });
    }
}

/// The chance that two of a region's amino acids are the same: high in repeats.
fn repetition(region: &[u16]) -> f32 {
    let (mut counts, mut equal_pairs) = ([0u32; 32], 0);
    let codons = &region[MARGIN.len()..region.len() - MARGIN.len()];
    for &codon in codons {
        let count = &mut counts[usize::from(STANDARD[usize::from(codon)] % 32)];
        equal_pairs += *count;
        *count += 1;
    }
    2.0 * equal_pairs as f32 / (codons.len() * codons.len().saturating_sub(1)).max(1) as f32
}
