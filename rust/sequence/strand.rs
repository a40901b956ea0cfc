//! The two strands of a sequence.

use std::ops::Range;
use std::sync::LazyLock;

use super::bases::{AMBIGUOUS, BLOCK, code, codon};

/// A sequence and the strand to read it on.
#[derive(Debug, Clone, Copy)]
pub struct Strand<'a> {
    /// As given, whichever the strand.
    pub letters: &'a [u8],
    /// Whether to read the reverse complement.
    pub reverse: bool,
}

impl<'a> Strand<'a> {
    /// The strand as given.
    pub fn forward(letters: &'a [u8]) -> Self {
        Self {
            letters,
            reverse: false,
        }
    }

    /// The same strand of some of its bases, counted along that strand.
    pub fn window(self, span: Range<usize>) -> Self {
        let span = self.mirrored(span.start..span.end.max(span.start));
        Self {
            letters: &self.letters[span],
            ..self
        }
    }

    /// Turns a span along this strand into one on the sequence as given, or the other way.
    #[inline]
    pub fn mirrored(self, span: Range<usize>) -> Range<usize> {
        let length = self.letters.len();
        if self.reverse {
            length - span.end..length - span.start
        } else {
            span
        }
    }

    /// The code of the base at `at`, counted along this strand.
    #[inline]
    pub fn base(self, at: usize) -> u8 {
        match self.reverse {
            false => code(self.letters[at]),
            true => 3u8
                .checked_sub(code(self.letters[self.letters.len() - 1 - at]))
                .unwrap_or(AMBIGUOUS),
        }
    }

    /// The code of the codon that starts there.
    #[inline]
    pub fn codon(self, at: usize) -> u8 {
        codon([self.base(at), self.base(at + 1), self.base(at + 2)])
    }

    /// Starts to bring its first letters into the cache, which a chunk is too large for.
    #[inline]
    pub fn prefetch(self) {
        let (lines, _) = self.letters.as_chunks::<BLOCK>();
        lines.iter().take(48).for_each(crate::simd::prefetch);
        self.letters
            .last()
            .inspect(|last| crate::simd::prefetch(*last));
    }

    /// The other strand.
    pub fn flipped(self) -> Self {
        Self {
            reverse: !self.reverse,
            ..self
        }
    }
}

/// Turns `letters` into their reverse complement. Case is kept, and RNA stays RNA.
pub fn reverse_complement(letters: &mut [u8]) {
    static DNA_AND_RNA: LazyLock<[[u8; 256]; 2]> = LazyLock::new(|| {
        let dna = std::array::from_fn(|letter| needletail::sequence::complement(letter as u8));
        let mut rna = dna;
        for (letter, other) in b"AaUu".iter().zip(b"UuAa") {
            rna[usize::from(*letter)] = *other;
        }
        [dna, rna]
    });
    let table = &DNA_AND_RNA[usize::from(memchr::memchr2(b'U', b'u', letters).is_some())];
    letters.reverse();
    for letter in letters {
        *letter = table[usize::from(*letter)];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_other_strand_keeps_case_and_alphabet() {
        for (given, expected) in [("AcgTNRy", "rYNAcgT"), ("AUgcau", "augcAU")] {
            let mut letters = Vec::from(given);
            reverse_complement(&mut letters);
            assert_eq!(letters, expected.as_bytes());
        }
    }
}
