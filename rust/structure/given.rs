//! Structures that the user supplies, as an input whose records' letters are dot-brackets.

use std::io::Read;
use std::path::PathBuf;

use super::dot_bracket::Structure;
use crate::error::{Error, Result};
use crate::input::{Chunk, Chunks, Context, Input, open_text, read_error};
use crate::sequence::Batch;

/// A title and a dot-bracket.
type Entry = (String, String);

/// Where structures come from.
pub enum GivenStructures {
    /// Vienna records, bare dot-brackets, or a table with a `structure` column.
    File(PathBuf),
    /// Titles and dot-brackets.
    Listed(Vec<Entry>),
}

impl Input for GivenStructures {
    fn name(&self) -> &str {
        "structures"
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let entries = match *self {
            Self::File(path) => {
                let ((name, mut reader), mut bytes) = (open_text(&path, context)?, Vec::new());
                let read = reader.read_to_end(&mut bytes);
                read.map_err(|error| read_error(&name, 0, &error))?;
                let entries = parse(&String::from_utf8_lossy(&bytes));
                entries
                    .map_err(|(line, fault)| Error::Input(format!("{name}, line {line}: {fault}")))
            }
            Self::Listed(entries) => {
                let check = |(title, text): Entry| checked(title, text.trim().into(), None);
                let entries = entries.into_iter().map(check);
                entries.collect::<Result<_, _>>().map_err(Error::Input)
            }
        };
        let (mut entries, chunk_bytes) = (entries?.into_iter(), context.chunk_bytes);
        Ok(Box::new(std::iter::from_fn(move || {
            let (mut chunk, mut size) = (Vec::new(), 0);
            while size < chunk_bytes
                && let Some(entry) = entries.next()
            {
                size += entry.1.len() + 1;
                chunk.push(entry);
            }
            (size > 0).then(|| Ok(Box::new(chunk) as Box<dyn Chunk>))
        })))
    }
}

impl Chunk for Vec<Entry> {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        for (title, text) in self {
            batch.spare(text.len())[..text.len()].copy_from_slice(text.as_bytes());
            batch.commit(title.as_bytes(), text.len(), 0);
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.iter().map(|(_, text)| text.len()).sum()
    }
}

fn checked(title: String, text: String, bases: Option<usize>) -> Result<Entry, String> {
    let fault = match (Structure::parse(&text), bases) {
        (Ok(_), Some(1..)) if text.is_empty() => "a sequence without a structure".into(),
        (Err(_), None) if is_sequence(&text) => "a sequence, not a structure".into(),
        (Err(fault), _) => fault,
        (_, Some(bases)) if bases != text.len() => {
            format!("{bases} bases but {} dots and brackets", text.len())
        }
        _ => return Ok((title, text)),
    };
    let id = title.split_whitespace().next().unwrap_or_default();
    Err(format!(
        "record {id:?}: {fault}; give each record a whole dot-bracket"
    ))
}

fn is_sequence(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// A line's number, from 1, and its text.
type Line<'a> = (usize, &'a str);
/// A line's number and what is wrong there.
type Fault = (usize, String);

fn parse(text: &str) -> Result<Vec<Entry>, Fault> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let is_blank = |line: &str| line.trim().is_empty() || line.starts_with('#');
    let lines: Vec<Line> = (1..).zip(lines).filter(|line| !is_blank(line.1)).collect();
    let header = lines.first().map_or("", |line| line.1);
    let column = |name: &str| {
        header
            .split('\t')
            .position(|cell| cell.trim().eq_ignore_ascii_case(name))
    };
    let Some(structure) = column("structure") else {
        return parse_vienna(&lines);
    };
    let (id, sequence) = (column("id"), column("sequence"));
    let row = |(place, &(number, line)): (usize, &Line)| {
        let cell = |at: usize| line.split('\t').nth(at).unwrap_or_default().trim();
        let title = id.map_or(place.to_string(), |at| cell(at).into());
        let bases = sequence.map(|at| cell(at).len());
        checked(title, cell(structure).into(), bases).map_err(|fault| (number, fault))
    };
    lines[1..].iter().enumerate().map(row).collect()
}

/// A record's title and sequence are optional. Its structure may be wrapped if it has either.
fn parse_vienna(lines: &[Line]) -> Result<Vec<Entry>, Fault> {
    let (mut lines, mut entries) = (lines.iter().peekable(), Vec::new());
    let is_title = |line: &&Line| line.1.trim_start().starts_with('>');
    let is_bases = |line: &&Line| is_sequence(line.1.trim());
    while let Some(&&(number, _)) = lines.peek() {
        let title = lines
            .next_if(is_title)
            .map(|line| line.1.trim()[1..].trim());
        let (mut bases, mut text) = (None, String::new());
        while let Some(line) = lines.next_if(is_bases) {
            *bases.get_or_insert(0) += line.1.trim().len();
        }
        let is_bare = title.is_none() && bases.is_none();
        while let Some(line) = lines.next_if(|line| !is_title(line) && !is_bases(line)) {
            // RNAfold writes an energy after a structure, and may add further structures below.
            if bases.is_none_or(|bases| text.len() < bases) {
                text += line.1.split_whitespace().next().unwrap_or_default();
            }
            if is_bare {
                break;
            }
        }
        let title = title.map_or(entries.len().to_string(), String::from);
        entries.push(checked(title, text, bases).map_err(|fault| (number, fault))?);
    }
    Ok(entries)
}
