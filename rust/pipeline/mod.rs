//! Read, compute, emit in order.
//!
//! One thread cuts the inputs into chunks. Each worker parses, computes, formats and compresses
//! its own chunk. The caller takes the pieces in input order.

mod feeder;
mod head;
mod task;
mod wrappers;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel, sync_channel};
use std::time::Duration;

use feeder::Feeder;
pub use feeder::strand_note;
pub use head::Head;
pub use task::{Adapted, Survey, Task};
pub use wrappers::{Voting, WithInputColumn, WithKnownStrands};

use crate::error::{Error, Result};
use crate::input::{Context, Input};
use crate::output::{Formatting, Piece};
use crate::threads::{spawn_reader, thread_pool};

/// Large enough to fill the tree evaluator's vectors, and for threads to wake each other seldom.
pub const CHUNK_BYTES: usize = 3 << 20;
/// With [`CHUNK_BYTES`], bounds the bytes that are read and not yet emitted.
const CHUNKS_PER_THREAD: usize = 4;

/// A place in the output's order. `None` only takes up room, for a chunk of unusual size.
type Slot = Option<Receiver<Result<Piece>>>;

/// What [`Run::poll`] found.
pub enum Poll {
    /// The next piece.
    Ready(Piece),
    /// Nothing yet: a chance to check for Ctrl-C.
    Waiting,
    /// Every piece has been taken.
    Done,
}

/// A task at work on its inputs. Dropping it stops the work.
pub struct Run {
    slots: Receiver<Slot>,
    front: Slot,
    bytes_read: Arc<AtomicU64>,
    stopped: Arc<AtomicBool>,
}

/// How a run shares out its work.
#[derive(Debug, Clone, Copy, Default)]
pub struct Parallelism {
    /// The workers; by default, the CPUs that the process was granted.
    pub threads: Option<usize>,
    /// The size of a chunk; by default, the task's own.
    pub chunk_bytes: Option<usize>,
}

impl Run {
    /// Starts the work, or does it at once where it is too little for threads.
    pub fn start(
        inputs: Vec<Box<dyn Input>>,
        task: Arc<dyn Task>,
        formatting: Formatting,
        parallelism: Parallelism,
    ) -> Result<Self> {
        let chunk_bytes = parallelism.chunk_bytes.unwrap_or(task.chunk_bytes()).max(1);
        let is_small = matches!(&inputs[..], [only] if only.fits_in(chunk_bytes));
        let pool = (!is_small).then(|| thread_pool(parallelism.threads));
        let context = Context {
            chunk_bytes,
            pool: pool.transpose()?,
            bytes_read: Arc::default(),
        };
        let (bytes_read, stopped) = (context.bytes_read.clone(), Arc::<AtomicBool>::default());
        let threads = context.pool.as_ref().map(|pool| pool.current_num_threads());
        let feeder = Feeder::new(task, formatting, context, stopped.clone());
        let slots = if let Some(threads) = threads {
            let (sender, slots) = sync_channel(CHUNKS_PER_THREAD * threads);
            spawn_reader(move || feeder.feed(inputs, |slot| sender.send(slot).is_ok()))?;
            slots
        } else {
            let (sender, slots) = channel();
            feeder.feed(inputs, |slot| sender.send(slot).is_ok());
            slots
        };
        Ok(Self {
            slots,
            front: None,
            bytes_read,
            stopped,
        })
    }

    /// Bytes taken from files so far, before decompression.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    /// Waits about `patience` for the next piece.
    pub fn poll(&mut self, patience: Duration) -> Result<Poll> {
        let Self { slots, front, .. } = self;
        loop {
            let Some(coming) = front else {
                match slots.recv_timeout(patience) {
                    Ok(slot) => *front = slot,
                    Err(RecvTimeoutError::Timeout) => return Ok(Poll::Waiting),
                    Err(RecvTimeoutError::Disconnected) => return Ok(Poll::Done),
                }
                continue;
            };
            return match coming.recv_timeout(patience) {
                Ok(piece) => {
                    *front = None;
                    piece.map(Poll::Ready)
                }
                Err(RecvTimeoutError::Timeout) => Ok(Poll::Waiting),
                Err(lost) => Err(Error::Internal(lost.to_string())),
            };
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
