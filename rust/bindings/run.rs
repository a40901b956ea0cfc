//! A run as a Python iterator of pieces.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::inputs::Input;
use super::tasks::Task;
use crate::error::Error;
use crate::output::{self, Delivery};
use crate::pipeline::{self, Poll, Sharing};

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Run>()?;
    module.add_class::<Piece>()
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct Piece(pub output::Piece);

#[pymethods]
impl Piece {
    #[getter]
    fn rows(&self) -> usize {
        self.0.table.rows
    }

    #[getter]
    fn counts(&self) -> Vec<(&'static str, usize)> {
        self.0.counts.clone()
    }

    #[getter]
    fn note(&self) -> Option<(&str, &str, &str)> {
        let note = self.0.note.as_ref()?;
        Some((&note.input, note.decision, &note.message))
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
struct Run(Mutex<pipeline::Run>);

impl Run {
    fn locked<T: Send>(&self, py: Python<'_>, work: fn(&mut pipeline::Run) -> T) -> PyResult<T> {
        let outcome = py.detach(|| self.0.lock().ok().map(|mut run| work(&mut run)));
        Ok(outcome.ok_or_else(|| Error::Internal("the run has failed".into()))?)
    }
}

#[pymethods]
impl Run {
    #[new]
    #[pyo3(signature = (inputs, task, threads, chunk_bytes, as_text, as_columns, gzipped))]
    fn new(
        inputs: Vec<Bound<'_, Input>>,
        task: &Bound<'_, Task>,
        threads: Option<usize>,
        chunk_bytes: Option<usize>,
        as_text: bool,
        as_columns: bool,
        gzipped: Vec<String>,
    ) -> PyResult<Self> {
        let inputs = inputs.iter().map(|input| input.get().take());
        let (inputs, work) = (inputs.collect::<PyResult<_>>()?, task.get().0.clone());
        let delivery = Delivery {
            as_text,
            as_columns,
            gzipped,
        };
        let sharing = Sharing {
            threads,
            chunk_bytes,
        };
        let run = task
            .py()
            .detach(|| pipeline::Run::start(inputs, work, delivery, sharing))?;
        Ok(Self(Mutex::new(run)))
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
            match self.locked(py, |run| run.poll(PATIENCE))?? {
                Poll::Ready(piece) => return Ok(Some(Piece(piece))),
                Poll::Done => return Ok(None),
                Poll::Waiting => {}
            }
        }
    }
}
