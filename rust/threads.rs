//! The only place that starts threads.

use std::sync::Arc;

use crate::error::{Error, Result};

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

/// Starts the thread that reads a run's inputs.
pub fn spawn_reader(read: impl FnOnce() + Send + 'static) -> Result<()> {
    let builder = std::thread::Builder::new().name("lncfast-reader".into());
    builder.spawn(read).map(drop).map_err(no_threads)
}

fn no_threads(error: impl std::fmt::Display) -> Error {
    Error::Internal(format!("cannot start threads ({error}); ask for fewer"))
}
