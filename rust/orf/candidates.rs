//! The few ORFs of a strand that could be its CDS, and what speaks for each.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::scan::PER_NAT;
use super::{Orf, START, Scan};
use crate::sequence::bases::AMBIGUOUS;
use crate::simd::larger;

/// The shortest candidate, in nucleotides with its stop.
const SHORTEST: u32 = 30;
/// ORFs that the shortlist keeps, and starts tried in its first.
const SHORTLIST: usize = 3;
const STARTS: usize = 2;
/// The shortlist ranks by coding score, plus this for each nucleotide.
const LENGTH_BONUS: i32 = 1;
/// An ORF that trails the first by this much is no candidate.
const FAR_BEHIND: i64 = 35 * PER_NAT as i64;
/// The bases read around a start codon, and how many of them lie before it.
pub const SITES: usize = 12;
const SITES_BEFORE: usize = 9;
/// The values of each: four bases, and ambiguous or off the end.
pub const SITE_VALUES: usize = 5;
/// The numbers that describe a candidate: those of any, of an open 5' end, and of a start.
pub const MEASURES: usize = SHARED + OF_OPEN_END + OF_START;
const SHARED: usize = 8;
const OF_OPEN_END: usize = 8;
const OF_START: usize = 12;

/// A cheap base-2 logarithm, exact at powers of two and linear between, the same on any CPU.
#[inline(always)]
pub fn rough_log(value: u32) -> f32 {
    ((value + 1) as f32).to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}

/// An ORF that could be the transcript's CDS.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    /// Where it is.
    pub orf: Orf,
    /// How many starts of the same ORF come before its own.
    skipped_starts: usize,
}

/// The few most promising ORFs of a scored strand, and later starts of the first.
pub struct Candidates<'a> {
    scan: &'a Scan,
    /// The shortlist, best first. An entry has its ORF's ranking score in the upper 32 bits, and
    /// the ORF's index in the lower, so that one comparison orders both.
    ranked: std::array::IntoIter<i64, SHORTLIST>,
    least_score: i64,
    /// The last candidate, and how many starts of its ORF came before.
    last: Option<(Orf, usize)>,
}

impl<'a> Candidates<'a> {
    /// Draws up the shortlist, of all ORFs or of those that have this `end`.
    #[inline(always)]
    pub fn of(scan: &'a Scan, end: Option<u32>) -> Self {
        let (from_start, leading) = (scan.frames.from_start(), scan.frames.leading());
        let mut ranked = [i64::MIN; SHORTLIST];
        let mut rank = std::convert::identity(
            #[inline(always)]
            |index: usize, orf: &Orf, eligible: bool| {
                let eligible = eligible & end.is_none_or(|end| end == orf.end);
                let bonus = LENGTH_BONUS * orf.length() as i32;
                let key = i64::from(scan.raw_coding(orf.sense()).wrapping_add(bonus)) << 32
                    | index as i64;
                let mut key =
                    select_unpredictable(eligible & (orf.length() >= SHORTEST), key, i64::MIN);
                for place in &mut ranked {
                    let ahead = larger(key, *place);
                    (*place, key) = (ahead, key ^ *place ^ ahead);
                }
            },
        );
        for (index, orf) in leading.iter().enumerate() {
            rank(index, orf, scan.bases.codons()[orf.start as usize] != START);
        }
        for (index, orf) in from_start.iter().enumerate() {
            rank(leading.len() + index, orf, true);
        }
        let least_score = ((ranked[0] >> 32) - FAR_BEHIND).max((i64::MIN >> 32) + 1);
        Self {
            scan,
            ranked: ranked.into_iter(),
            least_score,
            last: None,
        }
    }

    #[inline(always)]
    fn later_start(&self) -> Option<(Orf, usize)> {
        let (orf, skipped) = self.last.filter(|(orf, skipped)| {
            orf.has_start && skipped + 1 < STARTS && self.ranked.len() + 1 == SHORTLIST
        })?;
        let start = self
            .scan
            .frames
            .next_start(orf.start + 3, orf.end - SHORTEST + 1)?;
        Some((Orf { start, ..orf }, skipped + 1))
    }
}

