//! FASTQ, wrapped or not. A quality line may start with `@`, so records are found from the front.

use std::ops::Range;

use super::letters::{self, BYTE_ORDER_MARK, SLACK};
use super::{Fault, MAX_LENGTH, diagnosis, line_end};
use crate::input::Batch;

struct Layout {
    title: Range<usize>,
    sequence: Range<usize>,
    end: usize,
}

enum Next {
    Record(Layout),
    /// The text ends inside the record that starts here.
    Unfinished(usize),
    Malformed(Fault),
    End,
}

/// The line at `at` without its blanks, and where the next starts.
fn line_at(text: &[u8], at: usize) -> Option<(&[u8], usize)> {
    let end = (at < text.len()).then(|| line_end(text, at))?;
    let next = end + 1 + usize::from(text[end..].starts_with(b"\r\n"));
    Some((text[at..end].trim_ascii(), next.min(text.len())))
}

fn malformed(at: usize, what: &str) -> Fault {
    let message = format!("{what}; this is not whole FASTQ (convert SAM with samtools fastq)");
    Fault { at, message }
}

fn next_record(text: &[u8], from: usize) -> Next {
    let rest = text[from..].trim_ascii_start();
    let rest = rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest);
    let start = text.len() - rest.len();
    match rest.first() {
        None => return Next::End,
        Some(b'@') => {}
        Some(_) => return Next::Malformed(malformed(start, "expected a title with '@'")),
    }
    let title = start + 1..line_end(text, start);
    let (mut at, mut bases, mut qualities) = (title.end, 0, 0);
    let sequence = loop {
        match line_at(text, at) {
            None => return Next::Unfinished(start),
            Some(([b'@', ..], _)) => return Next::Malformed(malformed(at, "expected a '+' line")),
            Some(([b'+', ..], next)) => break title.end..std::mem::replace(&mut at, next),
            Some((line, next)) => (at, bases) = (next, bases + line.len()),
        }
    };
    while qualities < bases {
        let Some((line, next)) = line_at(text, at) else {
            return Next::Unfinished(start);
        };
        (at, qualities) = (next, qualities + line.len());
    }
    if qualities > bases {
        return Next::Malformed(malformed(start, "qualities and bases differ in number"));
    }
    Next::Record(Layout {
        title,
        sequence,
        end: at,
    })
}

/// The length of the whole records at the front of `text`, which more text will follow.
///
/// Malformed lines count as whole, so that parsing reports them.
pub fn whole_records(text: &[u8]) -> usize {
    // Only finished lines can be judged, and a CR may be half of a line end.
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    let text = &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1)];
    let mut at = 0;
    loop {
        match next_record(text, at) {
            Next::Record(layout) => at = layout.end,
            Next::Malformed(_) => return text.len(),
            Next::Unfinished(_) | Next::End => return at,
        }
    }
}

/// Where each record of `text` ends, up to the first that is not whole.
pub fn record_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    let end_of_next = |&at: &usize| match next_record(text, at) {
        Next::Record(layout) => Some(layout.end),
        _ => None,
    };
    std::iter::successors(end_of_next(&0), end_of_next)
}

/// Adds the records of `text` to `batch`.
pub fn parse(text: &[u8], batch: &mut Batch) -> Result<(), Fault> {
    let level = crate::simd::level();
    let mut at = 0;
    loop {
        let layout = match next_record(text, at) {
            Next::Record(layout) => layout,
            Next::End => return Ok(()),
            Next::Malformed(fault) => return Err(fault),
            Next::Unfinished(at) => return Err(malformed(at, "the last record is cut short")),
        };
        let title = text[layout.title.clone()].trim_ascii();
        diagnosis::check_title(title, layout.title.start)?;
        let sequence = &text[layout.sequence.clone()];
        let copied = letters::copy(level, sequence, batch.spare(sequence.len() + SLACK));
        if copied.length > MAX_LENGTH {
            return Err(diagnosis::too_long(title, layout.title.start));
        }
        if copied.read < sequence.len() {
            let at = layout.sequence.start + copied.read;
            return Err(diagnosis::bad_letter(title, text, at));
        }
        diagnosis::check_digits(title, copied.length, copied.digits, layout.title.start)?;
        batch.commit(title, copied.length, copied.ambiguous);
        at = layout.end;
    }
}
