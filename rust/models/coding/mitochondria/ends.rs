//! Places the start and the stop of a mitochondrial gene.
//!
//! A third of some genes' codons could be the start, and the stop may be a lone T that only
//! polyadenylation turns into TAA. So each candidate is scored, in nats, by its codon and by its
//! distance from where the gene's motifs put that end.

use super::GeneMatch;
use super::genes::Shape;
use crate::orf::{LocatedOrf, Orf};
use crate::sequence::Strand;
use crate::sequence::bases::{code, codon_of};

/// The start codons, and how much likelier each is to start a gene than to lie near its start, in
/// vertebrates and in invertebrates. NCBI's table 2 has no TTG.
const STARTS: [(u8, [f32; 2]); 6] = [
    (codon_of(b"ATG"), [4.0, 3.0]),
    (codon_of(b"GTG"), [2.0, 0.5]),
    (codon_of(b"ATA"), [0.5, 0.5]),
    (codon_of(b"ATT"), [0.0, 0.7]),
    (codon_of(b"ATC"), [-1.0, 0.3]),
    (codon_of(b"TTG"), [f32::NEG_INFINITY, 0.0]),
];
/// A mitochondrial mRNA begins with its start codon, or at most this many bases before it.
const LONGEST_LEADER: usize = 3;
const NO_LEADER: f32 = 6.0;
const SHORT_LEADER: f32 = 3.0;
/// An ORF that runs off an end of the record.
const OPEN_END: f32 = -2.0;
/// A stop at the record's 3' end, or just before its tail.
const LAST_CODON: f32 = 7.0;
/// A T inside the record, where the next gene has not been cut off yet.
const UNCUT_STOP: f32 = -2.0;
/// Bases outside a gene seldom go on for long without a stop, so each one left out costs this.
const BASE_LEFT_OUT: f32 = 0.02;
/// What a motif must score to place an end.
const CLEAR_MOTIF: f32 = 2.0;
const SHORTEST_ORF: usize = 90;

/// Where an end should lie, in bases along the strand.
#[derive(Clone, Copy)]
struct Expected {
    at: f32,
    spread: f32,
}

impl Expected {
    /// The cost of an end at `at`. It grows slowly, since some species have long extensions.
    fn cost(self, at: f32) -> f32 {
        2.5 * ((at - self.at).abs() / self.spread).ln_1p()
    }
}

/// The start and the stop, each from its own motif or else from the other.
fn expected(found: &GeneMatch, first: usize) -> [Expected; 2] {
    let Shape {
        lead,
        trail,
        length,
    } = found.shape();
    let [head, tail] = found.motifs;
    let (start, stop) = (head.at - lead[0], tail.at + trail[0]);
    let codons = (found.span.len() / 3) as f32;
    let ends = match [head, tail].map(|motif| motif.score >= CLEAR_MOTIF) {
        [true, true] if start < stop => [(start, lead[1]), (stop, trail[1])],
        [true, _] => [(start, lead[1]), (start + length[0], 2.0 * length[1])],
        [false, true] => [(stop - length[0], 2.0 * length[1]), (stop, trail[1])],
        [false, false] => [(0.0, 10.0), (codons, 10.0)],
    };
    ends.map(|(codon, spread)| Expected {
        at: first as f32 + 3.0 * codon,
        spread: 3.0 * spread,
    })
}

/// The cost of open bases outside the ORF. Past a point, they are rather another gene's.
fn left_out(from: usize, to: usize) -> f32 {
    BASE_LEFT_OUT * to.saturating_sub(from).min(SHORTEST_ORF) as f32
}

fn likeliest<T>(candidates: impl Iterator<Item = (T, f32)>) -> Option<(T, f32)> {
    let possible = candidates.filter(|(_, score)| score.is_finite());
    possible.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// The ORF on a strand that lost `trimmed` bases at its 5' end, and the score of its ends.
pub fn place(found: &GeneMatch, strand: Strand, trimmed: usize) -> Option<(LocatedOrf, f32)> {
    let (first, last) = (found.span.start + trimmed, found.span.end + trimmed);
    let (length, is_open) = (strand.letters.len(), found.span.start < 3);
    let [expected_start, expected_stop] = expected(found, first);

    // The Ts of a leading TTG were trimmed with the head.
    let from = if is_open && first >= 3 {
        first - 3
    } else {
        first
    };
    let starts = (from..last.saturating_sub(SHORTEST_ORF))
        .step_by(3)
        .filter_map(|at| {
            let (_, scores) = STARTS
                .iter()
                .find(|(start, _)| *start == strand.codon(at))?;
            let leader = match at.saturating_sub(trimmed) {
                0 => NO_LEADER,
                1..=LONGEST_LEADER => SHORT_LEADER,
                _ => 0.0,
            };
            let score = scores[usize::from(found.code.number() != 2)] + leader;
            Some((
                Some(at),
                score - left_out(first, at) - expected_start.cost(at as f32),
            ))
        });
    let open = (
        None,
        OPEN_END - expected_start.cost(expected_start.at.min(first as f32)),
    );
    let (start, start_score) = likeliest(starts.chain(is_open.then_some(open)))?;

    let is_t = |at: usize| at < length && strand.base(at) == code(b'T');
    let is_tail = |from: usize| (from..length).all(|at| strand.base(at) == code(b'A'));
    let stop = if last + 3 <= length && found.code.amino_acid(strand.codon(last)) == b'*' {
        Some(last..last + 3)
    } else {
        (is_t(last) && is_tail(last + 1)).then_some(last..length)
    };
    let at_last = match &stop {
        Some(stop) if is_tail(stop.end) => LAST_CODON - expected_stop.cost(last as f32),
        Some(_) => -expected_stop.cost(last as f32),
        None => f32::NEG_INFINITY,
    };
    let may_be_cut = stop.as_ref().is_none_or(|stop| stop.len() < 3);
    let open = (
        None,
        OPEN_END - expected_stop.cost(expected_stop.at.max(last as f32)),
    );
    let inside = (start.unwrap_or(first) + SHORTEST_ORF..last).step_by(3);
    let uncut = inside.filter(|&at| is_t(at)).map(|at| {
        let end = at + 1 + usize::from(strand.base(at + 1) == code(b'A'));
        (Some(at..end), UNCUT_STOP - expected_stop.cost(at as f32))
    });
    let stops = [(stop, at_last)]
        .into_iter()
        .chain(may_be_cut.then_some(open));
    let (stop, stop_score) = likeliest(stops.chain(uncut))?;

    let sense = Orf {
        start: start.unwrap_or(first) as u32,
        end: last.min(length - (length - first) % 3) as u32,
        has_start: start.is_some(),
        has_stop: false,
    };
    let mut orf = LocatedOrf::new(sense, 0, strand, found.code);
    if let Some(stop) = stop {
        orf.span = strand.mirrored(strand.mirrored(orf.span).start..stop.end);
        orf.has_stop = true;
    }
    Some((orf, start_score + stop_score))
}
