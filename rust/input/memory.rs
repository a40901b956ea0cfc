//! Records that the caller already holds.

use std::ops::Range;
use std::sync::Arc;

use super::letters::{self, SLACK};
use super::{Chunk, Chunks, Context, Input, MAX_LENGTH, diagnosis};
use crate::error::{Error, Result};
use crate::sequence::Batch;

/// What a record costs beside its letters, so that empty ones fill a chunk too.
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
        while end < self.0.count() && size < chunk_bytes {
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
        self.chunk_from(0, chunk_bytes).size < chunk_bytes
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
            let text = self.records.text(index);
            let copied = letters::copy(level, text, batch.spare(text.len() + SLACK));
            if copied.length > MAX_LENGTH {
                return Err(Error::Input(diagnosis::too_long(&title, 0).message));
            }
            if copied.read < text.len() {
                let fault = diagnosis::bad_letter(&title, text, copied.read);
                return Err(Error::Input(fault.message));
            }
            batch.commit(&title, copied.length, copied.ambiguous);
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.size
    }
}
