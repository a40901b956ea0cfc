//! Chooses a structure from pair probabilities, as IPknot does. The first level holds nested pairs,
//! and the second holds pairs that cross those, and so make pseudoknots.

use super::partition::PairProbability;
use crate::sequence::dot_bracket::{Pair, partners};

/// The first level of the structure with the best expected F score.
///
/// `pairs` is sorted by `i`, then `j`. Each threshold is tried for the first level, together
/// with each equal or lower one for the second.
pub fn first_level(length: usize, pairs: &[PairProbability], thresholds: &[f64]) -> Vec<Pair> {
    let all = ExpectedCounts::of(length, pairs);
    let lowest = thresholds.iter().copied().fold(1.0, f64::min);
    let candidates = above(pairs, lowest);
    let mut best = (f64::MIN, Vec::new());
    for &high in thresholds {
        let first = best_nested(length, &candidates, high);
        let knots = crossing(&partners(length, ends(&first)), &candidates);
        for &low in thresholds.iter().filter(|&&low| low <= high) {
            let second = best_nested(length, &knots, low);
            let mut chosen = [&first[..], &second].concat();
            chosen.sort_unstable_by_key(|pair| pair.i);
            let score = expected_f(length, chosen, &all);
            if score > best.0 {
                best = (score, ends(&first).collect());
            }
        }
    }
    best.1
}

/// The best level of pairs likelier than `least` that cross the `first`, given as bases' partners.
pub fn second_level(first: &[Option<usize>], pairs: &[PairProbability], least: f64) -> Vec<Pair> {
    let knots = crossing(first, pairs);
    ends(&best_nested(first.len(), &knots, least)).collect()
}

fn ends(pairs: &[PairProbability]) -> impl Iterator<Item = Pair> {
    pairs.iter().map(|pair| (pair.i, pair.j))
}

fn above(pairs: &[PairProbability], threshold: f64) -> Vec<PairProbability> {
    let is_above = |pair: &PairProbability| pair.probability > threshold;
    pairs.iter().copied().filter(is_above).collect()
}

/// How many of some pairs are expected to form, and how many crossings between two of them.
struct ExpectedCounts {
    pairs: f64,
    crossings: f64,
}

impl ExpectedCounts {
    fn of(length: usize, sorted: &[PairProbability]) -> Self {
        let (mut closing_at, mut crossings) = (vec![0.0; length], 0.0);
        for opened in sorted.chunk_by(|a, b| a.i == b.i) {
            let (mut passed, mut from) = (0.0, opened[0].i + 1);
            for pair in opened {
                passed += closing_at[from..pair.j].iter().sum::<f64>();
                from = pair.j;
                crossings += pair.probability * passed;
            }
            for pair in opened {
                closing_at[pair.j] += pair.probability;
            }
        }
        let pairs = sorted.iter().map(|pair| pair.probability).sum();
        Self { pairs, crossings }
    }
}

/// IPknot's pseudo-expected F score: that of the pairs plus that of their crossings.
fn expected_f(length: usize, mut chosen: Vec<PairProbability>, all: &ExpectedCounts) -> f64 {
    let hit = ExpectedCounts::of(length, &chosen);
    chosen.iter_mut().for_each(|pair| pair.probability = 1.0);
    let count = ExpectedCounts::of(length, &chosen);
    let f = |hit: f64, total: f64| if hit > 0.0 { 2.0 * hit / total } else { 0.0 };
    f(hit.pairs, count.pairs + all.pairs) + f(hit.crossings, count.crossings + all.crossings)
}

/// The candidates that would cross a level: both bases are unpaired, and lie in different loops.
fn crossing(partners: &[Option<usize>], candidates: &[PairProbability]) -> Vec<PairProbability> {
    let mut open = vec![partners.len()];
    let loop_of = |(at, partner): (usize, &Option<usize>)| {
        match *partner {
            None => return open.last().copied(),
            Some(partner) if partner > at => open.push(at),
            Some(_) => drop(open.pop()),
        }
        None
    };
    let loops: Vec<Option<usize>> = partners.iter().enumerate().map(loop_of).collect();
    let mut knots = candidates.to_vec();
    knots.retain(|pair| matches!((loops[pair.i], loops[pair.j]), (Some(a), Some(b)) if a != b));
    knots
}

/// Drops lone pairs: a pair stays if a base beside its 5' base opens a pair, and a base beside its
/// 3' base closes one.
fn without_isolated(length: usize, mut pairs: Vec<PairProbability>) -> Vec<PairProbability> {
    loop {
        let mut marks = vec![[false; 2]; length + 2];
        for pair in &pairs {
            (marks[pair.i + 1][0], marks[pair.j + 1][1]) = (true, true);
        }
        let flanked = |at: usize, side: usize| marks[at][side] || marks[at + 2][side];
        let before = pairs.len();
        pairs.retain(|pair| flanked(pair.i, 0) && flanked(pair.j, 1));
        if pairs.len() == before {
            return pairs;
        }
    }
}

