//! McCaskill's inside and outside sums over all pseudoknot-free structures of one window.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::scores::Role::{self, *};
use super::scores::{self, Contexts, MAX_LOOP, MIN_HAIRPIN, ROLES, SCORES};
use super::triangle::{LANES, Lanes, Rows, SPANS, add_sliding, bands};

/// The most bases folded at once. Z fits an `f64` as long as log Z per base is from -0.4 to 1.8.
pub const WINDOW: usize = 600;
/// Pairs less likely than this are not reported.
pub const MIN_PROBABILITY: f64 = 0.001;
/// Weights are multiplied by this once for each base, which keeps Z within the range of an `f64`.
const SCALE: f64 = 0.5;
const MIN_SPAN: usize = MIN_HAIRPIN + 1;
/// The roles up to [`Role::Multi`], in which a pair closes a loop.
const CLOSING: usize = Multi as usize + 1;

/// A base pair and its probability.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairProbability {
    /// The 5' base, from 0.
    pub i: usize,
    /// The 3' base.
    pub j: usize,
    /// The share of all structures' weight that has this pair.
    pub probability: f64,
}

/// exp(score) for each of a model's scores, times [`SCALE`] for each base that it accounts for.
pub struct BoltzmannFactors {
    by_context: Vec<[f64; ROLES.len()]>,
    hairpin: Vec<f64>,
    /// Entry `[reach][left][k]` is for a loop of `reach + k - 1` unpaired bases, of which `left`
    /// are on its 5' side.
    loops: Vec<Vec<[f64; SPANS]>>,
    multi_unpaired: f64,
    exterior_unpaired: f64,
}

impl BoltzmannFactors {
    /// From scores in the layout of [`scores`].
    pub fn new(scores: &[f32; SCORES]) -> Self {
        Self::with_loops_up_to(MAX_LOOP, scores)
    }

    /// The same without the interior loops of more than `largest` bases.
    pub fn with_loops_up_to(largest: usize, scores: &[f32; SCORES]) -> Self {
        let factor =
            |at: usize, bases: usize| f64::from(scores[at]).exp() * SCALE.powi(bases as i32);
        let own_bases = |role| match role {
            InLoop | InMulti | InExterior => 0,
            Hairpin | Stack | Loop | Multi => 2,
            Bulge5 | Bulge3 => 3,
            Mismatch => 4,
            Tetraloop => 6,
        };
        let by_context = (0..scores::CONTEXTS).map(|context| {
            let of_role = |role| factor(scores::of_pair(context, role), own_bases(role));
            scores::context_codes(context).map_or([0.0; _], |_| ROLES.map(of_role))
        });
        let size = |reach: usize, left: usize| match reach.checked_sub(left + 1) {
            Some(right) if left + right <= largest && left.max(right) > 1 => {
                factor(scores::loop_size(left, right), left + right)
            }
            _ => 0.0,
        };
        let loops = (0..=largest + 1).map(|reach| {
            let sizes = |left| std::array::from_fn(|k| size(reach + k, left));
            (0..(reach + SPANS - 1).min(largest + 1))
                .map(sizes)
                .collect()
        });
        let excess = |size: usize| {
            (f64::from(scores[scores::HAIRPIN_EXCESS]) * size.saturating_sub(MAX_LOOP) as f64).exp()
        };
        let hairpin = |size: usize| match size {
            4 => 0.0,
            _ => factor(scores::HAIRPIN_SIZE + size.min(MAX_LOOP), size) * excess(size),
        };
        Self {
            by_context: by_context.collect(),
            hairpin: (0..WINDOW).map(hairpin).collect(),
            loops: loops.collect(),
            multi_unpaired: factor(scores::MULTI_UNPAIRED, 1),
            exterior_unpaired: factor(scores::EXTERIOR_UNPAIRED, 1),
        }
    }
}

/// The tables of one window, kept to be reused. For each interval, an inside table sums the weights
/// of the structures that its comment names, and `outer_x` is the derivative of log Z by table `x`.
#[derive(Default)]
pub struct PartitionFunction {
    length: usize,
    rows: Rows,
    contexts: Contexts,
    /// The interval's ends pair.
    paired: Vec<f64>,
    /// The same, as the inner pair of a loop.
    in_loop: Vec<f64>,
    /// What lies within the ends if they close a [`Role::Loop`].
    loops: Vec<f64>,
    /// Part of a multiloop with one branch, which starts the interval.
    leading: Vec<f64>,
    /// Part of a multiloop with one branch anywhere.
    single: Vec<f64>,
    /// Part of a multiloop with two branches or more.
    several: Vec<f64>,
    /// The sum of the last two.
    branched: Vec<f64>,
    outer_paired: Vec<f64>,
    outer_in_loop: Vec<f64>,
    outer_loops: Vec<f64>,
    outer_several: Vec<f64>,
    /// All structures of the first `k` bases.
    prefix: Vec<f64>,
    /// All structures from base `k` on, over Z.
    suffix: Vec<f64>,
}

