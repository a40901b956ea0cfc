//! Read, compute, emit in order: the only place that starts threads.
//!
//! One thread cuts the inputs into chunks. Each worker parses, computes, formats and compresses
//! its own chunk. The caller takes the pieces in input order.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel, sync_channel};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::input::{Chunk, Chunks, Context, Input};
use crate::output::{Delivery, Note, Piece};
use crate::sequence::Batch;

/// Large enough to fill the tree evaluator's vectors, and for threads to wake each other seldom.
pub const CHUNK_BYTES: usize = 3 << 20;
/// With [`CHUNK_BYTES`], bounds the bytes that are read and not yet emitted.
const CHUNKS_PER_THREAD: usize = 4;

/// The work to do on every record.
pub trait Task: Send + Sync {
    /// The names of the table's columns.
    fn columns(&self) -> Vec<String>;

    /// Works on one chunk's records. The result must not depend on where chunks end.
    fn process(&self, batch: &Batch) -> Result<Piece>;

    /// Slow work wants smaller chunks, to share it evenly and to stop promptly.
    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }

    /// Looks at the head of an input, and may give a task that suits that input better.
    fn adapt(&self, _head: &mut Head) -> Option<(Arc<dyn Task>, Note)> {
        None
    }
}

/// The first chunks of an input, lent to [`Task::adapt`] before the workers get them.
pub struct Head<'a> {
    /// What messages call the input.
    pub name: &'a str,
    /// The run's threads, which are idle until the head is judged.
    pub pool: Option<&'a rayon::ThreadPool>,
    chunks: &'a mut Chunks,
    seen: Vec<Result<Box<dyn Chunk>>>,
}

impl Head<'_> {
    /// Shows `look` one batch after another until it returns false.
    ///
    /// An error only ends the head: the run reports it in its place.
    pub fn read(&mut self, mut look: impl FnMut(&Batch) -> bool) {
        for chunk in self.chunks.by_ref() {
            let more = chunk.as_ref().is_ok_and(|chunk| {
                with_parsed(chunk.as_ref(), |batch| Ok(look(batch))).unwrap_or(false)
            });
            self.seen.push(chunk);
            if !more {
                break;
            }
        }
    }
}

fn with_parsed<T>(chunk: &dyn Chunk, work: impl FnOnce(&Batch) -> Result<T>) -> Result<T> {
    thread_local!(static BATCH: RefCell<Batch> = RefCell::default());
    BATCH.with_borrow_mut(|batch| {
        batch.clear();
        chunk.parse(batch)?;
        work(batch)
    })
}

/// Turns a panic into an error, so that a fault of ours cannot pass for the end of the input.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::Internal(
            "lncfast has a bug; please report it".into(),
        ))
    })
}

enum Job {
    Process(Box<dyn Chunk>, Arc<dyn Task>),
    Tell(Note),
}

impl Job {
    fn run(self, delivery: &Delivery) -> Result<Piece> {
        match self {
            Self::Tell(note) => Ok(Piece::noting(note)),
            Self::Process(chunk, task) => with_parsed(chunk.as_ref(), |batch| {
                let mut piece = task.process(batch)?;
                piece.count("records", batch.len());
                piece.count("bases", batch.total_length());
                delivery.finish(&mut piece);
                Ok(piece)
            }),
        }
    }
}

/// Hands every input's jobs to `submit`, until that returns false.
fn feed(
    inputs: Vec<Box<dyn Input>>,
    task: &Arc<dyn Task>,
    context: &Context,
    mut submit: impl FnMut(Job) -> bool,
) -> Result<()> {
    for input in inputs {
        let name = input.name().to_owned();
        let mut chunks = input.chunks(context)?;
        let mut head = Head {
            name: &name,
            pool: context.pool.as_deref(),
            chunks: &mut chunks,
            seen: Vec::new(),
        };
        let mut task = task.clone();
        if let Some((adapted, note)) = task.adapt(&mut head) {
            task = adapted;
            submit(Job::Tell(note));
        }
        for chunk in head.seen.into_iter().chain(chunks) {
            if !submit(Job::Process(chunk?, task.clone())) {
                return Ok(());
            }
        }
    }
    Ok(())
}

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

