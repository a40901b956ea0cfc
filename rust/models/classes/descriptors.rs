//! Numbers that describe an RNA: its composition, the motifs that define classes, and its fold.
//! They are the perceptron's first inputs, so their order is part of `features::FEATURES`.

use std::ops::Range;

use super::pairing::{Pairing, Stem};
use super::words::kmers;
use crate::sequence::bases::{AMBIGUOUS, code};
use crate::structure::{branches, graph};

const A: u8 = code(b'A');
const C: u8 = code(b'C');
const G: u8 = code(b'G');
const U: u8 = code(b'U');
/// The number of descriptors of a sequence.
const OF_SEQUENCE: usize = 41;
/// The number of descriptors. Those of the fold are zeros where there is none.
pub const DESCRIPTORS: usize = OF_SEQUENCE + 80;

/// Every descriptor.
pub fn of(bases: &[u8], pairing: Option<&Pairing>) -> Vec<f32> {
    let mut values = Vec::with_capacity(DESCRIPTORS);
    composition(bases, &mut values);
    boxes(bases, &mut values);
    leader_peptide(bases, &mut values);
    assert_eq!(values.len(), OF_SEQUENCE);
    if let Some(pairing) = pairing {
        values.extend(graph::properties(&pairing.fold.structure).map(|x| x.ln_1p() as f32));
        paired_bases(bases, pairing, &mut values);
        loops(pairing, &mut values);
        stem_loops(bases, pairing, &mut values);
        assert_eq!(values.len(), DESCRIPTORS);
    }
    values.resize(DESCRIPTORS, 0.0);
    values
}