impl PartitionFunction {
    /// Returns log Z and the likely pairs of at most [`WINDOW`] base codes. If given `counts`,
    /// adds to it the number of times that a structure is expected to use each score.
    pub fn run(
        &mut self,
        level: Level,
        factors: &BoltzmannFactors,
        bases: &[u8],
        mut counts: Option<&mut [f64]>,
    ) -> (f64, Vec<PairProbability>) {
        assert!(bases.len() <= WINDOW);
        self.reset(bases);
        dispatch!(level, simd => self.inside(simd, factors));
        self.exterior(factors);
        let mut likely = Vec::new();
        dispatch!(level, simd => self.outside(simd, factors, &mut likely, counts.as_deref_mut()));
        if let Some(counts) = counts {
            dispatch!(level, _ => self.count_sizes(factors, counts));
        }
        let log_z = self.prefix[self.length].ln() - self.length as f64 * SCALE.ln();
        (log_z, likely)
    }

    fn reset(&mut self, bases: &[u8]) {
        self.length = bases.len();
        self.contexts = Contexts::new(bases);
        let size = self.rows.reset(self.length);
        for table in [
            &mut self.paired,
            &mut self.in_loop,
            &mut self.loops,
            &mut self.leading,
            &mut self.single,
            &mut self.several,
            &mut self.branched,
            &mut self.outer_paired,
            &mut self.outer_in_loop,
            &mut self.outer_loops,
            &mut self.outer_several,
        ] {
            table.clear();
            table.resize(size, 0.0);
        }
    }

    /// The places of the intervals 1, 2, 3 and 4 bases shorter than `0..=span`, from base 1.
    #[inline(always)]
    fn shorter(&self, span: usize) -> [usize; 4] {
        [1, 2, 3, 4].map(|less| self.rows.start(span - less) + 1)
    }

    /// What the pair `(i, i + span)` encloses, for each closing role.
    #[inline(always)]
    fn enclosed(&self, factors: &BoltzmannFactors, span: usize, i: usize) -> [f64; CLOSING] {
        let [_, less2, less3, less4] = self.shorter(span);
        let mut enclosed = [0.0; CLOSING];
        enclosed[Hairpin as usize] = factors.hairpin[span - 1];
        enclosed[Tetraloop as usize] = if span == 5 { 1.0 } else { 0.0 };
        enclosed[Stack as usize] = self.paired[less2 + i];
        enclosed[Bulge5 as usize] = self.in_loop[less3 + i + 1];
        enclosed[Bulge3 as usize] = self.in_loop[less3 + i];
        enclosed[Mismatch as usize] = self.in_loop[less4 + i + 1];
        enclosed[Loop as usize] = self.loops[self.rows.start(span) + i];
        enclosed[Multi as usize] = self.several[less2 + i];
        enclosed
    }

    /// Fills `loops` and `several` for [`SPANS`] rows from `span`. Both need only shorter rows.
    #[inline(always)]
    fn combine<S: Simd>(&mut self, simd: S, factors: &BoltzmannFactors, span: usize) {
        let rows = &self.rows;
        for i in (0..self.length - span).step_by(Lanes::<S>::WIDTH) {
            let mut loops = [Lanes::zero(simd); SPANS];
            for (reach, sizes) in factors.loops.iter().enumerate().take(span - MIN_SPAN) {
                let inner = &self.in_loop[rows.start(span - 1 - reach) + i + 1..];
                add_sliding(simd, &mut loops, sizes.iter(), inner);
            }
            for (sums, row) in loops.into_iter().zip(rows.starts(span)) {
                sums.store(&mut self.loops[row + i..]);
            }
        }
        for firsts in bands(MIN_SPAN..span - 1) {
            for i in (0..self.length - span).step_by(Lanes::<S>::WIDTH) {
                let places = rows.starts(span).map(|row| row + i);
                let mut several = [Lanes::zero(simd); SPANS];
                for (sum, at) in several.iter_mut().zip(places) {
                    *sum = Lanes::load(simd, &self.several, at);
                }
                for first in firsts.clone() {
                    let before = Lanes::load(simd, &self.branched, rows.start(first) + i);
                    for (sum, last) in several.iter_mut().zip(rows.starts(span - first - 1)) {
                        let after = Lanes::load(simd, &self.leading, last + i + first + 1);
                        sum.add_product(before, after);
                    }
                }
                for (sum, at) in several.into_iter().zip(places) {
                    sum.store(&mut self.several[at..]);
                }
            }
        }
    }

