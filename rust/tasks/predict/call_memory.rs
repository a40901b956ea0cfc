//! The calls of a first pass over an input, kept so that the second need not make them again.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Call;
use crate::input::Batch;
use crate::orientation::Vote;

/// About 250 MB. The records beyond these are called twice.
const MOST_CALLS: usize = 1_500_000;

/// The sizes tell a file that changed between the passes.
type BatchKey = [usize; 4];

fn key(batch: &Batch) -> BatchKey {
    [batch.input, batch.number, batch.len(), batch.total_length()]
}

#[derive(Default)]
struct Kept {
    batches: HashMap<BatchKey, (Vec<Vote>, Vec<Call>)>,
    calls: usize,
}

/// Both passes must cut the input into the same chunks.
#[derive(Default)]
pub struct CallMemory(Mutex<Kept>);

impl CallMemory {
    pub(super) fn keep(&self, batch: &Batch, votes: Vec<Vote>, calls: Vec<Call>) {
        if let Ok(mut kept) = self.0.lock()
            && kept.calls < MOST_CALLS
        {
            kept.calls += calls.len();
            kept.batches.insert(key(batch), (votes, calls));
        }
    }

    pub(super) fn take(&self, batch: &Batch) -> Option<(Vec<Vote>, Vec<Call>)> {
        self.0.lock().ok()?.batches.remove(&key(batch))
    }
}
