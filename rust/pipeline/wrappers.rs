//! Tasks that are made of another task.

use std::sync::Arc;

use super::{Adapted, Head, Survey, Task};
use crate::error::Result;
use crate::input::Batch;
use crate::orientation::{StrandChoice, Tracker, Vote};
use crate::output::{Column, Piece};

/// A task whose table ends in a column that names each row's input.
pub struct WithInputColumn {
    /// The task.
    pub task: Arc<dyn Task>,
    /// One for each input of the run.
    pub names: Arc<[String]>,
}

impl WithInputColumn {
    fn named(&self, batch: &Batch, mut piece: Piece) -> Piece {
        let name = self.names[batch.input..].iter().take(1).cloned().collect();
        let inputs = Column::Category(vec![0; piece.table.rows], name);
        piece.table = piece.table.with("input", inputs);
        piece
    }
}

impl Task for WithInputColumn {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        Ok(self.named(batch, self.task.process(batch)?))
    }

    fn chunk_bytes(&self) -> usize {
        self.task.chunk_bytes()
    }

    fn adapt(&self, input: &str, head: &mut Head) -> Option<Adapted> {
        let (Adapted { task, note }, names) = (self.task.adapt(input, head)?, self.names.clone());
        let task = Arc::new(Self { task, names });
        Some(Adapted { task, note })
    }

    fn tracker(&self) -> Option<Tracker> {
        self.task.tracker()
    }

    fn survey(self: Arc<Self>, batch: &Batch, latest: Option<StrandChoice>) -> Survey {
        let Survey { votes, finish } = self.task.clone().survey(batch, latest);
        Survey {
            votes,
            finish: Box::new(move |batch, strands| Ok(self.named(batch, finish(batch, strands)?))),
        }
    }
}

/// A task's votes alone, as the stream `votes`. A cluster gathers them from all parts of a file.
pub struct Voting(pub Arc<dyn Task>);

impl Task for Voting {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (votes, mut piece) = (self.0.clone().survey(batch, None).votes, Piece::default());
        piece.streams.push((
            "votes",
            votes.into_iter().flat_map(Vote::to_bytes).collect(),
        ));
        Ok(piece)
    }
}

/// A task on one part of a file, whose strands were decided from the votes of all parts.
pub struct WithKnownStrands {
    /// The task.
    pub task: Arc<dyn Task>,
    /// How to read the part's records, and for how many in a row.
    pub runs: Vec<(StrandChoice, usize)>,
}

impl Task for WithKnownStrands {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        self.task.process(batch)
    }

    fn chunk_bytes(&self) -> usize {
        self.task.chunk_bytes()
    }

    fn tracker(&self) -> Option<Tracker> {
        let runs = self.runs.iter();
        Some(Tracker::told(runs.flat_map(|&(strands, count)| {
            std::iter::repeat_n(strands, count)
        })))
    }

    fn survey(self: Arc<Self>, batch: &Batch, _: Option<StrandChoice>) -> Survey {
        let first = self.runs.first().map(|run| run.0);
        self.task.clone().survey(batch, first)
    }
}
