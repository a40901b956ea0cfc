//! Tells from an input's first records whether it is in the ciliate code, where TAA and TAG are
//! glutamine.
//!
//! Each record's most coding-like stretch is found as if there were no stop codons. In a gene of the
//! standard code that stretch has none of the three. In a ciliate's it has TAA or TAG all along, and
//! no TGA. DNA that is merely rich in A and T, or a gene with an intron or an indel, has TGA too.

use crate::orf::scan::PER_NAT;
use crate::orf::{OrfFinder, OrfSearch, Scan};
use crate::pipeline::Head;
use crate::sequence::bases::codon_of;
use crate::sequence::{GeneticCode, Strand};

/// A shorter record tells nothing, and of a longer one only so much is read.
const SHORTEST: usize = 150;
const LONGEST: usize = 2000;
/// The sample ends with this many bases, which bounds what waits in memory for the decision.
const MOST_BASES: usize = 12_000_000;
/// What a record counts for beside its bases, so that empty ones do not pile up.
const RECORD_BASES: usize = 64;
/// After each so many records, more are passed over, so that a head without genes costs little.
const THINNING: usize = 256;
/// The records of either code that end the sample: if hardly any is a ciliate's, and in any case.
const ENOUGH: [usize; 2] = [32, 200];
/// The fewest records that show the code, and how many more each one with TGA calls for.
const FEWEST: usize = 5;
const PER_TGA: usize = 2;
/// In a tandem repeat, two codons are the same more often than this.
const MOST_REPETITION: f32 = 0.07;

/// How many of the sampled records have a stretch that clearly codes, by the stops in it.
#[derive(Debug, Default)]
pub struct Sample {
    standard: usize,
    ciliate: usize,
    with_tga: usize,
}

impl Sample {
    /// Reads as many records as it needs. The result does not depend on where batches end.
    pub fn of(head: &mut Head, finder: &OrfFinder) -> Self {
        let mut this = Self::default();
        let mut search = OrfSearch::new(finder, GeneticCode::without_stops());
        let (mut bases, mut seen, mut next, mut sampled) = (0, 0, 0, 0);
        while let Some((batch, is_whole_input)) = head.next_batch() {
            if is_whole_input && batch.len() < FEWEST {
                break;
            }
            for record in batch.iter() {
                let length = record.letters.len();
                if length >= SHORTEST && record.is_scorable() {
                    if seen == next {
                        this.add(&coding_codons(
                            &mut search,
                            &record.letters[..length.min(LONGEST)],
                        ));
                        (next, sampled) = (next + 1 + sampled / THINNING, sampled + 1);
                    }
                    seen += 1;
                }
                bases += length + RECORD_BASES;
                if bases >= MOST_BASES || this.is_enough() {
                    return this;
                }
            }
        }
        this
    }

    fn add(&mut self, codons: &[u8]) {
        let mut counts = [0; 65];
        codons
            .iter()
            .for_each(|&codon| counts[usize::from(codon)] += 1);
        let same_pairs: usize = counts.iter().map(|count| count * count - count).sum();
        if same_pairs as f32 >= MOST_REPETITION * codons.len().pow(2) as f32 {
            return;
        }
        let (first, second) = codons.split_at(codons.len() / 2);
        let has_glutamine =
            |half: &[u8]| [b"TAA", b"TAG"].iter().any(|c| half.contains(&codon_of(c)));
        match [first, second].map(has_glutamine) {
            _ if codons.contains(&codon_of(b"TGA")) => self.with_tga += 1,
            [true, true] => self.ciliate += 1,
            [false, false] => self.standard += 1,
            _ => {}
        }
    }

    fn is_enough(&self) -> bool {
        self.standard + self.ciliate >= ENOUGH[usize::from(4 * self.ciliate > self.standard)]
    }

    /// The sentence for the user, if the input is in the ciliate code.
    pub fn finding(&self) -> Option<String> {
        let needed = (FEWEST + PER_TGA * self.with_tga).max(self.standard);
        (self.ciliate >= needed).then(|| {
            format!(
                "{} of {} sampled genes read through TAA and TAG, so the input is read in the \
                 ciliate code (table 6); pass --genetic-code to choose another",
                self.ciliate,
                self.standard + self.ciliate + self.with_tga,
            )
        })
    }
}

/// The codons of the best stretch of either strand, if it clearly codes. A tenth is left off each
/// end, where it may have run past the gene.
fn coding_codons(search: &mut OrfSearch, letters: &[u8]) -> Vec<u8> {
    let least_nats = (6 + letters.len() / 80).clamp(9, 13);
    let (mut best, mut codons) = (least_nats as i32 * PER_NAT as i32, Vec::new());
    for reverse in [false, true] {
        let strand = Strand { letters, reverse };
        search.score(strand, usize::MAX);
        for (score, first, count) in [0, 1, 2].map(|frame| best_stretch(&search.scan, frame)) {
            if score > best {
                let places = (count / 10..count - count / 10).map(|codon| first + 3 * codon);
                let places = places.map(|at| at + search.scan.trimmed);
                let whole = places.filter(|at| at + 3 <= letters.len());
                (best, codons) = (score, whole.map(|at| strand.codon(at)).collect());
            }
        }
    }
    codons
}

/// The score, first base and number of codons of a frame's best stretch.
fn best_stretch(scan: &Scan, frame: usize) -> (i32, usize, usize) {
    let (mut best, mut score, mut first) = ((0, 0, 0), 0, frame);
    for at in (frame..scan.bases.len().saturating_sub(5)).step_by(3) {
        score += scan.raw_coding(at..at + 6);
        if score <= 0 {
            (score, first) = (0, at + 3);
        } else if score > best.0 {
            best = (score, first, (at + 6 - first) / 3);
        }
    }
    best
}
