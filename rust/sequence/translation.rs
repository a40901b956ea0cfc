//! From letters to their protein.

use super::bases::{AMBIGUOUS, AMBIGUOUS_CODON, code};
use super::{Bases, GeneticCode};

/// Translates in buffers that it reuses.
#[derive(Default)]
pub struct Translator {
    bases: Bases,
    protein: Vec<u8>,
}

impl Translator {
    /// The amino acids of `letters`. A codon such as GCN, which can mean only one, is not `X`.
    pub fn translate(&mut self, letters: &[u8], genetic_code: &GeneticCode) -> &mut [u8] {
        self.bases.load(crate::simd::level(), letters, false, 0);
        let (codons, _) = self.bases.codons()[..letters.len()].as_chunks::<3>();
        let (spelt, _) = letters.as_chunks::<3>();
        let amino_acid = |(codes, spelt): (&[u8; 3], _)| match codes[0] {
            AMBIGUOUS_CODON.. => only_meaning(spelt, genetic_code),
            known => genetic_code.amino_acid(known),
        };
        self.protein.clear();
        self.protein
            .extend(codons.iter().zip(spelt).map(amino_acid));
        &mut self.protein
    }
}

#[cold]
fn only_meaning(letters: &[u8; 3], genetic_code: &GeneticCode) -> u8 {
    let sets = letters.map(possible_bases);
    let mut meanings = (0..AMBIGUOUS_CODON)
        .filter(|codon| (0..3).all(|at| sets[at] >> (codon >> (4 - 2 * at) & 3) & 1 == 1))
        .map(|codon| genetic_code.amino_acid(codon));
    match meanings.next() {
        // The ORF ran through it, so it was not taken for a stop.
        Some(one) if one != b'*' && meanings.all(|other| other == one) => one,
        // IUPAC's letters for D or N, and for E or Q, where gffread writes them.
        _ if letters.eq_ignore_ascii_case(b"RAY") => b'B',
        _ if letters.eq_ignore_ascii_case(b"SAR") => b'Z',
        _ => b'X',
    }
}

/// The bases that an IUPAC letter stands for, as a bit for each of A, C, G and T.
fn possible_bases(letter: u8) -> usize {
    const BY_SET: &[u8; 16] = b"-ACMGRSVTWYHKDBN";
    match code(letter) {
        AMBIGUOUS => memchr::memchr(letter.to_ascii_uppercase(), BY_SET).unwrap_or(15),
        base => 1 << base,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ambiguous_codons_are_resolved_where_they_can_be() {
        let (mut translator, code) = (Translator::default(), GeneticCode::standard());
        let letters = b"AUGgcnAARATHNNNTARYTArayGC";
        let protein = translator.translate(letters, code);
        assert_eq!(protein, b"MAKIXXLB");
    }
}
