//! The measured traits of an RNA: composition, the motifs that define classes, and its fold.
//! Model files depend on their order.

use super::shape::{Shape, StemLoop};
use super::words::kmers;
use crate::structure::graph;

/// The number of traits of a sequence.
const OF_SEQUENCE: usize = 41;
/// The number of traits. Those of the fold are zeros where there is none.
pub const TRAITS: usize = OF_SEQUENCE + 80;

/// Every trait.
pub fn traits(bases: &[u8], shape: Option<&Shape>) -> Vec<f32> {
    let mut values = Vec::with_capacity(TRAITS);
    composition(bases, &mut values);
    boxes(bases, &mut values);
    leader_peptide(bases, &mut values);
    assert_eq!(values.len(), OF_SEQUENCE);
    if let Some(shape) = shape {
        values.extend(graph::properties(&shape.structure).map(|x| x.ln_1p() as f32));
        pairing(bases, shape, &mut values);
        loops(shape, &mut values);
        stem_loops(bases, shape, &mut values);
        assert_eq!(values.len(), TRAITS);
    }
    values.resize(TRAITS, 0.0);
    values
}

fn log(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// How many of a motif's letters match at a place. R is a purine, and N matches nothing.
fn matches(bases: &[u8], at: usize, motif: &[u8]) -> usize {
    let same = |(&base, &letter): (&u8, &u8)| match letter {
        b'R' => base == 0 || base == 2,
        _ => b"ACGU".get(usize::from(base)) == Some(&letter),
    };
    let there = bases.get(at..).unwrap_or_default();
    there.iter().zip(motif).filter(|&pair| same(pair)).count()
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
    let best = |places: std::ops::Range<usize>, score: &dyn Fn(usize) -> usize| {
        places.map(score).max().unwrap_or(0) as f32
    };
    let closing_stem = |c: usize, d: usize| {
        let pairs = bases[..c]
            .iter()
            .rev()
            .skip(1)
            .zip(bases.iter().skip(d + 6));
        pairs.take(5).filter(|&(a, b)| a + b == 3).count()
    };
    let with_d_box = |c| from_end(30, 5).map(|d| d_box(d) + closing_stem(c, d)).max();
    let inner = 20..n.min(300).saturating_sub(20);
    let motif = |motif: &'static [u8]| move |at| matches(bases, at, motif);
    values.extend([
        best(0..n.min(12), &c_box),
        best(0..n.min(30), &c_box),
        best(0..n.min(300), &c_box),
        best(from_end(16, 5), &d_box),
        best(from_end(30, 5), &d_box),
        best(inner.clone(), &c_box),
        best(inner, &d_box),
        best(0..n.min(30), &|c| 2 * c_box(c) + with_d_box(c).unwrap_or(0)),
        best(from_end(6, 5), &motif(b"ACA")),
        best(from_end(6, 5), &motif(b"ANA")),
        best(from_end(9, 3), &motif(b"ACA")),
        best(from_end(16, 6), &motif(b"UUUUUUU")),
        best(from_end(16, 3), &motif(b"AUG")),
        best(from_end(30, 5), &motif(b"AGGAGG")),
        best(0..n.min(300), &motif(b"UUUUUUUU")),
    ]);
}

/// The short reading frames of attenuators: a ribosome site, and a run of like codons.
fn leader_peptide(bases: &[u8], values: &mut Vec<f32>) {
    let bases = &bases[..bases.len().min(300)];
    let (mut most, mut starts) = ([0; 4], 0);
    let is_stop = |codon: &[u8]| matches!(codon, [3, 0, 0 | 2] | [3, 2, 0]);
    for start in (0..bases.len()).filter(|&at| matches(bases, at, b"AUG") == 3) {
        starts += 1;
        let codons: Vec<&[u8]> = bases[start..].chunks_exact(3).take(45).collect();
        let Some(length @ 7..) = codons.iter().position(|codon| is_stop(codon)) else {
            continue;
        };
        let alike = |run: &[&[u8]]| run.iter().filter(|c| c[..2] == run[0][..2]).count();
        let run = (1..length).map(|at| alike(&codons[at..length.min(at + 9)]));
        let upstream = start.saturating_sub(16)..start.saturating_sub(8);
        let site = upstream.map(|at| matches(bases, at, b"AGGAGG")).max();
        let (run, site) = (run.max().unwrap_or(0), site.unwrap_or(0));
        let early = if start < 40 { run } else { 0 };
        let found = [run, site, run + site, early];
        most = std::array::from_fn(|k| most[k].max(found[k]));
    }
    values.extend(most.map(|value| value as f32));
    values.push(share(starts, bases.len()));
}

fn pairing(bases: &[u8], shape: &Shape, values: &mut Vec<f32>) {
    let n = bases.len();
    let mean = |from: usize, to: usize, side: usize| {
        let sum: f32 = shape.pairing[from..to].iter().map(|p| p[side]).sum();
        sum / (to - from).max(1) as f32
    };
    for tenth in 0..10 {
        values.extend([0, 1].map(|side| mean(tenth * n / 10, (tenth + 1) * n / 10, side)));
    }
    let paired = mean(0, n, 0);
    let strong = bases.iter().filter(|&&base| base == 1 || base == 2).count();
    let pairs = &shape.structure.levels[0];
    let made_of = |sum| {
        pairs
            .iter()
            .filter(move |&&(i, j)| bases[i] * bases[j] == sum)
    };
    values.extend([
        1.0,
        paired,
        shape.stability,
        shape.stability / (0.1 + share(strong, n)),
        shape.certainty / (1.0 + paired * n as f32),
        mean(0, n.min(5), 0),
        mean(n.saturating_sub(6), n, 1),
        share(pairs.len(), n),
        share(shape.structure.levels[1].len(), n),
        share(made_of(2).count(), pairs.len()),
        share(made_of(6).count(), pairs.len()),
        share(pairs.iter().map(|(i, j)| j - i).sum(), pairs.len() * n),
    ]);
    values.extend((0..4).map(|base| {
        let of_base = (0..n).filter(|&at| bases[at] == base);
        let free = of_base.clone().filter(|&at| shape.partners[at].is_none());
        share(free.count(), of_base.count())
    }));
}

fn loops(shape: &Shape, values: &mut Vec<f32>) {
    let n = shape.partners.len();
    // Bulges, symmetric loops, other internal loops, junctions of three, larger junctions.
    let (mut kinds, mut largest) = ([0; 5], 0);
    for &(i, j) in &shape.structure.levels[0] {
        match shape.branches(i + 1, j).collect::<Vec<_>>()[..] {
            [] => {}
            [(p, q)] => {
                let (left, right) = (p - i - 1, j - q - 1);
                largest = largest.max(left + right);
                match (left, right) {
                    (0, 0) => {}
                    (0, _) | (_, 0) => kinds[0] += 1,
                    _ => kinds[if left == right { 1 } else { 2 }] += 1,
                }
            }
            [_, _] => kinds[3] += 1,
            _ => kinds[4] += 1,
        }
    }
    values.extend(kinds.map(log));
    let outermost: Vec<_> = shape.branches(0, n).collect();
    let widest = outermost.iter().map(|(i, j)| j - i).max().unwrap_or(0);
    values.extend([
        log(largest),
        log(outermost.len()),
        share(widest, n),
        log(outermost.first().map_or(n, |pair| pair.0)),
        log(outermost.last().map_or(n, |pair| n - 1 - pair.1)),
    ]);
}

fn stem_loops(bases: &[u8], shape: &Shape, values: &mut Vec<f32>) {
    let (n, mut stems) = (bases.len(), shape.stem_loops());
    let loop_size = |stem: &StemLoop| stem.tip.1 - stem.tip.0 - 1;
    let tetraloops = |motif: &[u8]| {
        let has = |stem: &&StemLoop| matches(bases, stem.tip.0 + 1, motif) == 3;
        stems
            .iter()
            .filter(|s| loop_size(s) == 4)
            .filter(has)
            .count()
    };
    let terminator = |stem: &StemLoop| {
        let after = stem.foot.1.saturating_sub(5)..stem.foot.1 + 2;
        let tract = after.map(|at| matches(bases, at, b"UUUUUUU")).max();
        tract.unwrap_or(0) * stem.pairs.min(8)
    };
    let free = |at: usize| 1.0 - shape.pairing[at][0] - shape.pairing[at][1];
    let h_box = (n * 3 / 10..n * 7 / 10).filter(|&at| matches(bases, at, b"ANANNA") == 3);
    let hinge = h_box.map(|at| (at..at + 6).map(free).sum::<f32>());
    // Pairs that span the middle: many in a miRNA precursor, none in an H/ACA snoRNA.
    let depths = shape.pairing.iter().scan(0.0, |depth, p| {
        *depth += p[0] - p[1];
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
    stems.sort_by_key(|stem| stem.pairs);
    for stem in [stems.pop(), stems.pop()] {
        values.extend(stem.map_or([0.0; 3], |stem| {
            let span = stem.foot.1 - stem.foot.0;
            [
                log(stem.pairs),
                share(stem.pairs, span),
                log(loop_size(&stem)),
            ]
        }));
    }
}
