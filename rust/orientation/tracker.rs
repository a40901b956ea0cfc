//! Follows the orientation along an input, with a hidden Markov model over blocks of votes.
//!
//! Users sort and join files, so no part speaks for the rest. Each block is judged by all votes
//! before it and some way after it. Blocks and that reach are counted in records and bases, so
//! the result is the same however the input arrives.

use std::collections::VecDeque;

use fearless_simd::dispatch;

use super::mixtures::{self, KINDS, MIXTURES, Mixtures, NAT, Scores};
use super::{StrandChoice, Tally, Vote};

/// The records of a block.
const BLOCK: usize = 16;
/// A block is judged once this many bases follow it. Waiting for a third more saves passes.
const LOOKAHEAD: usize = 4_000_000;
const MOST_WAITING: usize = LOOKAHEAD + LOOKAHEAD / 3;
/// What a record counts for beside its bases, so that empty ones do not pile up.
const RECORD_BASES: usize = 64;

/// The cost of a change of mixture between blocks, and of a change of orientation.
const NEW_MIXTURE: i32 = 5 * NAT;
const NEW_ORIENTATION: i32 = 12 * NAT;
/// The most that one block can speak against a mixture. Related records come in runs, and a
/// cluster of antisense genes must not pass for a reversed part.
const MOST_AGAINST: i32 = 9 * NAT;
/// The lead by which an orientation counts as shown.
const SHOWN: i32 = 4 * NAT;
/// The lead from which both strands are read. It is small, because the alternative is cautious.
const LIKELIER: i32 = NAT / 2;

#[derive(Debug, Default)]
struct Block {
    counts: [i32; KINDS],
    records: usize,
    bases: usize,
}

/// Takes an input's votes in order, and gives back how to read each record.
#[derive(Debug)]
pub struct Tracker {
    /// The score of the best path to each mixture through the judged blocks.
    judged: Scores,
    waiting: VecDeque<(Block, Scores)>,
    waiting_bases: usize,
    open: Block,
    last_orf: (usize, u32),
    decisions: VecDeque<StrandChoice>,
    /// Whether the decisions were made elsewhere.
    is_told: bool,
    tally: Tally,
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            judged: Mixtures::get().rarity,
            waiting: VecDeque::new(),
            waiting_bases: 0,
            open: Block::default(),
            last_orf: (0, 0),
            decisions: VecDeque::new(),
            is_told: false,
            tally: Tally::default(),
        }
    }
}

impl Tracker {
    /// One that ignores votes, for a part of an input that was judged as a whole.
    pub fn told(decisions: impl IntoIterator<Item = StrandChoice>) -> Self {
        Self {
            decisions: decisions.into_iter().collect(),
            is_told: true,
            ..Self::default()
        }
    }

    /// Takes the votes of the next records.
    pub fn push(&mut self, votes: impl IntoIterator<Item = Vote>) {
        if self.is_told {
            return;
        }
        let level = crate::simd::level();
        for vote in votes {
            self.tally.count_vote(vote);
            let orf = (mixtures::kind(vote), vote.orf_length);
            // Isoforms follow one another and share their ORF, which is one piece of evidence.
            if vote.orf_length == 0 || std::mem::replace(&mut self.last_orf, orf) != orf {
                self.open.counts[orf.0] += 1;
            }
            self.open.records += 1;
            self.open.bases += vote.record_length as usize + RECORD_BASES;
            if self.open.records == BLOCK || self.open.bases >= LOOKAHEAD {
                dispatch!(level, _ => {
                    self.close_block();
                    if self.waiting_bases >= MOST_WAITING {
                        self.judge(LOOKAHEAD);
                    }
                });
            }
        }
    }

    /// Judges the rest, at the end of the input.
    pub fn finish(&mut self) {
        self.close_block();
        self.judge(0);
    }

    /// How to read the next `count` records, once all of them are judged.
    pub fn take(&mut self, count: usize) -> Option<Vec<StrandChoice>> {
        (count <= self.decisions.len()).then(|| self.decisions.drain(..count).collect())
    }

    /// The votes and decisions so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    #[inline(always)]
    fn close_block(&mut self) {
        let (block, mixtures) = (std::mem::take(&mut self.open), Mixtures::get());
        if block.records > 0 {
            let scores = mixtures.score(block.counts);
            let best = mixtures.best(&scores).into_iter().fold(i32::MIN, i32::max);
            self.waiting_bases += block.bases;
            let scores = scores.map(|score| (score - best).max(-MOST_AGAINST));
            self.waiting.push_back((block, scores));
        }
    }

    /// Judges the waiting blocks that at least `lookahead` bases follow.
    #[inline(always)]
    fn judge(&mut self, lookahead: usize) {
        // For each block from the last, the best path from each of its mixtures to the end.
        let mut onward = Vec::with_capacity(self.waiting.len());
        let mut path = Mixtures::get().rarity;
        for (_, scores) in self.waiting.iter().rev() {
            onward.push(path);
            path = across_a_border(added(&path, scores));
        }
        let is_ready = |block: &Block, waiting: usize| waiting - block.bases >= lookahead;
        while let Some((block, scores)) = self.waiting.front()
            && is_ready(block, self.waiting_bases)
            && let Some(onward) = onward.pop()
        {
            let through = added(&self.judged, scores);
            let strands = decide(&added(&through, &onward));
            self.judged = across_a_border(through);
            self.tally.count_block(strands, block.records);
            self.decisions
                .extend(std::iter::repeat_n(strands, block.records));
            self.waiting_bases -= block.bases;
            self.waiting.pop_front();
        }
    }
}

