//! Cuts a stream of text into chunks of whole records.

use std::io::{Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use super::open::{decode, read_error};
use super::record_limit::{most_records, split};
use super::{Chunk, Chunks, Context, Fault, Input, MAX_RECORD_BYTES};
use super::{count_lines, diagnosis, fasta, fastq, flatten};
use crate::error::{Error, Result};
use crate::input::Batch;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Fasta,
    Fastq,
}

impl Format {
    /// `None` while the text is blank. Anything odd is left to the FASTA parser to name.
    fn of(text: &[u8]) -> Option<Self> {
        match text.trim_ascii_start().first()? {
            b'@' => Some(Self::Fastq),
            _ => Some(Self::Fasta),
        }
    }

    /// Cuts whole records into runs of at most `most`.
    pub fn split(self, text: &[u8], most: usize) -> Vec<Range<usize>> {
        match self {
            Self::Fasta => split(text.len(), fasta::record_starts(text), most),
            Self::Fastq => split(text.len(), fastq::record_ends(text), most),
        }
    }

    /// Parses whole records. If `oversized`, `text` is the start of a record over the size limit.
    pub fn parse(
        self,
        text: &[u8],
        oversized: bool,
        batch: &mut Batch,
    ) -> std::result::Result<(), Fault> {
        if self == Self::Fasta {
            fasta::parse(text, batch)?;
        } else if !oversized {
            fastq::parse(text, batch)?;
        }
        if oversized {
            let title = text.trim_ascii_start().get(1..).unwrap_or_default();
            return Err(diagnosis::too_long(title, 0));
        }
        Ok(())
    }
}

/// The error for a fault in `text`, which `lines_before` lines of the file precede.
pub(super) fn located(name: &str, lines_before: usize, text: &[u8], fault: Fault) -> Error {
    let line = lines_before + count_lines(&text[..fault.at]) + 1;
    Error::Input(format!("{name}, line {line}: {}", fault.message))
}

struct TextChunk {
    name: Arc<str>,
    /// Text that several chunks may share. The file has `lines_before` lines before it.
    text: Arc<Vec<u8>>,
    /// This chunk's part of it.
    bytes: Range<usize>,
    format: Format,
    lines_before: usize,
    oversized: bool,
}

impl Chunk for TextChunk {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        let own = &self.text[self.bytes.clone()];
        self.format
            .parse(own, self.oversized, batch)
            .map_err(|mut fault| {
                fault.at += self.bytes.start;
                located(&self.name, self.lines_before, &self.text, fault)
            })
    }

    fn size(&self) -> usize {
        self.bytes.len()
    }
}

struct Cutter {
    name: Arc<str>,
    reader: Box<dyn Read + Send>,
    chunk_bytes: usize,
    format: Option<Format>,
    /// The start of a record that the last chunk did not finish.
    carried: Vec<u8>,
    lines_before: usize,
    finished: bool,
}

/// The chunks of decoded text.
pub(super) fn cut(name: &str, reader: Box<dyn Read + Send>, context: &Context) -> Chunks {
    let mut cutter = Cutter {
        name: name.into(),
        reader,
        chunk_bytes: context.chunk_bytes,
        format: None,
        carried: Vec::new(),
        lines_before: 0,
        finished: false,
    };
    flatten(std::iter::from_fn(move || {
        (!cutter.finished).then(|| cutter.next_chunks())
    }))
}

impl Cutter {
    fn next_chunks(&mut self) -> Result<Vec<TextChunk>> {
        let mut text = std::mem::take(&mut self.carried);
        let (whole, oversized) = loop {
            // The text is searched again after each read, so it doubles to keep the time linear.
            let room = MAX_RECORD_BYTES.saturating_sub(text.len()) + 1;
            let wanted = self.chunk_bytes.max(text.len().min(room));
            text.reserve_exact(wanted);
            let read = self
                .reader
                .by_ref()
                .take(wanted as u64)
                .read_to_end(&mut text);
            self.finished = read.as_ref().map_or(true, |&count| count < wanted);
            read.map_err(|error| {
                read_error(&self.name, self.lines_before + count_lines(&text), &error)
            })?;
            self.format = self.format.or_else(|| Format::of(&text));
            let whole = match self.format {
                _ if self.finished => break (text.len(), false),
                Some(Format::Fasta) => fasta::record_starts(&text).next_back().unwrap_or(0),
                Some(Format::Fastq) => fastq::whole_records(&text),
                None => 0,
            };
            if whole > 0 {
                break (whole, false);
            }
            if text.len() > MAX_RECORD_BYTES {
                self.finished = true;
                break (text.len(), true);
            }
        };
        self.carried = text.split_off(whole);
        let lines_before = self.lines_before;
        self.lines_before += count_lines(&text);
        let (text, format) = (Arc::new(text), self.format.unwrap_or(Format::Fasta));
        let chunk = |bytes| TextChunk {
            name: self.name.clone(),
            text: text.clone(),
            bytes,
            format,
            lines_before,
            oversized,
        };
        Ok(match most_records(self.chunk_bytes) {
            Some(most) if !oversized => format.split(&text, most).into_iter().map(chunk).collect(),
            _ => vec![chunk(0..text.len())],
        })
    }
}

/// The bytes of a sequence file, compressed or not, held in memory.
pub struct FileContent {
    /// What messages call it.
    pub name: String,
    /// The file's bytes.
    pub bytes: Vec<u8>,
}

impl Input for FileContent {
    fn name(&self) -> &str {
        &self.name
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let reader = decode(&self.name, Box::new(Cursor::new(self.bytes)), context)?;
        Ok(cut(&self.name, reader, context))
    }

    fn fits_in(&self, chunk_bytes: usize) -> bool {
        let is_few = |most| Format::Fasta.split(&self.bytes, most).len() == 1;
        self.bytes.starts_with(b">")
            && self.bytes.len() < chunk_bytes
            && most_records(chunk_bytes).is_none_or(is_few)
    }
}
