//! Copies a sequence's letters out of text, leaving line ends, spaces, digits and gaps behind.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::sequence::bases::{BLOCK, is_common_letter, is_plain_letter, load, load_padded};

/// The output needs this many bytes more than the text has, because whole vectors are stored.
pub const SLACK: usize = BLOCK;
pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// How far [`copy`] got.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Copied {
    /// Bytes of text used: all, or those before the first that has no place in a sequence.
    pub read: usize,
    /// Letters written.
    pub length: usize,
    /// Letters written that are not A, C, G, T or U.
    pub ambiguous: usize,
    /// Digits passed over.
    pub digits: usize,
}

/// Copies nucleotide letters from `text` to `out`, which must be [`SLACK`] bytes longer.
pub fn copy(level: Level, text: &[u8], out: &mut [u8]) -> Copied {
    dispatch!(level, simd => copy_blocks(simd, text, out))
}

#[simd]
fn copy_blocks<S: Simd>(simd: S, text: &[u8], out: &mut [u8]) -> Copied {
    let mut done = Copied::default();
    while done.read < text.len() {
        if size_of::<S::u8s>() < BLOCK {
            copy_lines(simd, text, out, &mut done);
        }
        let bytes = load_padded(simd, text, done.read, b'\n');
        let letters = is_common_letter(simd, bytes);
        let rare = !(letters | bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();
        let kept = letters.to_bitmask();
        let unknown = (bytes & 0xDF).simd_eq(b'N').to_bitmask();
        let slot = &mut out[done.length..done.length + BLOCK];
        bytes.compress(letters).store_slice(slot);
        if rare == 0 {
            done.read += BLOCK;
            done.length += kept.count_ones() as usize;
            done.ambiguous += unknown.count_ones() as usize;
            continue;
        }
        let before_rare = !rare & (rare - 1);
        let block_end = text.len().min(done.read + BLOCK);
        done.read += rare.trailing_zeros() as usize;
        done.length += (kept & before_rare).count_ones() as usize;
        done.ambiguous += (unknown & before_rare).count_ones() as usize;
        while done.read < block_end {
            if !copy_one(text, out, &mut done) {
                return done;
            }
        }
    }
    done.read = text.len();
    done
}

/// Copies lines for as long as they have one width and only A, C, G, T and U. That needs no
/// compressing of bytes, for which only the widest vectors have an instruction.
#[inline(always)]
fn copy_lines<S: Simd>(simd: S, text: &[u8], out: &mut [u8], done: &mut Copied) {
    let (mut read, mut length) = (done.read, done.length);
    // The letters of a block up to a line end, as the last block had them. Being guessed, they let
    // the processor load the next block before it has looked at this one.
    let mut width = BLOCK;
    while read + BLOCK < text.len() {
        let bytes = load(simd, text, read);
        bytes.store_slice(&mut out[length..length + BLOCK]);
        let found = is_plain_letter(simd, bytes).to_bitmask().trailing_ones() as usize;
        if found != width {
            width = std::hint::black_box(found);
        }
        (read, length) = (read + width, length + width);
        match text[read] {
            b'\n' => read += 1,
            _ if width == BLOCK => {}
            _ => break,
        }
    }
    (done.read, done.length) = (read, length);
}

/// Takes one character, unless it has no place in a sequence.
#[inline(always)]
fn copy_one(text: &[u8], out: &mut [u8], done: &mut Copied) -> bool {
    let rest = &text[done.read..];
    let ambiguous = match rest[0].to_ascii_uppercase() {
        b'A' | b'C' | b'G' | b'T' | b'U' => false,
        b'N' | b'R' | b'Y' | b'S' | b'W' | b'K' | b'M' | b'B' | b'D' | b'H' | b'V' | b'X' => true,
        // GenBank's numbers and closing slashes, alignment gaps, and the end-of-file mark of DOS.
        b'\t'..=b'\r' | b' ' | b'0'..=b'9' | b'/' | b'-' | b'.' | 0x1A => {
            done.digits += usize::from(rest[0].is_ascii_digit());
            done.read += 1;
            return true;
        }
        _ => {
            let mut blanks = [NO_BREAK_SPACE, BYTE_ORDER_MARK].into_iter();
            let blank = blanks.find(|blank| rest.starts_with(blank));
            done.read += blank.map_or(0, <[u8]>::len);
            return blank.is_some();
        }
    };
    out[done.length] = rest[0];
    done.read += 1;
    done.length += 1;
    done.ambiguous += usize::from(ambiguous);
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_code_agrees_with_one_character_at_a_time() {
        let mut random = fastrand::Rng::with_seed(2);
        for (_, level) in crate::simd::available() {
            for round in 0..3000 {
                let byte = |_| match random.u8(..) {
                    0 => random.u8(..),
                    1..8 => b"\n\r nNR1-"[random.usize(..8)],
                    _ => b"ACGTUacgtu"[random.usize(..10)],
                };
                let text: Vec<u8> = (0..round % 400).map(byte).collect();
                let mut fast = vec![0; text.len() + SLACK];
                let (mut slow, mut expected) = (fast.clone(), Copied::default());
                while expected.read < text.len() && copy_one(&text, &mut slow, &mut expected) {}
                assert_eq!(copy(level, &text, &mut fast), expected);
                assert_eq!(fast[..expected.length], slow[..expected.length]);
            }
        }
    }
}
