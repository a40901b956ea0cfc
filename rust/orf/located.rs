//! An ORF as users see it: on the sequence as given, tails included.

use std::ops::Range;

use super::Orf;
use crate::sequence::bases::codon_of;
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
    /// If it goes on past a stop, what a TGA inside it stands for: `U` or `X`.
    pub readthrough: Option<u8>,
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
            readthrough: None,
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
        self.stop_among(self.span.len())
    }

    fn stop_among(&self, bases: usize) -> usize {
        match bases % 3 {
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
        let sense = &letters[..letters.len() - self.stop_among(letters.len())];
        let protein = translator.translate(sense, code);
        if let (true, Some(first)) = (self.has_start, protein.first_mut()) {
            *first = b'M';
        }
        if let Some(of_tga) = self.readthrough {
            let codons = protein.iter_mut().zip(sense.as_chunks::<3>().0);
            for (residue, codon) in codons.filter(|(residue, _)| **residue == b'*') {
                *residue = if codon_of(codon) == codon_of(b"TGA") {
                    of_tga
                } else {
                    b'X'
                };
            }
        }
        protein
    }
}

/// A CDS whose frame shifts.
#[derive(Debug, Clone, PartialEq)]
pub struct Repair {
    /// From the first base of the first piece to the last base of the last.
    pub whole: LocatedOrf,
    /// Whole codons, counted along the strand. Between two lies an inserted base, or the two bases
    /// that a deletion has left of a codon.
    pub pieces: Vec<Range<usize>>,
}

impl Repair {
    /// The letters without each inserted base, and with an N for each deleted one.
    pub fn letters<'a>(&self, strand: Strand, repaired: &'a mut Vec<u8>) -> &'a [u8] {
        let (mut flipped, first) = (Vec::new(), self.pieces[0].start);
        let (letters, mut end) = (self.whole.letters(strand, &mut flipped), 0);
        repaired.clear();
        for piece in &self.pieces {
            if let [before, after] = letters[end..piece.start - first] {
                repaired.extend([before, b'N', after]);
            }
            end = piece.end - first;
            repaired.extend_from_slice(&letters[piece.start - first..end]);
        }
        repaired
    }
}
