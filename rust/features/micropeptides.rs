//! Signs that a small ORF is a micropeptide, where it is too short for its codons to show that.
//!
//! Most known ones cross a membrane. Others, such as the tarsal-less peptides of insects, come in
//! several copies from one mRNA.

use std::ops::Range;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};
use fearless_simd_macros::simd;

use crate::orf::{Orf, OrfSearch};
use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, EVERY_THIRD, code, load};
use crate::sequence::genetic_code::STANDARD;

/// The residues of a helix that spans a membrane.
const HELIX: usize = 19;
/// A micropeptide has at most 100 residues.
const LONGEST_SMALL_ORF: u32 = 303;

/// Two peptides are copies if they end in so many equal residues.
const SHARED_END: usize = 6;

fn is_small_and_whole(orf: &Orf) -> bool {
    let lengths = 3 * (SHARED_END as u32 + 1)..=LONGEST_SMALL_ORF;
    orf.has_start & orf.has_stop & lengths.contains(&orf.length())
}

/// Whether the likeliest ORF is small, and another small one is a copy of its peptide.
#[inline]
pub fn is_peptide_repeated(search: &OrfSearch) -> bool {
    let Some(own) = search.best.map(|best| best.orf).filter(is_small_and_whole) else {
        return false;
    };
    let codons = search.scan.bases.codons();
    let residue = |orf: &Orf, back: usize| {
        let at = (orf.end as usize).saturating_sub(3 * (back + 2));
        STANDARD[usize::from(codons[at])]
    };
    let last_two = |orf: &Orf| [residue(orf, 0), residue(orf, 1)];
    search.scan.frames.from_start().iter().any(|orf| {
        (last_two(orf) == last_two(&own)) & (orf.end != own.end)
            && is_small_and_whole(orf)
            && (2..SHARED_END).all(|back| residue(orf, back) == residue(&own, back))
    })
}

/// [`most_hydrophobic`] in those of a searched strand's two likeliest ORFs that are small and whole.
#[inline]
pub fn small_orf_helix(search: &OrfSearch) -> u8 {
    let orfs = [search.best, search.rival]
        .into_iter()
        .flatten()
        .map(|scored| scored.orf);
    let small = orfs.take_while(|orf| orf.length() <= LONGEST_SMALL_ORF);
    let whole = small.filter(is_small_and_whole);
    whole
        .map(|orf| most_hydrophobic(search.level, &search.scan.bases, orf.sense()))
        .max()
        .unwrap_or(0)
}

/// The most of [`HELIX`] codons in a row of `sense` that stand for F, L, I, M or V. Those are the
/// codons whose second base is T.
fn most_hydrophobic(level: Level, bases: &Bases, sense: Range<usize>) -> u8 {
    dispatch!(level, simd => best_window(simd, bases.codes(), sense))
}

#[simd]
fn best_window<S: Simd>(simd: S, codes: &[u8], sense: Range<usize>) -> u8 {
    // A step of 63 keeps the frame.
    const STEP: usize = BLOCK - 1;
    let (zero, end) = (
        u8x64::splat(simd, 0),
        (sense.end + 1).saturating_sub(3 * HELIX),
    );
    let mut most = zero;
    for at in (sense.start..end).step_by(STEP) {
        let (codes, mut counts) = (&codes[at..at + 3 * HELIX + BLOCK], zero);
        for codon in 0..HELIX {
            let is_t = load(simd, codes, 3 * codon + 1).simd_eq(code(b'T'));
            counts = is_t.select(counts + 1, counts);
        }
        let inside = EVERY_THIRD & ((1 << (end - at).min(STEP)) - 1);
        most = most.max(mask8x64::from_bitmask(simd, inside).select(counts, zero));
    }
    most.as_slice()
        .iter()
        .fold(0, |most, &count| most.max(count))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sequence::{GeneticCode, Translator};
    use crate::testing::{plain, random_sequences};

    #[test]
    fn it_equals_a_count_in_every_window_of_the_protein() {
        let (mut bases, mut translator) = (Bases::default(), Translator::default());
        for text in random_sequences().iter().map(|letters| plain(letters)) {
            let text: Vec<u8> = text.into_iter().filter(|&letter| letter != b'N').collect();
            bases.load(crate::simd::level(), &text, false, 0);
            let protein = translator.translate(&text, GeneticCode::standard());
            let count = |window: &[u8]| window.iter().filter(|r| b"FLIMV".contains(r)).count();
            let expected = protein.windows(HELIX).map(count).max().unwrap_or(0) as u8;
            for (_, level) in crate::simd::available() {
                assert_eq!(most_hydrophobic(level, &bases, 0..text.len()), expected);
            }
        }
    }
}
