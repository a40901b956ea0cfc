//! The tracker of orientation, for a cluster's client, which gets the votes from its workers.

use pyo3::prelude::*;

use super::run::{NoteFields, fields};
use crate::orientation::{self, Vote};
use crate::pipeline::strand_note;

#[pyclass(module = "lncfast._core")]
pub struct Tracker(orientation::Tracker);

#[pymethods]
impl Tracker {
    #[new]
    fn new() -> Self {
        Self(orientation::Tracker::default())
    }

    /// Takes a stream of votes, and returns their number.
    fn push(&mut self, votes: &[u8]) -> usize {
        let (votes, _) = votes.as_chunks();
        self.0.push(votes.iter().copied().map(Vote::from_bytes));
        votes.len()
    }

    /// Ends the input, and returns its notes.
    fn finish(&mut self, input: &str) -> Vec<NoteFields> {
        self.0.finish();
        strand_note(input, self.0.tally())
            .iter()
            .map(fields)
            .collect()
    }

    /// How to read the next `count` records, as runs; none until all of them are judged.
    fn take(&mut self, count: usize) -> Option<Vec<(&'static str, usize)>> {
        let strands = self.0.take(count)?;
        let runs = strands.chunk_by(PartialEq::eq);
        Some(runs.map(|run| (run[0].name(), run.len())).collect())
    }
}