#[inline(always)]
fn added(first: &Scores, second: &Scores) -> Scores {
    std::array::from_fn(|mixture| first[mixture] + second[mixture])
}

/// The best paths once each may change its mixture, as scores below the best of all.
#[inline(always)]
fn across_a_border(paths: Scores) -> Scores {
    let mixtures = Mixtures::get();
    let best = mixtures.best(&added(&paths, &mixtures.rarity));
    let top = best.into_iter().fold(i32::MIN, i32::max);
    let mut after = [0; MIXTURES];
    for (places, best) in mixtures.places.iter().cloned().zip(best) {
        let by_changing = (best - NEW_MIXTURE).max(top - NEW_ORIENTATION);
        for at in places {
            after[at] = paths[at].max(by_changing + mixtures.rarity[at]) - top;
        }
    }
    after
}

/// How to read a block, given the best whole path through each of its mixtures.
#[inline(always)]
fn decide(paths: &Scores) -> StrandChoice {
    let [oriented, no_mrnas, not_oriented] = Mixtures::get().best(paths);
    if not_oriented >= oriented.max(no_mrnas) + LIKELIER {
        StrandChoice::Both
    } else if oriented >= no_mrnas.max(not_oriented) + SHOWN {
        StrandChoice::Oriented
    } else if oriented.max(no_mrnas) >= not_oriented + SHOWN {
        StrandChoice::Unproven
    } else {
        StrandChoice::Undecided
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::orientation::vote::Shape;

    const MRNAS: [f64; 2] = [0.7, 0.1];
    const FRAGMENTS: [f64; 2] = [0.1, 0.85];
    const ANTISENSE: [f64; 2] = [0.27, 0.35];

    /// Votes with a share for each strand, and the shares of whole and open ORFs among those.
    fn votes(count: usize, forward: (f64, [f64; 2]), reverse: (f64, [f64; 2])) -> Vec<Vote> {
        let mut random = fastrand::Rng::with_seed(count as u64);
        let mut vote = || {
            let (strand, shape) = (random.f64(), random.f64());
            let is_reverse = strand >= forward.0;
            let [whole, open] = if is_reverse { reverse.1 } else { forward.1 };
            let shape = Shape::ALL[usize::from(shape > whole) + usize::from(shape > whole + open)];
            let length = random.u32(600..3000) * u32::from(strand < forward.0 + reverse.0);
            Vote::made_up(length, is_reverse && length > 0, shape)
        };
        (0..count).map(|_| vote()).collect()
    }

    fn judged(parts: &[&[Vote]]) -> Vec<StrandChoice> {
        let (votes, mut tracker) = (parts.concat(), Tracker::default());
        tracker.push(votes.iter().copied());
        tracker.finish();
        tracker.take(votes.len()).unwrap()
    }

    fn share(decisions: &[StrandChoice], strands: StrandChoice) -> f64 {
        decisions.iter().filter(|&&own| own == strands).count() as f64 / decisions.len() as f64
    }

    #[test]
    fn each_kind_of_input_is_told_from_the_others() {
        for (forward, reverse, expected) in [
            ((0.4, MRNAS), (0.01, ANTISENSE), StrandChoice::Oriented),
            ((0.6, MRNAS), (0.1, ANTISENSE), StrandChoice::Oriented),
            ((0.2, MRNAS), (0.2, MRNAS), StrandChoice::Both),
            ((0.15, FRAGMENTS), (0.15, FRAGMENTS), StrandChoice::Both),
            ((0.01, ANTISENSE), (0.4, MRNAS), StrandChoice::Both),
            ((0.01, ANTISENSE), (0.3, ANTISENSE), StrandChoice::Unproven),
            ((0.01, ANTISENSE), (0.01, ANTISENSE), StrandChoice::Unproven),
        ] {
            let decisions = judged(&[&votes(20_000, forward, reverse)]);
            assert!(
                share(&decisions, expected) > 0.99,
                "{forward:?} {reverse:?}"
            );
        }
    }

    #[test]
    fn a_joined_input_changes_at_the_join_and_a_quiet_part_follows_its_neighbours() {
        let oriented = votes(20_000, (0.4, MRNAS), (0.01, ANTISENSE));
        let unstranded = votes(500, (0.2, MRNAS), (0.2, MRNAS));
        let quiet = votes(20_000, (0.004, ANTISENSE), (0.004, ANTISENSE));
        let decisions = judged(&[&oriented, &unstranded, &quiet]);
        assert_eq!(share(&decisions[..19_950], StrandChoice::Oriented), 1.0);
        assert_eq!(share(&decisions[20_050..], StrandChoice::Both), 1.0);
    }

    #[test]
    fn many_isoforms_of_one_antisense_gene_change_nothing() {
        let (oriented, gene) = (
            votes(500, (0.4, MRNAS), (0.01, ANTISENSE)),
            Vote::made_up(900, true, Shape::Whole),
        );
        let decisions = judged(&[&oriented, &[gene; 200], &oriented]);
        assert_eq!(share(&decisions, StrandChoice::Oriented), 1.0);
    }

    #[test]
    fn decisions_trail_the_votes_by_a_bounded_distance() {
        let mut tracker = Tracker::default();
        tracker.push(vec![Vote::default(); 1_000_000]);
        let undecided = MOST_WAITING / RECORD_BASES + BLOCK;
        assert!(tracker.take(1_000_000 - undecided).is_some());
    }
}
