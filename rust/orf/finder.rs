//! Chooses the likeliest ORF: a few candidates, each scored by a trained linear model.

use super::scan::{PER_NAT, PairScores};
use super::{Orf, Scan};
use crate::error::Result;
use crate::model_file::ModelFile;
use crate::sequence::bases::AMBIGUOUS;

/// The shortest candidate, in nucleotides with its stop.
const SHORTEST: u32 = 30;
/// ORFs that the shortlist keeps, and starts tried in each.
const SHORTLIST: usize = 3;
const STARTS: usize = 4;
/// The shortlist ranks by coding score plus this for each nucleotide, and drops far stragglers.
const LENGTH_BONUS: i32 = 1;
const FAR_BEHIND: i64 = 60 * PER_NAT as i64;
/// The bases read around a start codon, by their offset from its A.
const CONTEXT: [isize; SITES] = [-9, -8, -7, -6, -5, -4, -3, -2, -1, 3, 4, 5];
/// The number of those bases.
pub const SITES: usize = 12;
/// The values of each: four bases, and ambiguous or off the end.
pub const SITE_VALUES: usize = 5;
/// The numbers that describe a candidate.
pub const MEASURES: usize = 20;

/// A cheap base-2 logarithm, exact at powers of two and linear between, the same on any CPU.
#[inline(always)]
pub fn rough_log(value: u32) -> f32 {
    ((value + 1) as f32).to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}

/// An ORF that could be the transcript's CDS, and what speaks for it.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    /// Where it is.
    pub orf: Orf,
    /// Its coding score, length, ends, and place among the start codons.
    pub measures: [f32; MEASURES],
    /// The base codes around its start codon, if it has one.
    pub context: Option<[u8; SITES]>,
}

/// The likeliest ORF of a strand.
#[derive(Debug, Clone, Copy, Default)]
pub struct Choice {
    /// Where it is.
    pub orf: Orf,
    /// The finder's score.
    pub score: f32,
    /// The part of that which the bases around the start give.
    pub start_score: f32,
}

/// The trained tables. Every model carries them, for its ORF columns and its choice of strand.
#[derive(Debug)]
pub struct Finder {
    /// The codon-pair scores that a [`Scan`] must be scored with.
    pub pairs: PairScores,
    weights: Box<[f32; MEASURES]>,
    site_weights: Box<[f32; SITES * SITE_VALUES]>,
}

impl Finder {
    /// Reads the arrays `orf.pairs`, `orf.weights` and `orf.sites`.
    pub fn load(file: &ModelFile) -> Result<Self> {
        Ok(Self {
            pairs: PairScores::load(file)?,
            weights: file.sized("orf.weights")?,
            site_weights: file.sized("orf.sites")?,
        })
    }

    /// The best candidate of a strand that is scored and whose ORFs are listed, and the best that
    /// ends elsewhere.
    #[inline(always)]
    pub fn likeliest(&self, scan: &Scan) -> [Option<Choice>; 2] {
        let mut best: [Option<Choice>; 2] = [None; 2];
        for_each_candidate(scan, |candidate| {
            let mut parts = [0.0; 4];
            for (at, (measure, weight)) in candidate.measures.iter().zip(&*self.weights).enumerate()
            {
                parts[at % 4] += measure * weight;
            }
            let mut site_parts = [0.0; 4];
            for (site, &base) in candidate.context.iter().flatten().enumerate() {
                site_parts[site % 4] += self.site_weights[site * SITE_VALUES + usize::from(base)];
            }
            let [start_score, rest] = [site_parts, parts].map(|p| (p[0] + p[1]) + (p[2] + p[3]));
            let (orf, score) = (candidate.orf, start_score + rest);
            let choice = Some(Choice {
                orf,
                score,
                start_score,
            });
            let beats = |other: Option<Choice>| other.is_none_or(|other| score > other.score);
            let is_rival = best[0].is_some_and(|best| best.orf.end != orf.end);
            if beats(best[0]) {
                best = [choice, if is_rival { best[0] } else { best[1] }];
            } else if is_rival && beats(best[1]) {
                best[1] = choice;
            }
        });
        best
    }
}

