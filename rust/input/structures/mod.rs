//! Structures that the user supplies, as an input whose records' letters are dot-brackets.

mod file;

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::input::Batch;
use crate::input::{Chunk, Chunks, Context, Input, open_text, quoted};
use crate::sequence::dot_bracket::Structure;
pub use file::StructureFile;

/// The longest structure that is read: whatever `fold` can write.
pub const MAX_STRUCTURE: usize = 200_000;

/// A title and a checked dot-bracket.
pub struct Entry {
    title: String,
    dot_bracket: String,
}

impl Entry {
    /// Checks `dot_bracket`, and that it is as long as its sequence if the `bases` are known.
    pub fn new(title: &str, dot_bracket: &str, bases: Option<usize>) -> Result<Self, String> {
        let record = || quoted(title.as_bytes());
        if dot_bracket.len().max(bases.unwrap_or(0)) > MAX_STRUCTURE {
            return Err(format!(
                "record {} is longer than the limit of {MAX_STRUCTURE} nt for a structure; leave \
                 it out, or cut it up",
                record()
            ));
        }
        let fault = match (Structure::parse(dot_bracket), bases) {
            (Ok(_), Some(1..)) if dot_bracket.is_empty() => "a sequence without a structure".into(),
            (Err(_), None) if is_sequence(dot_bracket) => "a sequence, not a structure".into(),
            (Err(fault), _) => fault,
            (_, Some(bases)) if bases != dot_bracket.len() => {
                format!("{bases} bases but {} dots and brackets", dot_bracket.len())
            }
            _ => {
                let (title, dot_bracket) = (title.into(), dot_bracket.into());
                return Ok(Self { title, dot_bracket });
            }
        };
        Err(format!(
            "record {}: {fault}; give each record a whole dot-bracket",
            record()
        ))
    }

    fn size(&self) -> usize {
        self.title.len() + self.dot_bracket.len() + 1
    }
}

pub(super) fn is_sequence(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_alphabetic())
}

type Entries = Box<dyn Iterator<Item = Result<Entry>> + Send>;

/// Where structures come from.
pub enum GivenStructures {
    /// Vienna records, bare dot-brackets, or a table with a `structure` column.
    File(PathBuf),
    /// What the caller holds.
    Listed(Entries),
}

impl GivenStructures {
    /// From titles and dot-brackets, each of which is checked and copied only in its turn.
    pub fn listed<T: AsRef<str> + Send + 'static>(entries: Vec<(T, T)>) -> Self {
        Self::Listed(Box::new(entries.into_iter().map(|(title, text)| {
            Entry::new(title.as_ref(), text.as_ref().trim(), None).map_err(Error::Input)
        })))
    }
}

impl Input for GivenStructures {
    fn name(&self) -> &str {
        "structures"
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let mut entries: Entries = match *self {
            Self::File(path) => {
                let (name, text) = open_text(&path, context)?;
                Box::new(StructureFile::new(name, text)?)
            }
            Self::Listed(entries) => entries,
        };
        let chunk_bytes = context.chunk_bytes;
        Ok(Box::new(std::iter::from_fn(move || {
            let chunk = next_chunk(&mut entries, chunk_bytes);
            if chunk.is_err() {
                entries = Box::new(std::iter::empty());
            }
            chunk.transpose()
        })))
    }
}

fn next_chunk(entries: &mut Entries, chunk_bytes: usize) -> Result<Option<Box<dyn Chunk>>> {
    let (mut chunk, mut size) = (Vec::new(), 0);
    while size < chunk_bytes
        && let Some(entry) = entries.next().transpose()?
    {
        size += entry.size();
        chunk.push(entry);
    }
    Ok((size > 0).then(|| Box::new(chunk) as Box<dyn Chunk>))
}

impl Chunk for Vec<Entry> {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        for Entry { title, dot_bracket } in self {
            let length = dot_bracket.len();
            batch.spare(length)[..length].copy_from_slice(dot_bracket.as_bytes());
            batch.commit(title.as_bytes(), length, 0);
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.iter().map(Entry::size).sum()
    }
}
