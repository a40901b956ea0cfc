//! Poly-A tails and poly-T heads, which say how a library was made and nothing about coding.

use std::ops::Range;

use super::bases::code;

/// A read error inside a tail is passed over where this many more tail bases follow it.
const RUN_PAST_AN_ERROR: usize = 10;
const LONGEST_ERROR: usize = 2;

/// What is left of `letters` without every leading T and trailing A.
///
/// Even one is cut, so that adding a tail of any length leaves the same core. The core of the
/// reverse complement is the reverse complement of the core.
pub fn core(letters: &[u8]) -> Range<usize> {
    let length = letters.len();
    let head = run_length(length, |at| code(letters[at]) == code(b'T'));
    let tail = run_length(length, |at| code(letters[length - 1 - at]) == code(b'A'));
    head..(length - tail).max(head)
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