impl Iterator for Candidates<'_> {
    type Item = Candidate;

    #[inline(always)]
    fn next(&mut self) -> Option<Candidate> {
        self.last = self.later_start();
        if self.last.is_none() {
            let key = self
                .ranked
                .next()
                .filter(|key| key >> 32 >= self.least_score)?;
            let (index, frames) = (key as u32 as usize, &self.scan.frames);
            let orf = frames
                .leading()
                .get(index)
                .unwrap_or_else(|| &frames.from_start()[index - 3]);
            self.last = Some((*orf, 0));
        }
        let (orf, skipped_starts) = self.last?;
        Some(Candidate {
            orf,
            skipped_starts,
        })
    }
}

/// The coding score of `span` and its lead over the other two frames, which G+C does not sway.
#[inline(always)]
fn coding_and_lead(scan: &Scan, span: Range<usize>) -> [f32; 2] {
    let in_frame = |shift: usize| scan.raw_coding(span.start + shift..span.end + shift) as f32;
    let own = in_frame(0);
    [own, own - 0.5 * (in_frame(1) + in_frame(2))]
        .map(|score| (score.abs() / PER_NAT).sqrt().copysign(score))
}

impl Candidate {
    /// Gives `take` the measures in groups, each with the index of its first. A candidate has the
    /// shared group, and that of an open end or of a start. The other group counts as zeros.
    #[inline(always)]
    pub fn measure(self, scan: &Scan, mut take: impl FnMut(usize, &[f32])) {
        let Self {
            orf,
            skipped_starts,
        } = self;
        let (sense, start, frames) = (orf.sense(), orf.start as usize, &scan.frames);
        let flag = |holds: bool| f32::from(u8::from(holds));
        let [coding, lead] = coding_and_lead(scan, sense.clone());
        take(
            0,
            &[
                1.0,
                coding,
                lead,
                rough_log(orf.length()),
                rough_log(frames.longest().length()),
                rough_log(scan.bases.len() as u32),
                rough_log(scan.bases.len() as u32 - orf.end),
                flag(orf.has_stop),
            ],
        );
        if !orf.has_start {
            // The stretch before the first start is what an open end claims beyond the ORF within.
            let first_start = frames.next_start(orf.start, orf.end);
            let claimed = start..first_start.map_or(sense.end, |at| at as usize);
            let [coding, lead] = coding_and_lead(scan, claimed.clone());
            let [first_coding, first_lead] =
                coding_and_lead(scan, start..claimed.end.min(start + 45));
            take(
                SHARED,
                &[
                    1.0,
                    coding,
                    lead,
                    first_coding,
                    first_lead,
                    rough_log(claimed.len() as u32),
                    rough_log(frames.starts_before(claimed.end as u32)),
                    flag(first_start.is_none()),
                ],
            );
            return;
        }
        let upstream_starts = frames.starts_before(orf.start);
        let [after, after_lead] = coding_and_lead(scan, start..sense.end.min(start + 60));
        let [before, before_lead] = coding_and_lead(scan, start - (start / 3 * 3).min(60)..start);
        take(
            SHARED + OF_OPEN_END,
            &[
                flag(skipped_starts >= 1),
                flag(orf.length() == frames.longest_complete()),
                flag(upstream_starts == 0),
                rough_log(upstream_starts),
                rough_log(orf.start),
                flag(start == 0),
                flag(frames.leading()[start % 3].end == orf.end),
                after,
                after_lead,
                before,
                before_lead,
                orf.length() as f32 / scan.bases.len() as f32,
            ],
        );
    }
}

impl Orf {
    /// For each site around its start codon, the place of that base's weight. None without a start.
    #[inline(always)]
    pub fn sites(self, scan: &Scan) -> Option<[usize; SITES]> {
        let (codes, start) = (scan.bases.codes(), self.start as usize);
        if !self.has_start {
            return None;
        }
        let mut places = [0; SITES];
        for (site, place) in places.iter_mut().enumerate() {
            let at =
                (start + site + if site < SITES_BEFORE { 0 } else { 3 }).wrapping_sub(SITES_BEFORE);
            *place = site * SITE_VALUES + usize::from(*codes.get(at).unwrap_or(&AMBIGUOUS));
        }
        Some(places)
    }
}
