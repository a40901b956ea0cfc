//! Records that the caller already holds.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::letters::{self, Copied, SLACK};
use super::record_limit::most_records;
use super::{Chunk, Chunks, Context, Fault, Input, MAX_LENGTH, biomart, diagnosis};
use crate::error::{Error, Result};
use crate::input::Batch;

/// Bytes counted for each record beside its letters, so that empty records also fill a chunk.
const RECORD_BYTES: usize = 16;

/// Titles and sequences by position.
pub trait Records: Send + Sync + 'static {
    /// The number of records.
    fn count(&self) -> usize;
    /// Appends the title of the record at `index` to `title`.
    fn write_title(&self, index: usize, title: &mut Vec<u8>);
    /// The sequence at `index`, as it was typed.
    fn text(&self, index: usize) -> &[u8];
}

/// An input of [`Records`].
pub struct InMemory<R>(pub Arc<R>);

impl<R: Records> InMemory<R> {
    fn chunk_from(&self, start: usize, chunk_bytes: usize) -> MemoryChunk<R> {
        let (mut end, mut size) = (start, 0);
        let most = most_records(chunk_bytes).unwrap_or(usize::MAX);
        let last = self.0.count().min(start.saturating_add(most));
        while end < last && size < chunk_bytes {
            size += self.0.text(end).len() + RECORD_BYTES;
            end += 1;
        }
        MemoryChunk {
            records: self.0.clone(),
            indices: start..end,
            size,
        }
    }
}

impl<R: Records> Input for InMemory<R> {
    fn name(&self) -> &str {
        "sequences"
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let (mut start, chunk_bytes) = (0, context.chunk_bytes);
        Ok(Box::new(std::iter::from_fn(move || {
            let chunk = (start < self.0.count()).then(|| self.chunk_from(start, chunk_bytes))?;
            start = chunk.indices.end;
            Some(Ok(Box::new(chunk) as Box<dyn Chunk>))
        })))
    }

    fn fits_in(&self, chunk_bytes: usize) -> bool {
        let first = self.chunk_from(0, chunk_bytes);
        first.size < chunk_bytes && first.indices.end == self.0.count()
    }
}

struct MemoryChunk<R> {
    records: Arc<R>,
    indices: Range<usize>,
    size: usize,
}

impl<R: Records> Chunk for MemoryChunk<R> {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        let (level, mut title) = (crate::simd::level(), Vec::new());
        for index in self.indices.clone() {
            title.clear();
            self.records.write_title(index, &mut title);
            let added = add_record(level, &title, self.records.text(index), batch);
            added.map_err(|fault| Error::Input(fault.message))?;
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.size
    }
}

fn add_record(level: Level, title: &[u8], text: &[u8], batch: &mut Batch) -> Result<(), Fault> {
    let mut copied = letters::copy(level, text, batch.spare(text.len() + SLACK));
    if copied.length > MAX_LENGTH {
        return Err(diagnosis::too_long(title, 0));
    }
    if copied.read < text.len() {
        if !biomart::is_placeholder(text) {
            return Err(diagnosis::bad_letter(title, text, copied.read));
        }
        copied = Copied::default();
    }
    diagnosis::check_digits(title, copied.length, copied.digits, 0)?;
    batch.commit(title, copied.length, copied.ambiguous);
    Ok(())
}