    #[simd]
    fn inside<S: Simd>(&mut self, simd: S, factors: &BoltzmannFactors) {
        for span in MIN_SPAN..self.length {
            if (span - MIN_SPAN).is_multiple_of(SPANS) {
                self.combine(simd, factors, span);
            }
            let (row, width) = (self.rows.start(span), self.length - span);
            let [less1, ..] = self.shorter(span);
            for i in 0..width {
                let closing = &factors.by_context[self.contexts.of(i, i + span)];
                let branching = &factors.by_context[self.contexts.of(i + span, i)];
                let enclosed = self.enclosed(factors, span, i);
                let paired: f64 = enclosed.iter().zip(closing).map(|(a, b)| a * b).sum();
                let leading = paired * branching[InMulti as usize]
                    + self.leading[less1 + i - 1] * factors.multi_unpaired;
                let single = leading + self.single[less1 + i] * factors.multi_unpaired;
                self.paired[row + i] = paired;
                self.in_loop[row + i] = paired * branching[InLoop as usize];
                self.leading[row + i] = leading;
                self.single[row + i] = single;
                self.branched[row + i] = single + self.several[row + i];
            }
        }
    }

    fn exterior(&mut self, factors: &BoltzmannFactors) {
        let n = self.length;
        let branch = |i: usize, j: usize| {
            let weight = factors.by_context[self.contexts.of(j, i)][InExterior as usize];
            self.paired[self.rows.start(j - i) + i] * weight
        };
        let (mut prefix, mut suffix) = (vec![1.0; n + 1], vec![0.0; n + 1]);
        for j in 0..n {
            let closed: f64 = (0..j).map(|i| prefix[i] * branch(i, j)).sum();
            prefix[j + 1] = closed + prefix[j] * factors.exterior_unpaired;
        }
        suffix[n] = prefix[n].recip();
        for i in (0..n).rev() {
            let opened: f64 = (i + 1..n).map(|j| branch(i, j) * suffix[j + 1]).sum();
            suffix[i] = opened + suffix[i + 1] * factors.exterior_unpaired;
        }
        (self.prefix, self.suffix) = (prefix, suffix);
    }

