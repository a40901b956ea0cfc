//! One strand of a sequence as small integers: a code for each base and for each codon.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x64};
use fearless_simd_macros::simd;

use crate::simd::Aligned;

/// The bases in the order of their codes, 0 to 3.
pub const ALPHABET: [u8; 4] = *b"ACGT";
/// The code of any other letter, and of the padding.
pub const AMBIGUOUS: u8 = 4;
/// The code of a codon that has an ambiguous base or runs off the end.
pub const AMBIGUOUS_CODON: u8 = 64;
/// Bytes in the widest vector, and bits in a mask word.
pub const BLOCK: usize = 64;
/// Bits 0, 3, 6 and so on: one frame of a mask word.
pub const EVERY_THIRD: u64 = 0x9249_2492_4924_9249;

/// The low four bits tell A, C, G, T, U and N apart, in either case.
const LETTER_BY_NIBBLE: [u8; 16] = *b"@A@CTU@G@@@@@@N@";
const CODE_BY_NIBBLE: [u8; 16] = [4, 0, 4, 1, 3, 3, 4, 2, 4, 4, 4, 4, 4, 4, 4, 4];

/// The code of one letter.
pub const fn code(letter: u8) -> u8 {
    let nibble = (letter & 15) as usize;
    if LETTER_BY_NIBBLE[nibble] == letter.to_ascii_uppercase() {
        CODE_BY_NIBBLE[nibble]
    } else {
        AMBIGUOUS
    }
}

/// The code of three base codes, 0 (AAA) to 63 (TTT), or [`AMBIGUOUS_CODON`].
pub const fn codon([first, second, third]: [u8; 3]) -> u8 {
    if (first | second | third) >= AMBIGUOUS {
        AMBIGUOUS_CODON
    } else {
        first << 4 | second << 2 | third
    }
}

/// The code of a spelt codon.
pub const fn codon_of(letters: &[u8; 3]) -> u8 {
    codon([code(letters[0]), code(letters[1]), code(letters[2])])
}

/// The 64 bytes of `bytes` from `at`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &bytes[at..at + BLOCK])
}

/// The bytes of `bytes` from `at`, filled up to 64 with `filler`.
#[inline(always)]
pub fn load_padded<S: Simd>(simd: S, bytes: &[u8], at: usize, filler: u8) -> u8x64<S> {
    if at + BLOCK <= bytes.len() {
        return load(simd, bytes, at);
    }
    let mut block = [filler; BLOCK];
    block[..bytes.len() - at].copy_from_slice(&bytes[at..]);
    u8x64::from_slice(simd, &block)
}

#[inline(always)]
fn by_nibble<S: Simd>(simd: S, table: &[u8; 16], letters: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(letters & 15)
}

/// Which bytes are A, C, G, T, U or N, in either case.
#[inline(always)]
pub fn is_common_letter<S: Simd>(simd: S, bytes: u8x64<S>) -> fearless_simd::mask8x64<S> {
    // `@` fills the gaps of the table, and would match itself at nibble 0.
    const TABLE: [u8; 16] = {
        let mut table = LETTER_BY_NIBBLE;
        table[0] = 0xFF;
        table
    };
    by_nibble(simd, &TABLE, bytes).simd_eq(bytes & 0xDF)
}

/// The same without N.
#[inline(always)]
pub fn is_plain_letter<S: Simd>(simd: S, bytes: u8x64<S>) -> fearless_simd::mask8x64<S> {
    by_nibble(simd, b"\xFFA@CTU@G@@@@@@@@", bytes).simd_eq(bytes & 0xDF)
}

/// Reusable buffers that hold one strand.
#[derive(Debug, Default)]
pub struct Bases {
    len: usize,
    codes: Aligned<u8>,
    codons: Aligned<u8>,
}

