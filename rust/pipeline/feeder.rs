//! Hands each input's chunks to the workers, and lines up their results.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex};

use super::{Adapted, CHUNK_BYTES, Head, Slot, Survey, Task};
use crate::error::{Error, Result};
use crate::input::Batch;
use crate::input::{Chunk, Context, Input};
use crate::orientation::{Tally, Tracker};
use crate::output::{Formatting, Note, Piece};

/// The number of a chunk's input, and its own number in that.
type Place = (usize, usize);

/// What all workers of a run share.
struct Shared {
    task: Arc<dyn Task>,
    formatting: Formatting,
    /// Used batches, whose memory is filled faster than new memory.
    spare: Mutex<Vec<Batch>>,
    stopped: Arc<AtomicBool>,
}

impl Shared {
    fn parse(&self, chunk: &dyn Chunk, (input, number): Place) -> Result<Batch> {
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.pop());
        let mut batch = spare.unwrap_or_default();
        (batch.input, batch.number) = (input, number);
        chunk.parse(&mut batch)?;
        Ok(batch)
    }

    fn deliver(&self, mut piece: Piece, mut batch: Batch) -> Piece {
        piece.count("records", batch.len());
        piece.count("bases", batch.total_length());
        self.formatting.finish(&mut piece);
        batch.clear();
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(batch);
        }
        piece
    }

    fn opening_notes(&self, input: &str, first: &Batch) -> Vec<Note> {
        let remarks = self.task.remarks(first).into_iter();
        let warnings = first.loci.iter().flat_map(|loci| loci.warnings());
        (remarks.map(|remark| Note::new(input, "auto", remark)))
            .chain(warnings.map(|warning| Note::warning(input, warning)))
            .collect()
    }
}

/// Turns a panic into an error, so that a fault of ours cannot pass for the end of the input.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::Internal(
            "lncfast has a bug; please report it".into(),
        ))
    })
}

fn ready<T>(result: Result<T>) -> Receiver<Result<T>> {
    let (sender, receiver) = channel();
    sender.send(result).ok();
    receiver
}

/// The decision of a tally, once it has one.
pub fn strand_note(input: &str, tally: &Tally) -> Option<Note> {
    let (decision, message) = tally.decision()?;
    Some(Note::new(input, decision, message))
}

/// What is next on the way to the tracker.
enum Surveying {
    Chunk(Receiver<Result<(Batch, Survey)>>),
    EndOfInput,
}

/// An input whose orientation is being followed.
struct Tracked {
    name: String,
    tracker: Tracker,
    /// Surveyed batches that wait for the votes that follow them.
    waiting: VecDeque<(Batch, Survey)>,
    is_noted: bool,
    /// What its head showed. It follows the note on strands, which callers look for first.
    head_note: Option<Note>,
}

/// The state of the thread that reads.
pub struct Feeder {
    shared: Arc<Shared>,
    context: Context,
    surveying: VecDeque<Surveying>,
    tracked: VecDeque<Tracked>,
}

type Emit<'a> = &'a dyn Fn(Slot) -> Result<()>;

impl Feeder {
    pub fn new(
        task: Arc<dyn Task>,
        formatting: Formatting,
        context: Context,
        stopped: Arc<AtomicBool>,
    ) -> Self {
        Self {
            shared: Arc::new(Shared {
                task,
                formatting,
                spare: Mutex::default(),
                stopped,
            }),
            context,
            surveying: VecDeque::new(),
            tracked: VecDeque::new(),
        }
    }

    /// Gives `send` a slot for each piece in order, until it returns false or something fails.
    pub fn feed(mut self, inputs: Vec<Box<dyn Input>>, send: impl Fn(Slot) -> bool) {
        let emit = |slot| send(slot).then_some(()).ok_or_else(stopped);
        let outcome = guarded(|| {
            let mut inputs = inputs.into_iter().enumerate();
            let read = inputs.try_for_each(|(number, input)| self.read(number, input, &emit));
            // A fault in an earlier chunk comes before a failure to read a later one.
            self.track(0, &emit).and(read)
        });
        if let Err(error) = outcome {
            send(Some(ready(Err(error))));
        }
    }

    fn read(&mut self, number: usize, input: Box<dyn Input>, emit: Emit) -> Result<()> {
        let name = input.name().to_owned();
        let is_one_chunk = self.context.pool.is_none();
        let mut head = Head::new(input.chunks(&self.context)?, is_one_chunk);
        let (task, head_note) = match self.shared.task.adapt(&name, &mut head) {
            Some(Adapted { task, note }) => (task, note),
            None => (self.shared.task.clone(), None),
        };
        let chunks = head.into_chunks().zip((0..).map(|chunk| (number, chunk)));
        let Some(tracker) = task.tracker() else {
            let mut unnoted = Some((name, head_note));
            for (chunk, place) in chunks {
                self.process(task.clone(), chunk?, place, unnoted.take(), emit)?;
            }
            return Ok(());
        };
        self.tracked.push_back(Tracked {
            name,
            tracker,
            waiting: VecDeque::new(),
            is_noted: false,
            head_note,
        });
        let threads = (self.context.pool.as_ref()).map_or(0, |pool| pool.current_num_threads());
        for (chunk, place) in chunks {
            let latest = self
                .tracked
                .back()
                .and_then(|input| input.tracker.tally().last());
            let (chunk, task) = (chunk?, task.clone());
            self.surveying
                .push_back(Surveying::Chunk(self.start(move |shared| {
                    let batch = shared.parse(chunk.as_ref(), place)?;
                    let survey = task.survey(&batch, latest);
                    Ok((batch, survey))
                })));
            self.track(threads + threads.div_ceil(2), emit)?;
        }
        self.surveying.push_back(Surveying::EndOfInput);
        Ok(())
    }

