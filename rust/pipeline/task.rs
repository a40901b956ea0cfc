//! The work that a run does on every record.

use std::sync::Arc;

use super::{CHUNK_BYTES, Head};
use crate::error::Result;
use crate::input::Batch;
use crate::orientation::{StrandChoice, Tracker, Vote};
use crate::output::{Note, Piece};

/// The work to do on every record.
pub trait Task: Send + Sync {
    /// Works on one chunk's records. The result must not depend on where chunks end.
    fn process(&self, batch: &Batch) -> Result<Piece>;

    /// Slow work wants smaller chunks, to share it evenly and to stop promptly.
    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }

    /// The task that takes over one `input`, if its first records may change how all are read.
    fn adapt(&self, _input: &str, _head: &mut Head) -> Option<Adapted> {
        None
    }

    /// A tracker for each input, if the work needs its orientation. Chunks then go to
    /// [`Self::survey`] in place of [`Self::process`].
    fn tracker(&self) -> Option<Tracker> {
        None
    }

    /// The work that can be done before the orientation is known. The `latest` decision may say
    /// what is worth doing now, but must not change the result.
    fn survey(self: Arc<Self>, batch: &Batch, _latest: Option<StrandChoice>) -> Survey {
        let piece = self.process(batch);
        Survey {
            votes: vec![Vote::default(); batch.len()],
            finish: Box::new(|_, _| piece),
        }
    }

    /// Sentences on an input, given its first records.
    fn remarks(&self, _first: &Batch) -> Vec<String> {
        Vec::new()
    }
}

/// A task that has seen the head of an input.
pub struct Adapted {
    /// It adapts no further.
    pub task: Arc<dyn Task>,
    /// What it found, if that was anything unusual.
    pub note: Option<Note>,
}

type Finish = dyn FnOnce(&Batch, &[StrandChoice]) -> Result<Piece> + Send;

/// The first half of the work on a batch.
pub struct Survey {
    /// One for each record.
    pub votes: Vec<Vote>,
    /// The second half, given the same batch and how to read each record.
    pub finish: Box<Finish>,
}
