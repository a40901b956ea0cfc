//! The one input path: open, decompress, cut into chunks of whole records, parse.

pub mod annotation;
mod as_fasta;
mod batch;
mod bgzf;
mod compression;
pub mod fastx;
mod gene_map;
mod homologs;
pub mod letters;
mod lines;
mod open;
mod other_formats;
mod proteins;
mod record_limit;
pub mod structures;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub use batch::Batch;
pub use fastx::diagnosis::quoted;
pub use gene_map::{GeneMap, gene_in_id};
pub use homologs::{Hit, Homologs};
pub use lines::{Line, Lines};
pub use open::{display_name, open_text, read_error, text_size};
pub use other_formats::other_format;
pub use proteins::read_proteins;
pub use record_limit::chunk_bytes_for_rows;

use crate::error::Result;

/// The most letters in a record: a hundred times titin's mRNA.
pub const MAX_LENGTH: usize = 10_000_000;
/// The most bytes in a title.
pub const MAX_TITLE: usize = 100_000;
/// Room for the longest record, however it is wrapped or numbered, with FASTQ's qualities.
const MAX_RECORD_BYTES: usize = 3 * MAX_LENGTH + 2 * MAX_TITLE;

/// Whole records that are yet to be parsed, which a worker does.
pub trait Chunk: Send + Sync {
    /// Adds the records to `batch`.
    fn parse(&self, batch: &mut Batch) -> Result<()>;
    /// About how many bytes the records take.
    fn size(&self) -> usize;
}

/// An input's chunks, in order. Nothing follows an error.
pub type Chunks = Box<dyn Iterator<Item = Result<Box<dyn Chunk>>> + Send>;

/// Joins lists of chunks into one sequence.
fn flatten<C: Chunk + 'static>(
    groups: impl Iterator<Item = Result<Vec<C>>> + Send + 'static,
) -> Chunks {
    Box::new(groups.flat_map(|group| match group {
        Ok(chunks) => chunks.into_iter().map(|c| Ok(Box::new(c) as _)).collect(),
        Err(error) => vec![Err(error)],
    }))
}

/// The settings, threads and progress counter that a run shares with its inputs.
#[derive(Clone)]
pub struct Context {
    /// About how many bytes a chunk should hold.
    pub chunk_bytes: usize,
    /// The run's own threads, where it has any.
    pub pool: Option<Arc<rayon::ThreadPool>>,
    /// Bytes taken from files so far, before decompression.
    pub bytes_read: Arc<AtomicU64>,
}

impl Context {
    /// For reading a little, on the caller's own thread.
    pub fn without_threads(chunk_bytes: usize) -> Self {
        Self {
            chunk_bytes,
            pool: None,
            bytes_read: Arc::default(),
        }
    }
}

/// Anything that holds records.
pub trait Input: Send {
    /// What messages call it.
    fn name(&self) -> &str;
    /// Starts reading.
    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks>;
    /// Whether it is known to fit in one chunk, so that threads would only cost time.
    fn fits_in(&self, _chunk_bytes: usize) -> bool {
        false
    }
}

/// What is wrong, at a byte of a chunk; the chunk knows which file and line that is.
#[derive(Debug, PartialEq)]
pub struct Fault {
    /// The offset in the chunk.
    pub at: usize,
    /// The fault and its remedy.
    pub message: String,
}

/// Lines that end within `text`, by LF, CRLF or CR.
fn count_lines(text: &[u8]) -> usize {
    let count = |byte| memchr::memchr_iter(byte, text).count();
    let is_crlf = |&(&a, &b): &(&u8, &u8)| (a == b'\r') & (b == b'\n');
    match count(b'\r') {
        0 => count(b'\n'),
        returns => count(b'\n') + returns - text.iter().zip(&text[1..]).filter(is_crlf).count(),
    }
}

/// The offset of the line end at or after `from`, or the end of `text`.
fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |offset| from + offset)
}