impl Bases {
    /// Encodes `letters` or their reverse complement, then `extra_a` more adenines.
    pub fn load(&mut self, level: Level, letters: &[u8], reverse: bool, extra_a: usize) {
        self.len = letters.len() + extra_a;
        let room = self.padded_len() + BLOCK;
        let (codes, codons) = (self.codes.room(room), self.codons.room(room));
        dispatch!(level, simd => encode(simd, letters, reverse, extra_a, codes, codons));
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no base.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of 64-base blocks that hold the bases.
    pub fn blocks(&self) -> usize {
        self.len.div_ceil(BLOCK)
    }

    /// Each base's code, then at least 64 of [`AMBIGUOUS`].
    pub fn codes(&self) -> &[u8] {
        self.codes.first(self.padded_len())
    }

    /// The codon that starts at each base, then at least 64 of [`AMBIGUOUS_CODON`].
    pub fn codons(&self) -> &[u8] {
        self.codons.first(self.padded_len())
    }

    /// Replaces each codon by the standard codon of the same meaning under `code`.
    pub fn standardise(&mut self, level: Level, code: &super::GeneticCode) {
        if let Some(equivalents) = code.standard_equivalents() {
            self.replace_codons(level, equivalents);
        }
    }

    /// Replaces each codon by its entry in `equivalents`.
    pub fn replace_codons(&mut self, level: Level, equivalents: &[u8; 65]) {
        let used = self.blocks() * BLOCK;
        dispatch!(level, simd => replace_codons(simd, self.codons.room(used), equivalents));
    }

    /// Replaces the codon that starts at one base.
    pub fn set_codon(&mut self, at: usize, codon: u8) {
        self.codons.room(self.len)[at] = codon;
    }

    fn padded_len(&self) -> usize {
        (self.blocks() + 1) * BLOCK
    }
}

/// The codes of 64 letters, or of their complements.
#[inline(always)]
fn codes_of<S: Simd, const COMPLEMENT: bool>(simd: S, letters: &[u8; BLOCK]) -> u8x64<S> {
    // An entry is a letter XOR its code, so that XOR with any other letter leaves 4 or more.
    let keys = const {
        let (mut keys, mut nibble) = ([0; 16], 0);
        while nibble < keys.len() {
            keys[nibble] = match CODE_BY_NIBBLE[nibble] {
                AMBIGUOUS => nibble as u8 ^ AMBIGUOUS,
                code => LETTER_BY_NIBBLE[nibble] ^ if COMPLEMENT { 3 - code } else { code },
            };
            nibble += 1;
        }
        keys
    };
    let letters = u8x64::load_array_ref(simd, letters);
    (by_nibble(simd, &keys, letters) ^ (letters & 0xDF)).min(AMBIGUOUS)
}

/// What each of 64 `codes` adds to a codon's code, at a place where a base counts `WEIGHT` times.
#[inline(always)]
fn codon_part<S: Simd, const WEIGHT: u8>(simd: S, codes: &[u8; BLOCK]) -> u8x64<S> {
    let mut parts = [AMBIGUOUS_CODON; 16];
    parts[..4].copy_from_slice(&[0, WEIGHT, 2 * WEIGHT, 3 * WEIGHT]);
    u8x64::block_splat(u8x16::from_slice(simd, &parts))
        .swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, codes))
}

#[simd]
fn encode<S: Simd>(
    simd: S,
    letters: &[u8],
    reverse: bool,
    extra_a: usize,
    codes: &mut [u8],
    codons: &mut [u8],
) {
    let len = letters.len();
    // The last block overlaps the one before, which saves a scalar tail.
    match (letters.first_chunk().zip(letters.last_chunk()), reverse) {
        (Some((_, last)), false) => {
            for (letters, codes) in letters.as_chunks().0.iter().zip(blocks_mut(codes)) {
                codes_of::<S, false>(simd, letters).store_slice(codes);
            }
            codes_of::<S, false>(simd, last).store_slice(&mut codes[len - BLOCK..len]);
        }
        (Some((first, _)), true) => {
            for (letters, codes) in letters.as_rchunks().1.iter().rev().zip(blocks_mut(codes)) {
                codes_of::<S, true>(simd, letters)
                    .reverse()
                    .store_slice(codes);
            }
            codes_of::<S, true>(simd, first)
                .reverse()
                .store_slice(&mut codes[len - BLOCK..len]);
        }
        (None, _) => {
            let strand = super::Strand { letters, reverse };
            (0..len).for_each(|at| codes[at] = strand.base(at));
        }
    }
    let (ambiguous, end) = (u8x64::splat(simd, AMBIGUOUS), codes.len());
    for at in [len, len + BLOCK, end - 2 * BLOCK, end - BLOCK] {
        ambiguous.store_slice(&mut codes[at.max(len)..][..BLOCK]);
    }
    codes[len..len + extra_a].fill(0);
    let from = |base: usize| codes[base..].as_chunks::<BLOCK>().0.iter();
    let bases = from(0).zip(from(1)).zip(from(2));
    for (((first, second), third), codons) in bases.zip(blocks_mut(codons)) {
        let sum = codon_part::<S, 16>(simd, first)
            + codon_part::<S, 4>(simd, second)
            + codon_part::<S, 1>(simd, third);
        sum.min(AMBIGUOUS_CODON).store_slice(codons);
    }
}

#[inline(always)]
fn blocks_mut(bytes: &mut [u8]) -> &mut [[u8; BLOCK]] {
    bytes.as_chunks_mut().0
}

#[simd]
fn replace_codons<S: Simd>(simd: S, codons: &mut [u8], equivalents: &[u8; 65]) {
    let table = load(simd, equivalents, 0);
    for block in blocks_mut(codons) {
        let old = load(simd, block, 0);
        let new = table.swizzle_dyn(old & 63);
        old.simd_eq(AMBIGUOUS_CODON)
            .select(old, new)
            .store_slice(block);
    }
}

#[cfg(test)]
mod tests {
    use needletail::Sequence;

    use super::*;
    use crate::testing::{plain, random_sequences};

    #[test]
    fn codes_and_codons_match_the_letters_on_both_strands() {
        let mut bases = Bases::default();
        for (_, level) in crate::simd::available() {
            for letters in random_sequences() {
                for reverse in [false, true] {
                    let mut text = plain(&letters);
                    if reverse {
                        text = text.reverse_complement();
                    }
                    text.extend(b"AA");
                    bases.load(level, &letters, reverse, 2);
                    text.resize(bases.codes().len() + 2, b'N');
                    let place = |letter| ALPHABET.iter().position(|a| a == letter).unwrap_or(4);
                    let codes: Vec<u8> = text.iter().map(|letter| place(letter) as u8).collect();
                    let codons = codes.windows(3).map(|w| codon([w[0], w[1], w[2]]));
                    assert_eq!(bases.codes(), &codes[..codes.len() - 2]);
                    assert_eq!(bases.codons(), codons.collect::<Vec<_>>());
                }
            }
        }
    }
}