fn log(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// How many of a motif's letters match at a place. R is a purine, and N matches nothing.
///
/// Inlined, it compares with constants.
#[inline(always)]
fn matches<const N: usize>(bases: &[u8], at: usize, motif: &[u8; N]) -> usize {
    let mut count = 0;
    for (offset, letter) in motif.iter().enumerate() {
        let base = *bases.get(at + offset).unwrap_or(&AMBIGUOUS);
        count += usize::from(match letter {
            b'N' => false,
            b'R' => base == A || base == G,
            _ => base == code(*letter),
        });
    }
    count
}

/// The highest score of any of some places, or 0.
#[inline(always)]
fn best(places: Range<usize>, score: impl Fn(usize) -> usize) -> usize {
    places.map(score).max().unwrap_or(0)
}

fn composition(bases: &[u8], values: &mut Vec<f32>) {
    let (mut ones, mut twos, n) = ([0; 4], [0; 16], bases.len());
    kmers(bases, 1).for_each(|(_, word)| ones[word as usize] += 1);
    kmers(bases, 2).for_each(|(_, word)| twos[word as usize] += 1);
    values.push(log(n));
    values.extend(ones.map(|count| share(count, n)));
    values.extend((0..16).map(|word| {
        let expected = share(ones[word / 4], n) * ones[word % 4] as f32;
        ((twos[word] as f32 + 2.0) / (expected + 2.0)).ln()
    }));
}

/// The boxes of snoRNAs and the U tract of terminators, each where it belongs.
fn boxes(bases: &[u8], values: &mut Vec<f32>) {
    let n = bases.len();
    let from_end = |far: usize, near: usize| n.saturating_sub(far)..n.saturating_sub(near);
    // The G-A pairs of the kink-turn count twice.
    let c_box = |at| matches(bases, at, b"RUGAUGA") + matches(bases, at, b"NNGAU");
    let d_box = |at| matches(bases, at, b"RUCUGA") + 2 * matches(bases, at, b"NNCUGA");
    let closing_stem = |c: usize, d: usize| {
        let before = bases[..c].iter().rev().skip(1);
        let pairs = before.zip(bases.iter().skip(d + 6));
        pairs.take(5).filter(|&(a, b)| a + b == A + U).count()
    };
    let d_places = from_end(30, 5);
    let d_scores: Vec<usize> = d_places.clone().map(d_box).collect();
    let with_d_box = |c| {
        best(d_places.clone(), |d| {
            d_scores[d - d_places.start] + closing_stem(c, d)
        })
    };
    let inner = 20..n.min(300).saturating_sub(20);
    let scores = [
        best(0..n.min(12), c_box),
        best(0..n.min(30), c_box),
        best(0..n.min(300), c_box),
        best(from_end(16, 5), d_box),
        best(from_end(30, 5), d_box),
        best(inner.clone(), c_box),
        best(inner, d_box),
        best(0..n.min(30), |c| 2 * c_box(c) + with_d_box(c)),
        best(from_end(6, 5), |at| matches(bases, at, b"ACA")),
        best(from_end(6, 5), |at| matches(bases, at, b"ANA")),
        best(from_end(9, 3), |at| matches(bases, at, b"ACA")),
        best(from_end(16, 6), |at| matches(bases, at, b"UUUUUUU")),
        best(from_end(16, 3), |at| matches(bases, at, b"AUG")),
        best(from_end(30, 5), |at| matches(bases, at, b"AGGAGG")),
        best(0..n.min(300), |at| matches(bases, at, b"UUUUUUUU")),
    ];
    values.extend(scores.map(|score| score as f32));
}

/// Attenuators have a short ORF, with a Shine-Dalgarno site and a run of codons for one amino acid.
fn leader_peptide(bases: &[u8], values: &mut Vec<f32>) {
    let bases = &bases[..bases.len().min(300)];
    let (mut most, mut starts) = ([0; 4], 0);
    let is_stop = |codon: &[u8; 3]| matches!(codon, [U, A, A | G] | [U, G, A]);
    for start in (0..bases.len()).filter(|&at| matches(bases, at, b"AUG") == 3) {
        starts += 1;
        let (codons, _) = bases[start..bases.len().min(start + 3 * 45)].as_chunks::<3>();
        let Some(length @ 7..) = codons.iter().position(is_stop) else {
            continue;
        };
        let alike = |run: &[[u8; 3]]| run.iter().filter(|c| c[..2] == run[0][..2]).count();
        let run = best(1..length, |at| alike(&codons[at..length.min(at + 9)]));
        let upstream = start.saturating_sub(16)..start.saturating_sub(8);
        let site = best(upstream, |at| matches(bases, at, b"AGGAGG"));
        let early = if start < 40 { run } else { 0 };
        let found = [run, site, run + site, early];
        most = std::array::from_fn(|k| most[k].max(found[k]));
    }
    values.extend(most.map(|value| value as f32));
    values.push(share(starts, bases.len()));
}

fn paired_bases(bases: &[u8], pairing: &Pairing, values: &mut Vec<f32>) {
    let n = bases.len();
    let (opening, closing) = (&pairing.opening, &pairing.closing);
    let mean = |part: &[f32]| part.iter().sum::<f32>() / part.len().max(1) as f32;
    for tenth in 0..10 {
        let span = tenth * n / 10..(tenth + 1) * n / 10;
        values.extend([mean(&opening[span.clone()]), mean(&closing[span])]);
    }
    let paired = mean(opening);
    let strong = bases.iter().filter(|&&base| base == C || base == G).count();
    let pairs = &pairing.fold.structure.levels[0];
    let log_z = pairing.fold.log_z_per_base as f32;
    let probabilities = pairing
        .fold
        .probabilities
        .iter()
        .map(|p| p.probability as f32);
    let share_of = |kind: [u8; 2]| {
        let is_kind = |&&(i, j): &&_| kind == [bases[i], bases[j]] || kind == [bases[j], bases[i]];
        share(pairs.iter().filter(is_kind).count(), pairs.len())
    };
    values.extend([
        1.0, // The RNA was folded.
        paired,
        log_z,
        log_z / (0.1 + share(strong, n)),
        probabilities.fold(0.0, |sum, p| sum + p * p) / (1.0 + paired * n as f32),
        mean(&opening[..n.min(5)]),
        mean(&closing[n.saturating_sub(6)..]),
        share(pairs.len(), n),
        share(pairing.fold.structure.levels[1].len(), n),
        share_of([G, C]),
        share_of([G, U]),
        share(pairs.iter().map(|(i, j)| j - i).sum(), pairs.len() * n),
    ]);
    values.extend((0..4).map(|base| {
        let of_base = (0..n).filter(|&at| bases[at] == base);
        let free = of_base.clone().filter(|&at| pairing.partners[at].is_none());
        share(free.count(), of_base.count())
    }));
}

fn loops(pairing: &Pairing, values: &mut Vec<f32>) {
    let n = pairing.partners.len();
    let [mut bulges, mut symmetric, mut asymmetric, mut largest] = [0; 4];
    let (mut three_way, mut wider) = (0, 0);
    for &(i, j) in &pairing.fold.structure.levels[0] {
        match branches(&pairing.partners, i + 1, j)[..] {
            [] => {}
            [(p, q)] => {
                let (left, right) = (p - i - 1, j - q - 1);
                largest = largest.max(left + right);
                match (left, right) {
                    (0, 0) => {}
                    (0, _) | (_, 0) => bulges += 1,
                    _ if left == right => symmetric += 1,
                    _ => asymmetric += 1,
                }
            }
            [_, _] => three_way += 1,
            _ => wider += 1,
        }
    }
    values.extend([bulges, symmetric, asymmetric, three_way, wider].map(log));
    let outermost = branches(&pairing.partners, 0, n);
    let widest = outermost.iter().map(|(i, j)| j - i).max().unwrap_or(0);
    values.extend([
        log(largest),
        log(outermost.len()),
        share(widest, n),
        log(outermost.first().map_or(n, |pair| pair.0)),
        log(outermost.last().map_or(n, |pair| n - 1 - pair.1)),
    ]);
}

fn stem_loops(bases: &[u8], pairing: &Pairing, values: &mut Vec<f32>) {
    let (n, mut stems) = (bases.len(), pairing.stems());
    let loop_size = |stem: &Stem| stem[0].1 - stem[0].0 - 1;
    let outermost = |stem: &Stem| stem[stem.len() - 1];
    let tetraloops = |motif: &[u8; 4]| {
        let has = |stem: &&Stem| matches(bases, stem[0].0 + 1, motif) == 3;
        let of_four = stems.iter().filter(|stem| loop_size(stem) == 4);
        of_four.filter(has).count()
    };
    let terminator = |stem: &Stem| {
        let after = outermost(stem).1.saturating_sub(5)..outermost(stem).1 + 2;
        best(after, |at| matches(bases, at, b"UUUUUUU")) * stem.len().min(8)
    };
    let h_box = (n * 3 / 10..n * 7 / 10).filter(|&at| matches(bases, at, b"ANANNA") == 3);
    let hinge = h_box.map(|at| (at..at + 6).map(|at| pairing.unpaired(at)).sum::<f32>());
    // Pairs that span the middle: many in a miRNA precursor, none in an H/ACA snoRNA.
    let depths = (0..n).scan(0.0, |depth, at| {
        *depth += pairing.opening[at] - pairing.closing[at];
        Some(*depth)
    });
    let middle: Vec<f32> = depths.skip(n * 35 / 100).take(n * 3 / 10 + 1).collect();
    let extreme = |pick: fn(f32, f32) -> f32| middle.iter().copied().reduce(pick).unwrap_or(0.0);
    values.extend([
        log(stems.len()),
        log(tetraloops(b"GNRA")),
        log(tetraloops(b"UNCG")),
        log(stems.iter().map(loop_size).max().unwrap_or(0)),
        stems.last().map_or(0, terminator) as f32,
        hinge.fold(0.0, f32::max),
        extreme(f32::min).abs().ln_1p(),
        extreme(f32::max).abs().ln_1p(),
    ]);
    stems.sort_by_key(Vec::len);
    for stem in [stems.pop(), stems.pop()] {
        values.extend(stem.map_or([0.0; 3], |stem| {
            let (pairs, span) = (stem.len(), outermost(&stem).1 - outermost(&stem).0);
            [log(pairs), share(pairs, span), log(loop_size(&stem))]
        }));
    }
}
