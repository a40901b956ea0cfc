//! For training: makes a known gene look like one of a remote species.

use super::words::Word;

/// The hits of so many bases in a row are hidden together, as in a diverged domain.
const HIDDEN_TOGETHER: usize = 48;

/// The share of each strand whose hits are hidden. By default, none is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hiding(pub f32);

impl Hiding {
    /// The word at some `place` of a strand of `length` bases. A hidden word has its letters moved
    /// about, so that it still hits by chance.
    #[inline(always)]
    pub(super) fn apply(self, word: Word, place: impl Fn() -> usize, length: usize) -> Word {
        let seed = || ((place() / HIDDEN_TOGETHER) as u64) << 32 | length as u64;
        match self.0 > 0.0 && fastrand::Rng::with_seed(seed()).f32() < self.0 {
            true => (word & !0xFF_FFFF_FFFF) | (word & 0xFFFF) << 24 | (word >> 24 & 0xFFFF),
            false => word,
        }
    }
}