/// Shows `visit` the first few starts of the few most promising ORFs.
#[inline(always)]
pub fn for_each_candidate(scan: &Scan, mut visit: impl FnMut(&Candidate)) {
    let (from_start, leading) = (scan.frames.from_start(), scan.frames.leading());
    let mut ranked = [i64::MIN; SHORTLIST];
    let mut rank = |index: usize, orf: &Orf, eligible: bool| {
        let promise = scan
            .raw_coding(orf.sense())
            .wrapping_add(LENGTH_BONUS * orf.length() as i32);
        let key = i64::from(promise) << 32 | index as i64;
        let mut key = if eligible & (orf.length() >= SHORTEST) {
            key
        } else {
            i64::MIN
        };
        for place in &mut ranked {
            (*place, key) = (key.max(*place), key.min(*place));
        }
    };
    for (index, orf) in leading.iter().enumerate() {
        rank(
            index,
            orf,
            scan.bases.codons()[orf.start as usize] != super::START,
        );
    }
    for (index, orf) in from_start.iter().enumerate() {
        rank(leading.len() + index, orf, true);
    }
    let lowest = (ranked[0] >> 32) - FAR_BEHIND;
    for key in ranked
        .into_iter()
        .filter(|&key| key > i64::MIN && key >> 32 >= lowest)
    {
        let index = key as u32 as usize;
        let mut orf = *leading
            .get(index)
            .unwrap_or_else(|| &from_start[index - leading.len()]);
        for skipped_starts in 0..STARTS {
            visit(&describe(scan, orf, skipped_starts));
            let last = orf.end - SHORTEST + 1;
            match scan.frames.next_start(orf.start + 3, last) {
                Some(start) if orf.has_start => orf.start = start,
                _ => break,
            }
        }
    }
}

#[inline(always)]
fn describe(scan: &Scan, orf: Orf, skipped_starts: usize) -> Candidate {
    let (sense, start) = (orf.sense(), orf.start as usize);
    let coding = scan.coding(sense.clone());
    let flag = |holds: bool| f32::from(u8::from(holds));
    let mut measures = [0.0; MEASURES];
    measures[..6].copy_from_slice(&[
        coding,
        coding.max(0.0).sqrt(),
        orf.length() as f32 / 100.0,
        rough_log(orf.length()),
        flag(orf.has_stop),
        rough_log(scan.bases.len() as u32 - orf.end),
    ]);
    if !orf.has_start {
        // The stretch before the first start is what an open end claims beyond the ORF within.
        let first_start = scan.frames.next_start(orf.start, orf.end);
        let lead = start..first_start.map_or(sense.end, |at| at as usize);
        let lead_coding = scan.coding(lead.clone());
        measures[6..11].copy_from_slice(&[
            1.0,
            lead_coding.min(10.0),
            lead_coding.max(0.0).sqrt(),
            rough_log(lead.len() as u32),
            flag(first_start.is_none()),
        ]);
        return Candidate {
            orf,
            measures,
            context: None,
        };
    }
    let upstream_starts = scan.frames.starts_before(orf.start);
    measures[11..].copy_from_slice(&[
        flag(skipped_starts >= 1),
        flag(skipped_starts >= 2),
        flag(upstream_starts == 0),
        rough_log(upstream_starts),
        rough_log(orf.start),
        flag(start == 0),
        flag(scan.frames.leading()[start % 3].end == orf.end),
        scan.coding(start..sense.end.min(start + 60)),
        scan.coding(start - (start / 3 * 3).min(45)..start),
    ]);
    let codes = scan.bases.codes();
    let base = |offset| {
        *codes
            .get(start.wrapping_add_signed(offset))
            .unwrap_or(&AMBIGUOUS)
    };
    Candidate {
        orf,
        measures,
        context: Some(CONTEXT.map(base)),
    }
}
