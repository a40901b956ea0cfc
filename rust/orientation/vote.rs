//! What one record says about its orientation.

use crate::orf::{LocatedOrf, Orf, OrfSearch, Scan, has_open_blocks};
use crate::sequence::Strand;
use crate::sequence::bases::BLOCK;

/// Non-coding sequence often has an ORF this long. Each further so many bases add a nat.
const CHANCE_ORF: u32 = 300;
const BASES_PER_NAT: f32 = 100.0;
/// Most mRNAs have at most this many start codons before that of their CDS.
const UPSTREAM_STARTS: u32 = 2;
/// From this G+C share, stops are so rare that the back of a CDS often passes for one too. It
/// seldom reaches this score in nats a codon.
const HIGH_GC: f32 = 0.58;
const ABOVE_A_BACK: f32 = 0.2;
/// No part of a mitochondrial gene scores this many nats in the standard code.
const BEYOND_ANOTHER_CODE: f32 = 22.0;

/// How an ORF lies in its record, which tells mRNAs from lncRNAs that are antisense to one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Shape {
    /// Complete and near the 5' end, as in a full-length mRNA.
    #[default]
    Whole,
    /// Running off an end.
    Open,
    /// Complete, but behind more start codons than a ribosome would pass.
    Buried,
}

impl Shape {
    pub const ALL: [Self; 3] = [Self::Whole, Self::Open, Self::Buried];

    fn of(scan: &Scan, orf: Orf) -> Self {
        if !(orf.has_start && orf.has_stop) {
            Self::Open
        } else if scan.frames.starts_before(orf.start) <= UPSTREAM_STARTS {
            Self::Whole
        } else {
            Self::Buried
        }
    }
}

/// An ORF that is long enough and scores well enough to show that its strand is the sense strand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CodingOrf {
    length: u32,
    nats: f32,
    shape: Shape,
    may_be_a_back: bool,
}

/// The least length of a [`CodingOrf`] in a strand of `length` bases.
fn shortest(length: usize) -> u32 {
    (length * 3 / 5).clamp(120, 512) as u32
}

impl CodingOrf {
    /// The likeliest ORF of a searched strand, if it clearly codes.
    #[inline]
    pub fn of(search: &OrfSearch) -> Option<Self> {
        let (scan, orf) = (&search.scan, search.best?.orf);
        if orf.length() < shortest(scan.bases.len()) {
            return None;
        }
        let (sense, length) = (orf.sense(), orf.length());
        let scored_codons = (sense.start..sense.end.min(scan.scored)).len() / 3;
        let coding = scan.coding(sense);
        let nats = coding + length.saturating_sub(CHANCE_ORF) as f32 / BASES_PER_NAT;
        (nats >= (scan.bases.len() as f32 / 40.0).clamp(5.0, 12.0)).then(|| Self {
            length,
            nats,
            shape: Shape::of(scan, orf),
            may_be_a_back: scan.composition.gc >= HIGH_GC
                && coding < ABOVE_A_BACK * scored_codons as f32,
        })
    }

    /// The same for a strand that is not yet read. It stops as soon as no ORF can be long enough.
    pub fn find(search: &mut OrfSearch, strand: Strand) -> Option<Self> {
        let (level, scan) = (search.level, &mut search.scan);
        scan.load(level, strand, search.code);
        let shortest = shortest(scan.bases.len());
        // However such an ORF lies, its codons before the stop cover this many whole blocks.
        let blocks = shortest / BLOCK as u32 - 1;
        if blocks >= 3 && !has_open_blocks(level, &scan.bases, blocks) {
            return None;
        }
        scan.frames.find(level, &scan.bases);
        if scan.frames.longest().length() < shortest {
            return None;
        }
        search.choose();
        Self::of(search)
    }

    /// An ORF that was recognised as a gene in another way, with this score.
    pub fn recognised(orf: &LocatedOrf, nats: f32) -> Self {
        Self {
            length: orf.span.len() as u32,
            nats,
            shape: if orf.has_start && orf.has_stop {
                Shape::Whole
            } else {
                Shape::Open
            },
            may_be_a_back: false,
        }
    }

