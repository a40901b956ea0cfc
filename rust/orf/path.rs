//! The best-scoring run of codons that may change frame, as a CDS does at an indel.

use std::ops::Range;

use super::Scan;
use super::scan::PER_NAT;
use crate::simd::larger;

/// A little over the cost of an indel where one base in a hundred is one.
const SHIFT_PENALTY: i32 = (5.5 * PER_NAT) as i32;
/// The longest step back: a codon and an inserted base.
const REACH: usize = 4;

/// Reusable buffers, and the path last found.
#[derive(Debug, Default)]
pub struct CodingPath {
    /// Its score in nats, penalties included.
    pub score: f32,
    /// The bases of its stretches between shifts, last first.
    runs: Vec<Range<usize>>,
    best_ending_at: Vec<i32>,
}

impl CodingPath {
    /// Viterbi's algorithm over the pairs that start in `window` of a scored strand.
    #[inline(always)]
    pub fn find(&mut self, scan: &Scan, window: Range<usize>) {
        let (best, first) = (&mut self.best_ending_at, window.start);
        best.clear();
        best.extend([0; REACH]);
        let (mut one, mut two, mut three, mut four) = (0, 0, 0, 0);
        best.extend(scan.pair_scores(window).map(move |score| {
            let (score, shifted) = (i64::from(score), i64::from(score - SHIFT_PENALTY));
            let here = larger(
                larger(larger(three + score, 0), four + shifted),
                two + shifted,
            );
            (one, two, three, four) = (here, one, two, three);
            here as i32
        }));
        let top = best.iter().copied().max().unwrap_or(0);
        self.score = top as f32 / PER_NAT;
        self.runs.clear();
        let Some(mut at) = best.iter().rposition(|&score| score == top && top > 0) else {
            return;
        };
        // The last pair brings its second codon too.
        let mut end = at + 6;
        loop {
            let (in_frame, shifted) =
                (best[at - 3], best[at - 2].max(best[at - 4]) - SHIFT_PENALTY);
            if in_frame >= shifted.max(1) {
                at -= 3;
                continue;
            }
            self.runs.push(first + at - REACH..first + end - REACH);
            if shifted <= 0 {
                return;
            }
            at -= if best[at - 4] > best[at - 2] { 4 } else { 2 };
            end = at + 3;
        }
    }

    /// The bases from its first codon to its last.
    pub fn span(&self) -> Range<usize> {
        self.runs.last().map_or(0, |run| run.start)..self.runs.first().map_or(0, |run| run.end)
    }

    /// The stretches of whole codons between its shifts, in order.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs.iter().rev().cloned()
    }

    /// The number of its codons.
    pub fn codon_count(&self) -> usize {
        self.runs().map(|run| run.len() / 3).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::orf::scan::{PairScores, SCORES};
    use crate::sequence::GeneticCode;
    use crate::sequence::Strand;
    use crate::testing::random_sequences;

    /// The best score of any path whose first pair starts at `at`, by trying every next step.
    fn best_from(scores: &[i32], at: usize) -> i32 {
        let steps = [(2, SHIFT_PENALTY), (3, 0), (4, SHIFT_PENALTY)].into_iter();
        let possible = steps.filter(|(step, _)| at + step < scores.len());
        let onward = possible.map(|(step, cost)| best_from(scores, at + step) - cost);
        scores[at] + onward.fold(0, i32::max)
    }

    #[test]
    fn the_path_is_the_best_of_all_and_adds_up_to_its_score() {
        let mut random = fastrand::Rng::with_seed(9);
        let table = PairScores::new(&std::array::from_fn::<_, SCORES, _>(|_| {
            random.i16(-400..400)
        }));
        let (level, mut scan, mut path) =
            (crate::simd::level(), Scan::default(), CodingPath::default());
        for letters in random_sequences().iter().filter(|s| s.len() < 30) {
            scan.load(level, Strand::forward(letters), GeneticCode::standard());
            scan.score(level, &table, usize::MAX);
            path.find(&scan, 0..100);
            let scores: Vec<i32> = scan.pair_scores(0..100).collect();
            let best = (0..scores.len())
                .map(|at| best_from(&scores, at))
                .fold(0, i32::max);
            assert_eq!(path.score * PER_NAT, best as f32);
            let codons: Vec<usize> = path.runs().flat_map(|run| run.step_by(3)).collect();
            let pairs = codons.iter().rev().skip(1).map(|&at| scores[at]);
            let shifts = path.runs().count().saturating_sub(1) as i32;
            assert_eq!(pairs.sum::<i32>() - shifts * SHIFT_PENALTY, best);
        }
    }
}
