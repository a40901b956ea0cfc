//! FASTA and FASTQ, and sequences that the caller already holds.

mod biomart;
pub(super) mod diagnosis;
mod fasta;
mod fastq;
mod file;
mod memory;
mod stream;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

pub use file::FilePart;
use file::PlainFasta;
pub use memory::{InMemory, Records};
pub use stream::FileContent;

use super::open::{STANDARD_INPUT, decode, decode_file, open};
use super::{Chunk, Chunks, Context, Fault, Input, MAX_LENGTH, MAX_RECORD_BYTES, MAX_TITLE};
use super::{
    count_lines, display_name, flatten, letters, line_end, open, other_format, record_limit,
};
use crate::error::Result;

/// A FASTA or FASTQ file, a pipe, or `-`.
pub struct SequenceFile {
    name: String,
    path: PathBuf,
    part: FilePart,
}

impl SequenceFile {
    /// Only plain FASTA on disk can be split: of anything else, the first part is all.
    pub fn new(path: PathBuf, part: FilePart) -> Self {
        let name = display_name(&path);
        Self { name, path, part }
    }
}

impl Input for SequenceFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let mut file = open(&self.path)?;
        // Standard input may be a file that has been read in part.
        if self.path != Path::new(STANDARD_INPUT) {
            match PlainFasta::recognise(&self.name, file) {
                Ok(plain) => return plain.chunks(self.part, context),
                Err(other) => file = other,
            }
        }
        if self.part.index > 0 {
            return Ok(Box::new(std::iter::empty()));
        }
        let reader = decode_file(&self.name, file, context)?;
        Ok(stream::cut(&self.name, reader, context))
    }
}

/// A pipe whose head the caller has read, or the caller's copy of one.
pub struct OpenedFile {
    name: String,
    head: Vec<u8>,
    rest: File,
}

impl OpenedFile {
    /// Messages name it by `path`.
    pub fn new(path: &Path, head: Vec<u8>, rest: File) -> Self {
        let name = display_name(path);
        Self { name, head, rest }
    }
}

impl Input for OpenedFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let bytes = Cursor::new(self.head).chain(self.rest);
        let reader = decode(&self.name, Box::new(bytes), context)?;
        Ok(stream::cut(&self.name, reader, context))
    }
}
