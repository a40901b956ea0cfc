//! Poly-A tails and poly-T heads, which say how a library was made and nothing about coding.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x16};

/// A read error inside a tail is passed over where this many more tail bases follow it.
pub const RUN_PAST_AN_ERROR: usize = 10;
const LONGEST_ERROR: usize = 2;

/// What is left of `letters` without every leading T and trailing A.
///
/// Even one is cut, so that adding a tail of any length leaves the same core. The core of the
/// reverse complement is the reverse complement of the core.
pub fn core(letters: &[u8]) -> Range<usize> {
    let length = letters.len();
    // With these bits set, T and U are one letter, in either case.
    let ([t_bits, t], [a_bits, a]) = ([0x21, b'u'], [0x20, b'a']);
    let ends = letters.first_chunk().zip(letters.last_chunk());
    let [head, tail] = ends.map_or([None; 2], |(first, last)| {
        dispatch!(crate::simd::level(), simd => {
            let first = u8x16::load_array_ref(simd, first) | t_bits;
            let last = u8x16::load_array_ref(simd, last).reverse() | a_bits;
            [short_run(first.simd_eq(t).to_bitmask()), short_run(last.simd_eq(a).to_bitmask())]
        })
    });
    let head = head.unwrap_or_else(|| run_length(length, |at| letters[at] | t_bits == t));
    let tail =
        tail.unwrap_or_else(|| run_length(length, |at| letters[length - 1 - at] | a_bits == a));
    head..(length - tail).max(head)
}

/// The usual case, without a branch for each letter: too few tail bases to go past an error.
/// `members` has a bit for each of the 16 letters at that end, set for a tail base.
#[inline(always)]
fn short_run(members: u64) -> Option<usize> {
    let run = members.trailing_ones() as usize;
    let in_sight = run + LONGEST_ERROR + RUN_PAST_AN_ERROR <= 16;
    // Any run past an error would cover the nine letters after the longest error.
    let past_error = (members >> (run + LONGEST_ERROR)).trailing_ones() as usize;
    (in_sight && past_error < RUN_PAST_AN_ERROR - 1).then_some(run)
}

fn run_length(length: usize, in_run: impl Fn(usize) -> bool) -> usize {
    let run_from = |start: usize| (start..length).take_while(|&at| in_run(at)).count();
    let mut end = run_from(0);
    while let Some(next) = (end + 1..=end + LONGEST_ERROR)
        .map(|start| start..start + run_from(start))
        .find(|run| run.len() >= RUN_PAST_AN_ERROR)
    {
        end = next.end;
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_agrees_with_the_loop() {
        let (mut random, mut shortcuts) = (fastrand::Rng::with_seed(10), 0);
        for _ in 0..20_000 {
            let [head, tail] = [(); 2].map(|()| [(); 40].map(|()| random.u8(..) < 190));
            let letters =
                |members: [bool; 40], base| members.map(|is| if is { base } else { b'C' });
            let mut end = letters(tail, b'A');
            end.reverse();
            let whole = [letters(head, b'T'), [b'G'; 40], end].concat();
            let [before, after] = [head, tail].map(|members| run_length(40, |at| members[at]));
            assert_eq!(core(&whole), before..whole.len() - after);
            let bits = (0..16).map(|at| u64::from(head[at]) << at).sum();
            shortcuts += usize::from(short_run(bits).is_some());
        }
        assert!(shortcuts > 5000);
    }

    #[test]
    fn tails_of_any_length_leave_the_same_core() {
        for body in ["GATTACG", "TGCA", "tuGCaa"] {
            let bare = &body.as_bytes()[core(body.as_bytes())];
            for tail in ["A", "AAAAA", "AAAAAAAAAAAAGAAA", "AAAAAAAAAAAACT"] {
                let tailed = format!("TTT{body}{tail}");
                assert_eq!(&tailed.as_bytes()[core(tailed.as_bytes())], bare);
            }
        }
        assert!(core(b"TTTTTTTTTTTTAAAAAAAAAAAA").is_empty());
    }
}
