//! The mixtures of records that a part of an input can be, and the votes that each would give.
//!
//! The shares are rounded from the training transcripts, by species and length, and their fragments.

use std::ops::Range;
use std::sync::LazyLock;

use super::Vote;
use super::vote::Shape;

/// Log-probabilities are integers, so that every machine decides alike: this many make one nat.
pub const NAT: i32 = 256;
/// Room for every mixture.
pub const MIXTURES: usize = 208;
/// A log-probability for each mixture.
pub type Scores = [i32; MIXTURES];
/// A vote is for no strand, or for either with an ORF of some shape.
pub const KINDS: usize = 1 + 2 * Shape::ALL.len();

/// A share for each of [`Shape::ALL`].
type Shares = [f64; Shape::ALL.len()];

/// The shares of records that are mRNAs with a clear ORF.
const MRNA_SHARES: [f64; 4] = [0.09, 0.25, 0.55, 0.85];
/// The shapes of those ORFs.
const FULL_LENGTH: Shares = [0.73, 0.08, 0.19];
const PARTLY_ANNOTATED: Shares = [0.53, 0.21, 0.26];
const ASSEMBLED: Shares = [0.38, 0.50, 0.12];
const FRAGMENTS: Shares = [0.07, 0.91, 0.02];
const WITH_READ_ERRORS: Shares = [0.20, 0.05, 0.75];
/// The shapes of lncRNAs' ORFs. An antisense lncRNA that is short lies within the CDS that it
/// overlaps, and one that is long reaches far past it.
const ANY_LNCRNA: Shares = [0.27, 0.35, 0.38];
const SHORT_LNCRNA: Shares = [0.12, 0.86, 0.02];
const LONG_LNCRNA: Shares = [0.20, 0.10, 0.70];
/// The shares of oriented lncRNAs that have a clear ORF in reverse, from mammals to yeasts.
const ANTISENSE: [(f64, Shares); 8] = [
    (0.012, ANY_LNCRNA),
    (0.08, ANY_LNCRNA),
    (0.25, ANY_LNCRNA),
    (0.45, ANY_LNCRNA),
    (0.06, SHORT_LNCRNA),
    (0.17, SHORT_LNCRNA),
    (0.40, LONG_LNCRNA),
    (0.80, LONG_LNCRNA),
];
/// Those of about 1,000 nt often hold a whole CDS, which shows in a file that is sorted by length.
const AMONG_MRNAS_OF_ONE_LENGTH: (f64, Shares) = (0.5, [0.46, 0.36, 0.18]);
/// A stranded assembly of a compact genome ends in scraps of faint antisense transcription.
const AMONG_FAINT_FRAGMENTS: (f64, Shares) = (0.4, FRAGMENTS);
/// The shares of lncRNAs that have a clear ORF on a given strand by chance.
const BY_CHANCE: [f64; 2] = [0.005, 0.02];
/// The share of mRNAs whose back looks better than their front.
const MISLEADING_MRNAS: f64 = 0.01;
/// What a path pays at each end of a stay in a rare mixture.
const RARE: i32 = 5 * NAT / 2;

/// What can be said of a part of an input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Orientation {
    /// Its mRNAs are forward.
    Oriented,
    /// It is lncRNAs alone, so their direction cannot be checked.
    NoMrnas,
    /// Half or all of its mRNAs are reversed.
    NotOriented,
}

impl Orientation {
    pub const ALL: [Self; 3] = [Self::Oriented, Self::NoMrnas, Self::NotOriented];
}

/// Where a vote is counted, from 0 to [`KINDS`].
pub fn kind(vote: Vote) -> usize {
    vote.shape().map_or(0, |shape| {
        1 + Shape::ALL.len() * usize::from(vote.is_reverse()) + shape as usize
    })
}

/// The shares of all records that vote for each strand.
#[derive(Clone, Copy)]
struct Mixture {
    forward: Shares,
    reverse: Shares,
    is_rare: bool,
}

fn sum<const N: usize>(parts: [(f64, Shares); N]) -> Shares {
    std::array::from_fn(|shape| parts.iter().map(|(share, of)| share * of[shape]).sum())
}

impl Mixture {
    fn oriented(mrnas: (f64, Shares), (antisense, shapes): (f64, Shares)) -> Self {
        let lncrnas = 1.0 - mrnas.0;
        // A short record is more often open from end to end by chance.
        let by_chance = match shapes == SHORT_LNCRNA {
            true => (lncrnas * BY_CHANCE[1], SHORT_LNCRNA),
            false => (lncrnas * BY_CHANCE[0], ANY_LNCRNA),
        };
        Self {
            forward: sum([mrnas, by_chance]),
            reverse: sum([
                (lncrnas * antisense, shapes),
                (mrnas.0 * MISLEADING_MRNAS, ANY_LNCRNA),
            ]),
            // So a short part with many votes each way is rather taken for unstranded.
            is_rare: mrnas.0 > 0.0 && 3.0 * lncrnas * antisense > mrnas.0,
        }
    }

    fn symmetric(votes: Shares, is_rare: bool) -> Self {
        Self {
            forward: votes,
            reverse: votes,
            is_rare,
        }
    }

    fn is_lopsided(self) -> bool {
        let ratio = self.forward.iter().sum::<f64>() / self.reverse.iter().sum::<f64>();
        ratio.max(1.0 / ratio) > 1.6
    }

