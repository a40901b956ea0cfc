//! An ORF as users see it: on the sequence as given, tails included.

use std::ops::Range;

use super::Orf;
use crate::sequence::{GeneticCode, Strand, Translator, reverse_complement};

/// Whole codons of the input sequence, with the stop where there is one.
///
/// The stop of a mitochondrial gene may be a mere T or TA, which polyadenylation completes.
#[derive(Debug, Clone, PartialEq)]
pub struct LocatedOrf {
    /// 0-based and half-open, counted on the sequence as given whichever the strand.
    pub span: Range<usize>,
    /// Whether it begins with a start codon.
    pub has_start: bool,
    /// Whether it ends with a stop codon.
    pub has_stop: bool,
}

impl LocatedOrf {
    /// Places an ORF of a strand that lost `trimmed` bases at its 5' end.
    ///
    /// An open end runs on through the tail, and a stop counts only if the input has all of it.
    pub fn new(orf: Orf, trimmed: usize, strand: Strand, genetic_code: &GeneticCode) -> Self {
        let length = strand.letters.len();
        let stops_at = |at: usize| genetic_code.amino_acid(strand.codon(at)) == b'*';
        let mut start = orf.start as usize + trimmed;
        while !orf.has_start && start >= 3 && !stops_at(start - 3) {
            start -= 3;
        }
        let (mut end, mut has_stop) = (orf.end as usize + trimmed - 3, false);
        while !has_stop && end + 3 <= length {
            has_stop = stops_at(end);
            end += 3;
        }
        let span = strand.mirrored(start..end);
        Self {
            span,
            has_start: orf.has_start,
            has_stop,
        }
    }

    /// Its word in the `orf_type` column.
    pub fn kind(&self) -> &'static str {
        match (self.has_start, self.has_stop) {
            (true, true) => "complete",
            (false, true) => "5prime_partial",
            (true, false) => "3prime_partial",
            (false, false) => "internal",
        }
    }

    /// Its letters from the 5' end. Those of a reverse `strand` are built in `flipped`.
    pub fn letters<'a>(&self, strand: Strand<'a>, flipped: &'a mut Vec<u8>) -> &'a [u8] {
        let letters = &strand.letters[self.span.clone()];
        if !strand.reverse {
            return letters;
        }
        letters.clone_into(flipped);
        reverse_complement(flipped);
        flipped
    }

    /// The bases of its stop codon: 3, or 1 or 2 for an incomplete one, or 0.
    pub fn stop_length(&self) -> usize {
        match self.span.len() % 3 {
            0 => 3 * usize::from(self.has_stop),
            incomplete => incomplete,
        }
    }

    /// The protein of its `letters`. Any start codon stands for methionine.
    pub fn protein<'a>(
        &self,
        letters: &[u8],
        code: &GeneticCode,
        translator: &'a mut Translator,
    ) -> &'a [u8] {
        let protein = translator.translate(&letters[..letters.len() - self.stop_length()], code);
        if let (true, Some(first)) = (self.has_start, protein.first_mut()) {
            *first = b'M';
        }
        protein
    }
}
