//! FASTA: where records start, and what they hold.

use super::letters::{self, BYTE_ORDER_MARK, SLACK};
use super::{Fault, MAX_LENGTH, biomart, diagnosis, line_end};
use crate::input::Batch;

/// Where the line of `at` starts, if only blanks precede `at` on it.
///
/// Byte-order marks count as blanks, since joining files leaves them there. The start of `text`
/// counts as the start of a line only if `starts_line`.
fn blank_line_start(text: &[u8], at: usize, starts_line: bool) -> Option<usize> {
    let mut before = &text[..at];
    loop {
        before = match before {
            [] => return starts_line.then_some(0),
            [.., b'\n' | b'\r'] => return Some(before.len()),
            [rest @ .., b' ' | b'\t' | 0x1A] => rest,
            _ => before.strip_suffix(BYTE_ORDER_MARK)?,
        }
    }
}

/// The starts of the title lines in `text`, but for one at its very start.
pub fn record_starts(text: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(b'>', text).filter_map(|at| blank_line_start(text, at, false))
}

/// Whether the line at `at` is a structure of `length` bases as `lncfast fold` and RNAfold
/// write one below its sequence.
fn is_structure(text: &[u8], at: usize, length: usize) -> bool {
    let start = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
    let word = text[start..]
        .iter()
        .take_while(|byte| !byte.is_ascii_whitespace());
    word.clone().all(|mark| b".()[]{}<>".contains(mark)) && word.count() == length.max(1)
}

/// Adds the records of `text`, which starts a line, to `batch`.
pub fn parse(text: &[u8], batch: &mut Batch) -> Result<(), Fault> {
    let level = crate::simd::level();
    let mut at = 0;
    while text.get(at).is_some_and(|&byte| byte != b'>') {
        at = match &text[at..] {
            [b';', ..] => line_end(text, at),
            [blank, ..] if blank.is_ascii_whitespace() => at + 1,
            [0x1A, ..] => at + 1,
            rest if rest.starts_with(BYTE_ORDER_MARK) => at + BYTE_ORDER_MARK.len(),
            _ => return Err(diagnosis::no_title(text, at)),
        };
    }
    while at < text.len() {
        let start = at;
        at = line_end(text, start);
        let title = text[start + 1..at].trim_ascii();
        diagnosis::check_title(title, start)?;
        let out = batch.spare(text.len() - at + SLACK);
        let (body, mut length, mut ambiguous, mut digits) = (at, 0, 0, 0);
        loop {
            let copied = letters::copy(level, &text[at..], &mut out[length..]);
            at += copied.read;
            length += copied.length;
            ambiguous += copied.ambiguous;
            digits += copied.digits;
            if length > MAX_LENGTH {
                return Err(diagnosis::too_long(title, start));
            }
            match (text.get(at), blank_line_start(text, at, true)) {
                (None, _) | (Some(b'>'), Some(_)) => break,
                (Some(b';'), Some(_)) => at = line_end(text, at),
                (_, Some(_)) if text[at..].starts_with(biomart::COMPLETION_STAMP) => {
                    at += biomart::COMPLETION_STAMP.len();
                }
                _ if is_structure(text, at, length) => at = line_end(text, at),
                _ => {
                    let next = record_starts(&text[body..]).next();
                    let end = next.map_or(text.len(), |next| body + next);
                    if !biomart::is_placeholder(&text[body..end]) {
                        return Err(diagnosis::bad_letter(title, text, at));
                    }
                    (at, length, ambiguous) = (end, 0, 0);
                }
            }
        }
        diagnosis::check_digits(title, length, digits, start)?;
        batch.commit(title, length, ambiguous);
    }
    Ok(())
}
