//! The first records of an input, which a task may look at before the work starts.

use std::sync::Mutex;

use crate::error::Result;
use crate::input::{Batch, Chunk, Chunks};

/// Parses chunks on demand, and keeps them for the run.
pub struct Head {
    parsed: Vec<Parsed>,
    /// A fault, or a chunk that has one. The run meets it in its turn.
    faulty: Option<Result<Box<dyn Chunk>>>,
    rest: std::iter::Fuse<Chunks>,
    is_one_chunk: bool,
}

impl Head {
    /// `is_one_chunk` says that the input is known to have no second chunk.
    pub fn new(chunks: Chunks, is_one_chunk: bool) -> Self {
        Self {
            parsed: Vec::new(),
            faulty: None,
            rest: chunks.fuse(),
            is_one_chunk,
        }
    }

    /// The next records, and whether they are known to be all; none at the end, or at a fault.
    pub fn next_batch(&mut self) -> Option<(&Batch, bool)> {
        if self.faulty.is_some() {
            return None;
        }
        let mut batch = Batch::default();
        match self.rest.next()? {
            Ok(chunk) if chunk.parse(&mut batch).is_ok() => self.parsed.push(Parsed {
                batch: Mutex::new(batch),
                size: chunk.size(),
            }),
            faulty => {
                self.faulty = Some(faulty);
                return None;
            }
        }
        let batch = self.parsed.last_mut()?.batch.get_mut().ok()?;
        Some((batch, self.is_one_chunk))
    }

    /// All chunks of the input, from the first.
    pub fn into_chunks(self) -> impl Iterator<Item = Result<Box<dyn Chunk>>> {
        let parsed = self.parsed.into_iter();
        let parsed = parsed.map(|chunk| Ok(Box::new(chunk) as Box<dyn Chunk>));
        parsed.chain(self.faulty).chain(self.rest)
    }
}

/// A chunk that hands its records over once, to an empty batch.
struct Parsed {
    batch: Mutex<Batch>,
    size: usize,
}

impl Chunk for Parsed {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        if let Ok(mut own) = self.batch.lock() {
            (own.input, own.number) = (batch.input, batch.number);
            std::mem::swap(&mut *own, batch);
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.size
    }
}