fn best_nested(length: usize, pairs: &[PairProbability], threshold: f64) -> Vec<PairProbability> {
    let candidates = without_isolated(length, above(pairs, threshold));
    let chosen = heaviest_nested(&candidates, threshold);
    without_isolated(length, chosen)
}

/// The non-crossing subset of sorted pairs with the greatest sum of `probability - threshold`.
fn heaviest_nested(pairs: &[PairProbability], threshold: f64) -> Vec<PairProbability> {
    let first_after = |base: usize| pairs.partition_point(|pair| pair.i <= base);
    let inner: Vec<usize> = pairs.iter().map(|pair| first_after(pair.i)).collect();
    let next: Vec<usize> = pairs.iter().map(|pair| first_after(pair.j)).collect();
    // `gain[k]` is the best sum of pair k and the pairs inside it. `best[k]` is the best sum of
    // the pairs from k on that close before base `end`.
    let (mut gain, mut best) = (vec![0.0; pairs.len()], vec![0.0; pairs.len() + 1]);
    let fill = |best: &mut [f64], gain: &[f64], from: usize, to: usize, end: usize| {
        best[to] = 0.0;
        for k in (from..to).rev() {
            let fits = pairs[k].j < end;
            best[k] = best[k + 1].max(if fits { gain[k] + best[next[k]] } else { 0.0 });
        }
    };
    for k in (0..pairs.len()).rev() {
        fill(&mut best, &gain, inner[k], next[k], pairs[k].j);
        gain[k] = pairs[k].probability - threshold + best[inner[k]];
    }
    let (mut chosen, mut pending) = (Vec::new(), vec![(0, pairs.len(), usize::MAX)]);
    while let Some((mut k, to, end)) = pending.pop() {
        fill(&mut best, &gain, k, to, end);
        while k < to {
            if best[k] > best[k + 1] {
                chosen.push(pairs[k]);
                pending.push((inner[k], next[k], pairs[k].j));
                k = next[k];
            } else {
                k += 1;
            }
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cross(a: &PairProbability, b: &PairProbability) -> bool {
        a.i < b.i && b.i < a.j && a.j < b.j
    }

    fn nested(pairs: &[PairProbability]) -> bool {
        let apart =
            |a: &PairProbability, b: &PairProbability| a.i != b.i && a.j != b.j && a.j != b.i;
        let fit = |a, b| a == b || (apart(a, b) && !cross(a, b));
        pairs.iter().all(|a| pairs.iter().all(|b| fit(a, b)))
    }

    fn sorted(pairs: impl Iterator<Item = (usize, usize, f64)>) -> Vec<PairProbability> {
        let pair = |(i, j, probability)| PairProbability { i, j, probability };
        let mut pairs: Vec<PairProbability> = pairs.map(pair).collect();
        pairs.sort_by_key(|pair| (pair.i, pair.j));
        pairs.dedup_by_key(|pair| (pair.i, pair.j));
        pairs
    }

    #[test]
    fn a_level_and_the_expected_crossings_match_brute_force() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let pairs = sorted((0..10).map(|_| {
                let i = rng.usize(..15);
                (i, rng.usize(i + 1..16), rng.f64())
            }));
            let worth = |set: &[PairProbability]| set.iter().map(|p| p.probability).sum::<f64>();
            let subset = |bits: usize| {
                let members = (0..pairs.len()).filter(|k| bits >> k & 1 == 1);
                members.map(|k| pairs[k]).collect::<Vec<_>>()
            };
            let allowed = (0..1 << pairs.len()).map(subset).filter(|set| nested(set));
            let most = allowed.map(|set| worth(&set)).fold(0.0, f64::max);
            let chosen = heaviest_nested(&pairs, 0.0);
            assert!(nested(&chosen) && (worth(&chosen) - most).abs() < 1e-12);
            let couples = pairs.iter().flat_map(|a| pairs.iter().map(move |b| (a, b)));
            let crossed = couples.filter(|(a, b)| cross(a, b));
            let crossings: f64 = crossed.map(|(a, b)| a.probability * b.probability).sum();
            assert!((ExpectedCounts::of(16, &pairs).crossings - crossings).abs() < 1e-12);
        }
    }

    #[test]
    fn a_weaker_crossing_helix_is_a_knot_and_a_lone_pair_is_dropped() {
        let helix = |i: usize, j: usize, p| (0..3).map(move |k| (i + k, j - k, p));
        let pairs = helix(0, 12, 0.7).chain(helix(5, 18, 0.3));
        let pairs = sorted(pairs.chain([(20, 25, 0.9)]));
        let first = first_level(26, &pairs, &[0.5, 0.25]);
        assert_eq!(first, [(0, 12), (1, 11), (2, 10)]);
        let second = second_level(&partners(26, first), &pairs, 0.25);
        assert_eq!(second, [(5, 18), (6, 17), (7, 16)]);
    }
}
