//! Plain FASTA on disk: each worker reads its own range, so that reading is not serial.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::open::read_error;
use super::record_limit::most_records;
use super::stream::{Format, located};
use super::{Chunk, Chunks, Context, MAX_RECORD_BYTES, count_lines, fasta, flatten};
use crate::error::Result;
use crate::input::Batch;

/// The bytes first read in search of the next record. Most transcripts are shorter.
const FIRST_PEEK: usize = 8192;
const LINE_COUNT_STEP: u64 = 1 << 20;

/// One of `count` near-equal parts of a file. The parts hold every record once, in order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FilePart {
    /// From 0.
    pub index: u64,
    /// At least 1.
    pub count: u64,
}

pub(super) struct PlainFasta {
    name: String,
    file: File,
    size: u64,
    /// Read buffers of finished chunks, to be reused: a new buffer costs a page fault every 4 kB.
    spare: Mutex<Vec<Vec<u8>>>,
}

impl PlainFasta {
    /// Gives `file` back unless it is a regular file that starts with `>`.
    pub fn recognise(name: &str, file: File) -> std::result::Result<Self, File> {
        let mut first = [0];
        match file.metadata() {
            Ok(about)
                if about.is_file() && file.read_at(&mut first, 0).is_ok() && first == *b">" =>
            {
                let (name, size) = (name.to_owned(), about.len());
                Ok(Self {
                    name,
                    file,
                    size,
                    spare: Mutex::default(),
                })
            }
            _ => Err(file),
        }
    }

    pub fn chunks(self, part: FilePart, context: &Context) -> Result<Chunks> {
        let edge = |index: u64| match index {
            0 => Ok(0),
            _ if index == part.count => Ok(self.size),
            _ => self
                .next_record(self.size / part.count * index)
                .map(|found| found.0),
        };
        let (mut start, end) = (edge(part.index)?, edge(part.index + 1)?);
        let (file, context) = (Arc::new(self), context.clone());
        Ok(flatten(std::iter::from_fn(move || {
            let from = std::mem::replace(&mut start, end);
            let next = (from < end).then(|| file.next_record(from + context.chunk_bytes as u64))?;
            Some(next.and_then(|(cut, oversized)| {
                let bytes = from..if oversized { cut } else { cut.min(end) };
                start = if oversized { end } else { bytes.end };
                context
                    .bytes_read
                    .fetch_add(bytes.end - from, Ordering::Relaxed);
                let mut chunk = RangeChunk::new(&file, bytes);
                chunk.oversized = oversized;
                match most_records(context.chunk_bytes) {
                    Some(most) if !oversized => chunk.split(most),
                    _ => Ok(vec![chunk]),
                }
            }))
        })))
    }

    /// Where the first record after `from` starts, and `false`. If the record at `from` is over the
    /// size limit, it gives where the search stopped, and `true`.
    fn next_record(&self, from: u64) -> Result<(u64, bool)> {
        let (mut peek, mut text) = (FIRST_PEEK, Vec::new());
        loop {
            let end = self.size.min(from + peek as u64);
            let text = self.read(from.min(end)..end, &mut text)?;
            if let Some(offset) = fasta::record_starts(text).next() {
                return Ok((from + offset as u64, false));
            }
            if end == self.size || peek > MAX_RECORD_BYTES {
                return Ok((end, end < self.size));
            }
            peek *= 4;
        }
    }

    fn read<'a>(&self, bytes: Range<u64>, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        let size = (bytes.end - bytes.start) as usize;
        if buffer.len() < size {
            buffer.resize(size, 0);
        }
        let read: io::Result<()> = self.file.read_exact_at(&mut buffer[..size], bytes.start);
        read.map_err(|error| read_error(&self.name, 0, &error))?;
        Ok(&buffer[..size])
    }

    /// Counts lines by reading the file again, which is done only to report an error.
    fn lines_before(&self, offset: u64) -> Result<usize> {
        let (mut buffer, mut lines, mut after_return) = (Vec::new(), 0, false);
        for start in (0..offset).step_by(LINE_COUNT_STEP as usize) {
            let text = self.read(start..offset.min(start + LINE_COUNT_STEP), &mut buffer)?;
            lines += count_lines(text) - usize::from(after_return && text.starts_with(b"\n"));
            after_return = text.ends_with(b"\r");
        }
        Ok(lines)
    }
}

struct RangeChunk {
    file: Arc<PlainFasta>,
    bytes: Range<u64>,
    oversized: bool,
    /// A buffer that starts with the chunk's bytes, if they were already read to count its records.
    text: Option<Vec<u8>>,
}

impl RangeChunk {
    fn new(file: &Arc<PlainFasta>, bytes: Range<u64>) -> Self {
        Self {
            file: file.clone(),
            bytes,
            oversized: false,
            text: None,
        }
    }

    /// Parses a little at a time, while that is in the cache.
    fn parse_in_slices(&self, buffer: &mut Vec<u8>, batch: &mut Batch) -> Result<()> {
        const SLICE: u64 = 128 << 10;
        let (mut from, mut size) = (self.bytes.start, SLICE);
        while from < self.bytes.end {
            let text = self
                .file
                .read(from..self.bytes.end.min(from + size), buffer)?;
            let whole = match from + size < self.bytes.end {
                true => fasta::record_starts(text).next_back().unwrap_or(0),
                false => text.len(),
            };
            self.parse_text(from, &text[..whole], batch)?;
            (from, size) = (
                from + whole as u64,
                if whole == 0 { 4 * size } else { SLICE },
            );
        }
        Ok(())
    }

    /// Parses `text`, which starts at the byte `from` of the file.
    fn parse_text(&self, from: u64, text: &[u8], batch: &mut Batch) -> Result<()> {
        let Err(fault) = Format::Fasta.parse(text, self.oversized, batch) else {
            return Ok(());
        };
        let lines_before = self.file.lines_before(from)?;
        Err(located(&self.file.name, lines_before, text, fault))
    }

    /// The same records, in chunks of at most `most`.
    fn split(mut self, most: usize) -> Result<Vec<Self>> {
        let spare = self.file.spare.lock().ok().and_then(|mut all| all.pop());
        let buffer = self.text.insert(spare.unwrap_or_default());
        let runs = Format::Fasta.split(self.file.read(self.bytes.clone(), buffer)?, most);
        if runs.len() == 1 {
            return Ok(vec![self]);
        }
        let in_file = |at: usize| self.bytes.start + at as u64;
        let chunk = |run: Range<usize>| Self::new(&self.file, in_file(run.start)..in_file(run.end));
        Ok(runs.into_iter().map(chunk).collect())
    }
}

impl Drop for RangeChunk {
    fn drop(&mut self) {
        if let Some(text) = self.text.take()
            && let Ok(mut spare) = self.file.spare.lock()
        {
            spare.push(text);
        }
    }
}

impl Chunk for RangeChunk {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::default());
        let start = self.bytes.start;
        BUFFER.with_borrow_mut(|buffer| match &self.text {
            Some(text) => self.parse_text(start, &text[..self.size()], batch),
            None if !self.oversized => self.parse_in_slices(buffer, batch),
            None => self.parse_text(start, self.file.read(self.bytes.clone(), buffer)?, batch),
        })
    }

    fn size(&self) -> usize {
        (self.bytes.end - self.bytes.start) as usize
    }
}