    /// In nucleotides.
    pub fn length(self) -> usize {
        self.length as usize
    }

    /// Whether it scores as only a gene in the code that it was found with does.
    pub fn settles_the_code(orf: Option<Self>) -> bool {
        orf.is_some_and(|orf| orf.nats >= BEYOND_ANOTHER_CODE)
    }

    /// Whether the other strand need not be looked at.
    pub fn settles(orf: Option<Self>) -> bool {
        orf.is_some_and(|orf| !orf.may_be_a_back)
    }
}

/// A record's strand that clearly codes, if any.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vote {
    pub(super) record_length: u32,
    /// 0 without a [`CodingOrf`].
    pub(super) orf_length: u32,
    reverse: bool,
    shape: Shape,
}

impl Vote {
    /// The vote of a record of `length` bases, whose strands have these ORFs.
    pub fn new(length: usize, forward: Option<CodingOrf>, reverse: Option<CodingOrf>) -> Self {
        let reverse = reverse.filter(|reverse| {
            !CodingOrf::settles(forward) && forward.is_none_or(|other| reverse.nats > other.nats)
        });
        let orf = reverse.or(forward);
        Self {
            record_length: length as u32,
            orf_length: orf.map_or(0, |orf| orf.length),
            reverse: reverse.is_some(),
            shape: orf.map(|orf| orf.shape).unwrap_or_default(),
        }
    }

    /// The form in which a cluster's worker sends it.
    pub fn to_bytes(self) -> [u8; 8] {
        let orf = self.orf_length << 3 | u32::from(self.reverse) << 2 | self.shape as u32;
        (u64::from(self.record_length) << 32 | u64::from(orf)).to_le_bytes()
    }

    /// The inverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: [u8; 8]) -> Self {
        let packed = u64::from_le_bytes(bytes);
        Self {
            record_length: (packed >> 32) as u32,
            orf_length: packed as u32 >> 3,
            reverse: packed & 4 != 0,
            shape: Shape::ALL[(packed & 3) as usize % Shape::ALL.len()],
        }
    }

    /// Whether the strand as given clearly codes.
    pub fn is_forward(self) -> bool {
        self.orf_length > 0 && !self.is_reverse()
    }

    /// Whether the other strand clearly codes.
    pub fn is_reverse(self) -> bool {
        self.reverse
    }

    pub(super) fn shape(self) -> Option<Shape> {
        (self.orf_length > 0).then_some(self.shape)
    }

    #[cfg(test)]
    pub(super) fn made_up(orf_length: u32, reverse: bool, shape: Shape) -> Self {
        Self {
            record_length: 1500,
            orf_length,
            reverse,
            shape,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model_file::ModelFile;
    use crate::orf::OrfFinder;
    use crate::sequence::GeneticCode;

    #[test]
    fn the_early_exits_lose_no_orf_and_votes_survive_sending() {
        let model = include_bytes!("../../python/lncfast/models/universal.model");
        let finder = OrfFinder::load(&ModelFile::from_bytes(model).unwrap()).unwrap();
        let (mut random, code) = (fastrand::Rng::with_seed(3), GeneticCode::standard());
        let (mut search, mut found) = (OrfSearch::new(&finder, code), 0);
        for _ in 0..3000 {
            // ORFs of about the least length, between stops in every frame.
            let (codons, flanks) = (random.usize(35..180), random.usize(..40));
            let mut letters = b"TAAC".repeat(random.usize(..=flanks));
            letters.extend(b"ATG");
            for _ in 0..codons {
                letters.extend(random.choice([b"GAG", b"CTG", b"AAG", b"ATC"]).unwrap());
            }
            letters.extend(b"TAAC".repeat(random.usize(..=2 * flanks)));
            let strand = Strand::forward(&letters);
            let quick = CodingOrf::find(&mut search, strand);
            search.run(strand);
            assert_eq!(quick, CodingOrf::of(&search));
            let vote = Vote::new(letters.len(), None, quick);
            assert_eq!(Vote::from_bytes(vote.to_bytes()), vote);
            found += usize::from(quick.is_some());
        }
        assert!((500..2900).contains(&found), "{found}");
    }
}