    fn unstranded(self) -> Self {
        Self::symmetric(sum([(0.5, self.forward), (0.5, self.reverse)]), false)
    }

    fn reversed(self) -> Self {
        Self {
            forward: self.reverse,
            reverse: self.forward,
            ..self
        }
    }
}

fn mixtures(orientation: Orientation) -> Vec<Mixture> {
    let is_oriented = orientation != Orientation::NotOriented;
    // Any input can have a part with next to no ORFs, such as an assembly's shortest contigs.
    let quiet = |share| Mixture::symmetric(sum([(share, ANY_LNCRNA)]), !is_oriented);
    let mut all = Vec::from(BY_CHANCE.map(quiet));
    for antisense in ANTISENSE
        .into_iter()
        .filter(|(share, _)| is_oriented || *share < 0.07)
    {
        let lncrnas = Mixture::oriented((0.0, FULL_LENGTH), antisense);
        all.push(Mixture {
            is_rare: !is_oriented,
            ..lncrnas
        });
    }
    for share in MRNA_SHARES {
        for shapes in [
            FULL_LENGTH,
            PARTLY_ANNOTATED,
            ASSEMBLED,
            FRAGMENTS,
            WITH_READ_ERRORS,
        ] {
            let with = |antisense| Mixture::oriented((share, shapes), antisense);
            let plain = with(ANTISENSE[0]);
            match orientation {
                Orientation::NoMrnas => {}
                Orientation::Oriented if shapes == FULL_LENGTH => {
                    all.extend(ANTISENSE.map(with));
                    all.extend((share > 0.2).then(|| with(AMONG_MRNAS_OF_ONE_LENGTH)));
                }
                Orientation::Oriented if shapes == WITH_READ_ERRORS => all.push(plain),
                // Broken ORFs look like antisense ones, so about as many each way mean unstranded.
                Orientation::Oriented => {
                    let usual = ANTISENSE.into_iter().filter(|(share, _)| *share < 0.3);
                    let faint = (shapes == FRAGMENTS).then_some(AMONG_FAINT_FRAGMENTS);
                    let mixed = usual.chain(faint).map(with);
                    all.extend(mixed.filter(|mixture| mixture.is_lopsided()));
                }
                Orientation::NotOriented => {
                    all.push(plain.unstranded());
                    // And a few reversed ones are taken for antisense lncRNAs.
                    let is_mostly_whole = shapes[Shape::Whole as usize] > 0.5;
                    if is_mostly_whole || (share > 0.5 && shapes != WITH_READ_ERRORS) {
                        all.push(plain.reversed());
                    }
                }
            }
        }
    }
    if !is_oriented {
        all.push(Mixture::oriented((0.37, ASSEMBLED), ANTISENSE[0]).reversed());
        // Votes that are alike on both strands then always fit an unstranded mixture better.
        let near_symmetric = mixtures(Orientation::Oriented)
            .into_iter()
            .filter(|m| m.is_rare);
        all.extend(near_symmetric.map(Mixture::unstranded));
    }
    all
}

/// Every mixture, with those of each orientation side by side.
pub struct Mixtures {
    /// For each kind of vote, its log-probability in each mixture.
    by_kind: [Scores; KINDS],
    /// Where the mixtures of each of [`Orientation::ALL`] lie in [`Scores`].
    pub places: [Range<usize>; Orientation::ALL.len()],
    /// What a path gains at each end of a stay in a mixture: nothing, or less for a rare one.
    pub rarity: Scores,
}

impl Mixtures {
    pub fn get() -> &'static Self {
        static ALL: LazyLock<Mixtures> = LazyLock::new(|| {
            let (mut by_kind, mut rarity, mut next) = ([[0; MIXTURES]; KINDS], [0; MIXTURES], 0);
            let places = Orientation::ALL.map(|orientation| {
                let first = next;
                for mixture in mixtures(orientation) {
                    let votes = [mixture.forward, mixture.reverse].concat();
                    let shares = [1.0 - votes.iter().sum::<f64>()].into_iter().chain(votes);
                    for (scores, share) in by_kind.iter_mut().zip(shares) {
                        scores[next] = (share.ln() * f64::from(NAT)).round() as i32;
                    }
                    rarity[next] = -RARE * i32::from(mixture.is_rare);
                    next += 1;
                }
                first..next
            });
            Mixtures {
                by_kind,
                places,
                rarity,
            }
        });
        &ALL
    }

    /// The log-probability of so many votes of each kind.
    #[inline(always)]
    pub fn score(&self, counts: [i32; KINDS]) -> Scores {
        let mut sums = [0; MIXTURES];
        for (scores, count) in self.by_kind.iter().zip(counts) {
            for (sum, score) in sums.iter_mut().zip(scores) {
                *sum += count * score;
            }
        }
        sums
    }

    /// The best score of each of [`Orientation::ALL`].
    #[inline(always)]
    pub fn best(&self, scores: &Scores) -> [i32; Orientation::ALL.len()] {
        let mut best = [i32::MIN; Orientation::ALL.len()];
        for (best, places) in best.iter_mut().zip(&self.places) {
            *best = scores[places.clone()].iter().fold(*best, |a, &b| a.max(b));
        }
        best
    }
}