    /// The terms that longer intervals add to the derivatives by `in_loop`, `branched` and
    /// `leading`, for [`SPANS`] rows from `span` downwards.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        factors: &BoltzmannFactors,
        span: usize,
        to: &mut [[Vec<f64>; 3]; SPANS],
    ) {
        let (rows, n, step) = (&self.rows, self.length, Lanes::<S>::WIDTH);
        let width = n - span + SPANS - 1;
        for i in (0..width).step_by(step) {
            let mut in_loop = [Lanes::zero(simd); SPANS];
            for (reach, sizes) in factors.loops.iter().enumerate().take(n - span - 1) {
                let outer = &self.outer_loops[rows.start(span + 1 + reach) + i - sizes.len()..];
                add_sliding(simd, &mut in_loop, sizes.iter().rev(), outer);
            }
            for (sums, [to_in_loop, to_branched, to_leading]) in in_loop.into_iter().zip(&mut *to) {
                sums.store(&mut to_in_loop[i..]);
                Lanes::zero(simd).store(&mut to_branched[i..]);
                Lanes::zero(simd).store(&mut to_leading[i..]);
            }
        }
        let mut sums = [Lanes::zero(simd); SPANS];
        for wholes in bands(span + 2..n) {
            for i in (0..width.min(n - wholes.start)).step_by(step) {
                for (sum, [_, to_branched, _]) in sums.iter_mut().zip(&*to) {
                    *sum = Lanes::load(simd, to_branched, i);
                }
                for whole in wholes.start..wholes.end.min(n - i) {
                    let outer = Lanes::load(simd, &self.outer_several, rows.start(whole) + i);
                    for (k, last) in rows.starts(whole - span - 1).into_iter().enumerate() {
                        let after = Lanes::load(simd, &self.leading, last + i + span - k + 1);
                        sums[k].add_product(outer, after);
                    }
                }
                for (sum, [_, to_branched, _]) in sums.into_iter().zip(&mut *to) {
                    sum.store(&mut to_branched[i..]);
                }
            }
        }
        for firsts in bands(MIN_SPAN..width - 1) {
            for i in (firsts.start / step * step..width).step_by(step) {
                for (sum, [.., to_leading]) in sums.iter_mut().zip(&*to) {
                    *sum = Lanes::load(simd, to_leading, i);
                }
                for first in firsts.start..firsts.end.min(i + step - 1) {
                    let before =
                        Lanes::load(simd, &self.branched, rows.start(first) + i - first - 1);
                    let wholes = rows.starts(span + first + 2 - SPANS);
                    for (sum, whole) in sums.iter_mut().rev().zip(wholes) {
                        let outer = Lanes::load(simd, &self.outer_several, whole + i - first - 1);
                        sum.add_product(outer, before);
                    }
                }
                for (sum, [.., to_leading]) in sums.into_iter().zip(&mut *to) {
                    sum.store(&mut to_leading[i..]);
                }
            }
        }
    }

    #[simd]
    fn outside<S: Simd>(
        &mut self,
        simd: S,
        factors: &BoltzmannFactors,
        likely: &mut Vec<PairProbability>,
        mut counts: Option<&mut [f64]>,
    ) {
        let blank = || vec![0.0; self.length + LANES];
        let mut group = std::array::from_fn(|_| [blank(), blank(), blank()]);
        // These two need only the row above. `outer_leading` is indexed by an interval's start and
        // `outer_single` by its end, which are what stays put as an unpaired base is taken off.
        let (mut outer_leading, mut outer_single) = (blank(), blank());
        for span in (MIN_SPAN..self.length).rev() {
            let k = (self.length - 1 - span) % SPANS;
            if k == 0 {
                self.gather(simd, factors, span, &mut group);
            }
            let [to_in_loop, to_branched, to_leading] = &group[k];
            let row = self.rows.start(span);
            let [less1, less2, less3, less4] = self.shorter(span);
            for (i, j) in (span..self.length).enumerate() {
                let contexts = [self.contexts.of(i, j), self.contexts.of(j, i)];
                let closing = &factors.by_context[contexts[0]];
                let branching = &factors.by_context[contexts[1]];
                self.outer_several[row + i] += to_branched[i];
                let single = to_branched[i] + outer_single[j];
                let leading = to_leading[i] + single + outer_leading[i];
                outer_single[j] = single * factors.multi_unpaired;
                outer_leading[i] = leading * factors.multi_unpaired;
                let around = [
                    (to_in_loop[i] + self.outer_in_loop[row + i]) * branching[InLoop as usize],
                    leading * branching[InMulti as usize],
                    self.prefix[i] * self.suffix[j + 1] * branching[InExterior as usize],
                ];
                let outer = self.outer_paired[row + i] + around[0] + around[1] + around[2];
                let passed = |role: Role| outer * closing[role as usize];
                self.outer_paired[less2 + i] = passed(Stack);
                self.outer_in_loop[less3 + i + 1] += passed(Bulge5);
                self.outer_in_loop[less3 + i] += passed(Bulge3);
                self.outer_in_loop[less4 + i + 1] += passed(Mismatch);
                self.outer_loops[row + i] = passed(Loop);
                self.outer_several[less2 + i] = passed(Multi);
                let paired = self.paired[row + i];
                let probability = outer * paired;
                if probability >= MIN_PROBABILITY {
                    likely.push(PairProbability { i, j, probability });
                }
                let Some(counts) = &mut counts else { continue };
                let enclosed = self.enclosed(factors, span, i);
                for (&role, enclosed) in ROLES.iter().zip(enclosed) {
                    counts[scores::of_pair(contexts[0], role)] += passed(role) * enclosed;
                }
                for (role, around) in [InLoop, InMulti, InExterior].into_iter().zip(around) {
                    counts[scores::of_pair(contexts[1], role)] += around * paired;
                }
                let hairpin = passed(Hairpin) * enclosed[Hairpin as usize];
                counts[scores::HAIRPIN_SIZE + (span - 1).min(MAX_LOOP)] += hairpin;
                counts[scores::HAIRPIN_EXCESS] +=
                    hairpin * (span - 1).saturating_sub(MAX_LOOP) as f64;
                counts[scores::MULTI_UNPAIRED] += outer_single[j] * self.single[less1 + i]
                    + outer_leading[i] * self.leading[less1 + i - 1];
            }
        }
    }

    /// Adds the expected counts of unpaired exterior bases and of each size of internal loop.
    #[inline(always)]
    fn count_sizes(&self, factors: &BoltzmannFactors, counts: &mut [f64]) {
        let unpaired = (0..self.length).map(|k| self.prefix[k] * self.suffix[k + 1]);
        counts[scores::EXTERIOR_UNPAIRED] += unpaired.sum::<f64>() * factors.exterior_unpaired;
        for total in 2..=MAX_LOOP {
            for left in 0..=total {
                // These lanes are added up, so their number must not depend on the instruction set.
                let mut lanes = [0.0; LANES];
                for span in MIN_SPAN + 2 + total..self.length {
                    let outer = self.rows.start(span);
                    let inner = self.rows.start(span - 2 - total) + 1 + left;
                    for i in (0..self.length - span).step_by(LANES) {
                        let outer = &self.outer_loops[outer + i..][..LANES];
                        let inner = &self.in_loop[inner + i..][..LANES];
                        for (sum, (outer, inner)) in lanes.iter_mut().zip(outer.iter().zip(inner)) {
                            *sum += outer * inner;
                        }
                    }
                }
                counts[scores::loop_size(left, total - left)] +=
                    factors.loops[total + 1][left][0] * lanes.iter().sum::<f64>();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sequence::dot_bracket::Pair;

    fn random_scores(rng: &mut fastrand::Rng) -> Box<[f32; SCORES]> {
        Box::new(std::array::from_fn(|_| rng.f32() * 2.0 - 1.0))
    }

    fn all_structures(bases: &[u8], from: usize, to: usize) -> Vec<Vec<Pair>> {
        if from >= to {
            return vec![Vec::new()];
        }
        let mut all = all_structures(bases, from + 1, to);
        for j in (from + MIN_SPAN..to).filter(|&j| scores::can_pair(bases[from], bases[j])) {
            let after = all_structures(bases, j + 1, to);
            for inner in all_structures(bases, from + 1, j) {
                let joined = |rest: &Vec<Pair>| [&[(from, j)], &inner[..], rest].concat();
                all.extend(after.iter().map(joined));
            }
        }
        all
    }

    #[test]
    fn sums_match_exhaustive_enumeration() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut partition = PartitionFunction::default();
        // The long cases are mostly unpairable, which reaches the limit on a loop's size.
        for length in (0..24).chain([40, 50, 60, 70, 80, 90]) {
            let scores = random_scores(&mut rng);
            let mut base = || match rng.usize(..length) < 19 {
                true => rng.u8(..4),
                false => crate::sequence::bases::AMBIGUOUS,
            };
            let bases: Vec<u8> = (0..length).map(|_| base()).collect();
            let (mut z, mut counts) = (0.0, vec![0.0; SCORES]);
            let mut pairs = vec![vec![0.0; length]; length];
            for structure in all_structures(&bases, 0, length) {
                let Some(used) = scores::used_by(&bases, &structure) else {
                    continue;
                };
                let score: f64 = used.iter().map(|&at| f64::from(scores[at])).sum();
                let weight = score.exp();
                z += weight;
                used.iter().for_each(|&at| counts[at] += weight);
                structure.iter().for_each(|&(i, j)| pairs[i][j] += weight);
            }
            let (factors, mut expected) = (BoltzmannFactors::new(&scores), vec![0.0; SCORES]);
            let (log_z, likely) =
                partition.run(crate::simd::level(), &factors, &bases, Some(&mut expected));
            assert!((log_z - z.ln()).abs() < 1e-9, "length {length}");
            for at in 0..SCORES {
                assert!((expected[at] - counts[at] / z).abs() < 1e-9, "score {at}");
            }
            let reported = pairs.iter().flatten().filter(|&w| w / z >= MIN_PROBABILITY);
            assert_eq!(likely.len(), reported.count());
            for pair in likely {
                assert!((pair.probability - pairs[pair.i][pair.j] / z).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut rng = fastrand::Rng::with_seed(2);
        let factors = BoltzmannFactors::new(&random_scores(&mut rng));
        let bases: Vec<u8> = (0..150).map(|_| rng.u8(..4)).collect();
        let run = |level| PartitionFunction::default().run(level, &factors, &bases, None);
        for (name, level) in crate::simd::available() {
            assert_eq!(run(level), run(crate::simd::level()), "{name}");
        }
    }
}
