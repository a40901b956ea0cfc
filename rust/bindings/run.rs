//! A run as a Python iterator of pieces.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator};

use super::inputs::Input;
use super::supply::Supply;
use super::tasks::Task;
use crate::error::Error;
use crate::output::{self, Formatting};
use crate::pipeline::{self, Parallelism, Poll};

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// How long the workers may lack records that this thread has yet to fetch.
const WHILE_SUPPLYING: Duration = Duration::from_millis(1);

pub type NoteFields = (String, &'static str, String);

pub fn fields(note: &output::Note) -> NoteFields {
    (note.input.clone(), note.decision, note.message.clone())
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct Piece(pub output::Piece);

/// The items that a training task attached to `pieces`, in order.
pub fn attachments<'a, T: 'static>(pieces: impl Iterator<Item = &'a Piece>) -> Vec<&'a T> {
    let attached = pieces.filter_map(|piece| piece.0.attachment.as_ref()?.downcast_ref::<Vec<T>>());
    attached.flatten().collect()
}

#[pymethods]
impl Piece {
    #[getter]
    fn rows(&self) -> usize {
        self.0.table.rows
    }

    #[getter]
    fn header(&self) -> Vec<String> {
        self.0.table.header()
    }

    /// How many of the header's names each column has: more than one for a matrix.
    #[getter]
    fn widths(&self) -> Vec<usize> {
        self.0
            .table
            .columns
            .iter()
            .map(|(_, column)| column.width())
            .collect()
    }

    #[getter]
    fn counts(&self) -> Vec<(&'static str, usize)> {
        self.0.counts.clone()
    }

    /// Whether it has nothing but notes.
    #[getter]
    fn is_empty(&self) -> bool {
        self.0.counts.is_empty()
    }

    #[getter]
    fn notes(&self) -> Vec<(NoteFields, bool)> {
        let notes = self.0.notes.iter();
        notes
            .map(|note| (fields(note), note.is_provisional))
            .collect()
    }

    #[getter]
    fn streams<'py>(&self, py: Python<'py>) -> Vec<(&'static str, Bound<'py, PyBytes>)> {
        let streams = self.0.streams.iter();
        streams
            .map(|(name, bytes)| (*name, PyBytes::new(py, bytes)))
            .collect()
    }
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct Run {
    run: Mutex<pipeline::Run>,
    supply: Option<Mutex<Supply>>,
}

impl Run {
    fn locked<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut pipeline::Run) -> T + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| self.run.lock().ok().map(|mut run| work(&mut run)));
        Ok(outcome.ok_or_else(|| Error::Internal("the run has failed".into()))?)
    }
}

#[pymethods]
impl Run {
    #[new]
    #[pyo3(signature = (inputs, task, threads, chunk_bytes, as_text, as_columns, gzipped, more = None))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        inputs: Vec<Bound<'_, Input>>,
        task: &Bound<'_, Task>,
        threads: Option<usize>,
        chunk_bytes: Option<usize>,
        as_text: bool,
        as_columns: bool,
        gzipped: Vec<String>,
        more: Option<Py<PyIterator>>,
    ) -> PyResult<Self> {
        let inputs = inputs.iter().map(|input| input.get().take());
        let (mut inputs, work): (Vec<_>, _) =
            (inputs.collect::<PyResult<_>>()?, task.get().0.clone());
        let supply = more.and_then(|more| Supply::continuing(&mut inputs, more));
        let formatting = Formatting {
            as_text,
            as_columns,
            gzipped,
        };
        let parallelism = Parallelism {
            threads,
            chunk_bytes,
        };
        let run = task
            .py()
            .detach(|| pipeline::Run::start(inputs, work, formatting, parallelism))?;
        Ok(Self {
            run: Mutex::new(run),
            supply: supply.map(Mutex::new),
        })
    }

    #[getter]
    fn bytes_read(&self, py: Python<'_>) -> PyResult<u64> {
        self.locked(py, |run| run.bytes_read())
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Piece>> {
        loop {
            py.check_signals()?;
            let mut patience = PATIENCE;
            if let Some(Ok(mut supply)) = self.supply.as_ref().map(Mutex::try_lock)
                && supply.top_up(py)?
            {
                patience = WHILE_SUPPLYING;
            }
            match self.locked(py, |run| run.poll(patience))?? {
                Poll::Ready(piece) => return Ok(Some(Piece(piece))),
                Poll::Done => return Ok(None),
                Poll::Waiting => {}
            }
        }
    }
}