    /// Does `work` on a worker, or at once in a run without threads.
    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T> + Send + 'static,
    ) -> Receiver<Result<T>> {
        let (shared, (sender, receiver)) = (self.shared.clone(), channel());
        let job = move || {
            if !shared.stopped.load(Ordering::Relaxed) {
                sender.send(guarded(|| work(&shared))).ok();
            }
        };
        match &self.context.pool {
            Some(pool) => pool.spawn_fifo(job),
            None => job(),
        }
        receiver
    }

    /// Starts all the work on a chunk. An input's first comes with the input's name and what its
    /// head showed, for notes.
    fn process(
        &self,
        task: Arc<dyn Task>,
        chunk: Box<dyn Chunk>,
        place: Place,
        opening: Option<(String, Option<Note>)>,
        emit: Emit,
    ) -> Result<()> {
        let size = chunk.size();
        let piece = self.start(move |shared| {
            let batch = shared.parse(chunk.as_ref(), place)?;
            let mut piece = task.process(&batch)?;
            if let Some((name, head_note)) = opening {
                piece.notes = shared.opening_notes(&name, &batch);
                piece.notes.extend(head_note);
            }
            Ok(shared.deliver(piece, batch))
        });
        line_up(piece, size, emit)
    }

    /// Takes the finished surveys in order, and waits for them while over `most` are under way.
    fn track(&mut self, most: usize, emit: Emit) -> Result<()> {
        while let Some(next) = self.surveying.front() {
            let surveyed = match next {
                Surveying::EndOfInput => None,
                Surveying::Chunk(coming) => Some(match coming.try_recv() {
                    Err(TryRecvError::Empty) if self.surveying.len() <= most => return Ok(()),
                    Ok(surveyed) => surveyed,
                    Err(_) => coming.recv().unwrap_or_else(|_| Err(stopped())),
                }),
            };
            self.surveying.pop_front();
            let outcome = surveyed
                .transpose()
                .and_then(|found| self.pass_on(found, emit));
            outcome.inspect_err(|_| self.surveying.clear())?;
        }
        Ok(())
    }

    /// Shows the tracker a survey or the end of its input, and finishes what it then can decide.
    fn pass_on(&mut self, surveyed: Option<(Batch, Survey)>, emit: Emit) -> Result<()> {
        let mut input = self.tracked.pop_front().ok_or_else(stopped)?;
        let has_ended = surveyed.is_none();
        match surveyed {
            Some((batch, survey)) => {
                input.tracker.push(survey.votes.iter().copied());
                input.waiting.push_back((batch, survey));
            }
            None => input.tracker.finish(),
        }
        if (has_ended || !input.is_noted)
            && let Some(mut note) = strand_note(&input.name, input.tracker.tally())
        {
            (note.is_provisional, input.is_noted) = (!has_ended, true);
            emit(Some(ready(Ok(Piece::noting(vec![note])))))?;
        }
        if let Some(note) = input.head_note.take_if(|_| has_ended) {
            emit(Some(ready(Ok(Piece::noting(vec![note])))))?;
        }
        while let Some(count) = input.waiting.front().map(|(batch, _)| batch.len())
            && let Some(strands) = input.tracker.take(count)
            && let Some((batch, survey)) = input.waiting.pop_front()
        {
            let size = batch.total_length();
            let piece = self.start(move |shared| {
                let piece = (survey.finish)(&batch, &strands)?;
                Ok(shared.deliver(piece, batch))
            });
            line_up(piece, size, emit)?;
        }
        if !has_ended {
            self.tracked.push_front(input);
        } else if !input.waiting.is_empty() {
            let name = input.name;
            return Err(Error::Input(format!(
                "{name}: the file changed while it was read; run again"
            )));
        }
        Ok(())
    }
}

/// A piece from a chunk of unusual `size` takes up the room of several.
fn line_up(piece: Receiver<Result<Piece>>, size: usize, emit: Emit) -> Result<()> {
    emit(Some(piece))?;
    (1..size / CHUNK_BYTES).try_for_each(|_| emit(None))
}

/// Ends the feeding of a run that was dropped. Nobody is left to read it.
fn stopped() -> Error {
    Error::Internal("the run was stopped".into())
}
