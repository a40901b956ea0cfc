//! From an annotation's text to its rows.

use std::io::Read;

use super::Annotation;
use super::grouping::Grouping;
use super::row::Row;
use crate::error::{Error, Result};
use crate::input::read_error;

const BLOCK_BYTES: usize = 1 << 18;
/// The longest line that is sure to be read.
const MAX_LINE: usize = 1 << 20;

impl Annotation {
    /// Reads GTF, GFF3 or BED, in any order of rows.
    pub fn read(name: &str, reader: impl Read) -> Result<Self> {
        let mut grouping = Grouping::default();
        let mut seen_a_row = false;
        for_each_line(name, reader, |number, line| {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
            let is_word = |word: &str| {
                let rest = line.strip_prefix(word.as_bytes());
                rest.is_some_and(|rest| matches!(rest, [] | [b' ', ..]))
            };
            match line.trim_ascii_start() {
                [b'>' | b'@', ..] if !seen_a_row => {
                    return Err(
                        "these are sequences, not an annotation; leave out --genome, or \
                                pass GTF, GFF3 or BED"
                            .into(),
                    );
                }
                // GFF3 may end in a FASTA section.
                [b'>', ..] => return Ok(false),
                [] | [b'#', ..] | [0x1A] => {}
                _ if is_word("track") || is_word("browser") => {}
                _ => {
                    grouping.add(Row::parse(line)?, number)?;
                    seen_a_row = true;
                }
            }
            Ok(true)
        })?;
        match seen_a_row {
            true => grouping.finish(name),
            false => Ok(Self {
                name: name.into(),
                ..Self::default()
            }),
        }
    }
}

/// Shows `take` each line, ended by LF, CRLF or CR, until it returns false or a fault.
fn for_each_line(
    name: &str,
    mut reader: impl Read,
    mut take: impl FnMut(usize, &[u8]) -> std::result::Result<bool, String>,
) -> Result<()> {
    let (mut text, mut number, mut after_return) = (Vec::with_capacity(2 * BLOCK_BYTES), 1, false);
    let located = |number, fault| Error::Input(format!("{name}, line {number}: {fault}"));
    loop {
        let read = reader
            .by_ref()
            .take(BLOCK_BYTES as u64)
            .read_to_end(&mut text);
        let finished = read.map_err(|error| read_error(name, number - 1, &error))? < BLOCK_BYTES;
        if finished {
            text.push(b'\n');
        }
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', &text) {
            let ends_pair = after_return && start == end && text[end] == b'\n';
            if !ends_pair {
                if !take(number, &text[start..end]).map_err(|fault| located(number, fault))? {
                    return Ok(());
                }
                number += 1;
            }
            (start, after_return) = (end + 1, text[end] == b'\r');
        }
        text.drain(..start);
        if finished {
            return Ok(());
        }
        if text.len() > MAX_LINE {
            let fault = format!(
                "the line is longer than the limit of {MAX_LINE} bytes; check that the file is \
                 an annotation"
            );
            return Err(located(number, fault));
        }
    }
}