enum Pieces {
    Computed(std::vec::IntoIter<Piece>),
    Coming { slots: Receiver<Slot>, front: Slot },
}

/// A task at work on its inputs. Dropping it stops the work.
pub struct Run {
    pieces: Pieces,
    bytes_read: Arc<AtomicU64>,
    stopped: Arc<AtomicBool>,
}

/// How a run shares out its work.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sharing {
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
        delivery: Delivery,
        sharing: Sharing,
    ) -> Result<Self> {
        let context = Context {
            chunk_bytes: sharing.chunk_bytes.unwrap_or(task.chunk_bytes()).max(1),
            pool: None,
            bytes_read: Arc::default(),
        };
        let (bytes_read, stopped) = (context.bytes_read.clone(), Arc::default());
        let pieces = if matches!(&inputs[..], [only] if only.fits_in(context.chunk_bytes)) {
            let mut pieces = Vec::new();
            feed(inputs, &task, &context, |job| {
                pieces.push(job.run(&delivery));
                true
            })?;
            Pieces::Computed(pieces.into_iter().collect::<Result<Vec<_>>>()?.into_iter())
        } else {
            let slots = spawn(inputs, task, delivery, context, sharing.threads, &stopped)?;
            Pieces::Coming { slots, front: None }
        };
        Ok(Self {
            pieces,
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
        let (slots, front) = match &mut self.pieces {
            Pieces::Computed(pieces) => return Ok(pieces.next().map_or(Poll::Done, Poll::Ready)),
            Pieces::Coming { slots, front } => (slots, front),
        };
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

/// Threads for one run: rayon's global pool would hang in a forked process.
pub fn thread_pool(threads: Option<usize>) -> Result<Arc<rayon::ThreadPool>> {
    let granted = || std::thread::available_parallelism().map_or(1, usize::from);
    let builder = rayon::ThreadPoolBuilder::new()
        .thread_name(|_| "lncfast-worker".into())
        .num_threads(threads.unwrap_or_else(granted));
    builder.build().map(Arc::new).map_err(no_threads)
}

/// Does two things at once. Either may wait for the pool, so neither can run in it.
pub fn alongside<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let other = std::thread::Builder::new()
            .name("lncfast-reader".into())
            .spawn_scoped(scope, second);
        let (other, first) = (other.map_err(no_threads)?, first());
        let second = other
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((first, second))
    })
}

fn no_threads(error: impl std::fmt::Display) -> Error {
    Error::Internal(format!("cannot start threads ({error}); ask for fewer"))
}

fn spawn(
    inputs: Vec<Box<dyn Input>>,
    task: Arc<dyn Task>,
    delivery: Delivery,
    mut context: Context,
    threads: Option<usize>,
    stopped: &Arc<AtomicBool>,
) -> Result<Receiver<Slot>> {
    let pool = thread_pool(threads)?;
    context.pool = Some(pool.clone());
    let (slots, receiver) = sync_channel(CHUNKS_PER_THREAD * pool.current_num_threads());
    let (delivery, stopped) = (Arc::new(delivery), stopped.clone());
    let reader = move || {
        let submit = |job: Job| {
            let extra_room = match &job {
                Job::Process(chunk, _) => (chunk.size() / CHUNK_BYTES).saturating_sub(1),
                Job::Tell(_) => 0,
            };
            let (result, slot) = channel();
            let (delivery, stopped) = (delivery.clone(), stopped.clone());
            pool.spawn_fifo(move || {
                if !stopped.load(Ordering::Relaxed) {
                    result.send(guarded(|| job.run(&delivery))).ok();
                }
            });
            slots.send(Some(slot)).is_ok() && (0..extra_room).all(|_| slots.send(None).is_ok())
        };
        if let Err(error) = guarded(|| feed(inputs, &task, &context, submit)) {
            let (result, slot) = channel();
            result.send(Err(error)).ok();
            slots.send(Some(slot)).ok();
        }
    };
    std::thread::Builder::new()
        .name("lncfast-reader".into())
        .spawn(reader)
        .map_err(no_threads)?;
    Ok(receiver)
}
