//! The vector instructions that this process uses.

use std::sync::LazyLock;

use fearless_simd::{Level, f32x16, prelude::*};

/// The levels that this CPU can run, best first.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("baseline", Some(Level::baseline())),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [("baseline", Some(best))];
    levels
        .into_iter()
        .filter_map(|(name, level)| Some((name, level?)))
        .collect()
}

/// The best level and its name, unless `LNCFAST_SIMD` names another that the CPU has.
pub fn chosen() -> (&'static str, Level) {
    static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
        let levels = available();
        let wanted = std::env::var("LNCFAST_SIMD").unwrap_or_default();
        let named = levels.iter().find(|(name, _)| *name == wanted);
        *named.unwrap_or(&levels[0])
    });
    *CHOSEN
}

/// The level to dispatch on.
pub fn level() -> Level {
    chosen().1
}

/// The larger of two numbers, without a branch.
///
/// Inside loops, `max` and `select_unpredictable` lead to more mispredicted jumps. With either,
/// `predict` measured 1% to 2% more CPU time than with this assembly.
#[inline(always)]
pub fn larger(first: i64, second: i64) -> i64 {
    #[cfg(target_arch = "x86_64")]
    {
        let mut larger = first;
        // SAFETY: two baseline instructions that touch only these registers and the flags.
        unsafe {
            std::arch::asm!(
                "cmp {0}, {1}",
                "cmovl {0}, {1}",
                inout(reg) larger,
                in(reg) second,
                options(pure, nomem, nostack),
            );
        }
        larger
    }
    #[cfg(not(target_arch = "x86_64"))]
    first.max(second)
}

/// Writes `first` plus the place of each set bit into `slots`, and gives their number.
///
/// It fills `AT_A_TIME` slots without a branch, so that should be more than a usual mask needs.
#[inline(always)]
pub fn write_places<const AT_A_TIME: usize>(bits: u64, first: usize, slots: &mut [u32]) -> usize {
    let mut left = bits;
    let slots = &mut slots[..64usize.next_multiple_of(AT_A_TIME)];
    for slots in slots.as_chunks_mut::<AT_A_TIME>().0 {
        for slot in slots {
            *slot = first as u32 + left.trailing_zeros();
            left &= left.wrapping_sub(1);
            // Keeps the compiler from packing the places into a vector, which takes longer.
            std::hint::black_box(());
        }
        if left == 0 {
            break;
        }
    }
    bits.count_ones() as usize
}

/// Starts to bring `value` into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a baseline instruction that reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The sum of the lanes, in one fixed order.
#[inline(always)]
pub fn total<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// Scratch space that starts on a cache line, so that no vector load or store spans two.
#[derive(Debug, Default)]
pub struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// The first `length` items. Growing it scrambles what it held.
    pub fn room(&mut self, length: usize) -> &mut [T] {
        const LINE: usize = 64;
        if self.storage.len() < length + LINE {
            self.storage.resize(length + LINE, T::default());
            self.start = self.storage.as_ptr().align_offset(LINE) % LINE;
        }
        &mut self.storage[self.start..][..length]
    }

    /// The first `length` items, for which there is room.
    #[inline(always)]
    pub fn first(&self, length: usize) -> &[T] {
        &self.storage[self.start..self.start + length]
    }
}
