//! Inflates BGZF on the run's own threads. Each block is a gzip member that states its size.

use std::collections::VecDeque;
use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use flate2::bufread;

use super::compression::{Compression, Raw, Streams, skip_padding};

/// The bytes of a block's header, whose last two give the block's size.
pub const HEADER_BYTES: usize = 18;
const MAX_INFLATED_BLOCK: usize = 1 << 16;
const BLOCKS_PER_JOB: usize = 16;
const JOBS_PER_THREAD: usize = 3;

/// The size of the block that `header` starts, if it starts one.
pub fn block_size(header: &[u8]) -> Option<usize> {
    // A gzip header with an extra field; after its time and flags, that field is BGZF's `BC`.
    let (start, [low, high]) = header.split_last_chunk()?;
    let is_block = header.len() == HEADER_BYTES
        && start.starts_with(b"\x1f\x8b\x08\x04")
        && start.ends_with(b"\x06\0BC\x02\0");
    let size = usize::from(u16::from_le_bytes([*low, *high])) + 1;
    (is_block && size > HEADER_BYTES).then_some(size)
}

pub struct Reader {
    /// `None` once the last block has been handed out.
    raw: Option<Raw>,
    pool: Arc<rayon::ThreadPool>,
    jobs: VecDeque<Receiver<io::Result<Vec<u8>>>>,
    inflated: Cursor<Vec<u8>>,
    /// What follows the blocks: ordinary gzip members, where files were joined.
    rest: Box<dyn Read + Send>,
    after_empty_block: bool,
}

impl Reader {
    pub fn new(raw: Raw, pool: Arc<rayon::ThreadPool>) -> Self {
        Self {
            raw: Some(raw),
            pool,
            jobs: VecDeque::new(),
            inflated: Cursor::default(),
            rest: Box::new(io::empty()),
            after_empty_block: false,
        }
    }

    fn read_blocks(&mut self) -> io::Result<Vec<u8>> {
        let mut blocks = Vec::new();
        for _ in 0..BLOCKS_PER_JOB {
            let Some(mut raw) = self.raw.take() else {
                break;
            };
            if self.after_empty_block {
                skip_padding(&mut raw)?;
            }
            let mut header = Vec::with_capacity(HEADER_BYTES);
            raw.by_ref()
                .take(HEADER_BYTES as u64)
                .read_to_end(&mut header)?;
            if let Some(size) = block_size(&header) {
                let start = blocks.len();
                blocks.extend_from_slice(&header);
                blocks.resize(start + size, 0);
                raw.read_exact(&mut blocks[start + HEADER_BYTES..])?;
                self.after_empty_block = blocks.ends_with(&[0; 4]);
                self.raw = Some(raw);
            } else if !header.is_empty() {
                let rest = Box::new(Cursor::new(header).chain(raw));
                self.rest = Box::new(Streams::new(Compression::Gzip, rest)?);
            } else if !self.after_empty_block {
                // BGZF ends with an empty block, so the file was cut short between two blocks.
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(blocks)
    }

    fn start_jobs(&mut self) {
        let wanted = JOBS_PER_THREAD * self.pool.current_num_threads();
        while self.raw.is_some() && self.jobs.len() < wanted {
            let blocks = self.read_blocks();
            let (sender, receiver) = channel();
            self.jobs.push_back(receiver);
            self.pool.spawn_fifo(move || {
                sender.send(blocks.and_then(|blocks| inflate(&blocks))).ok();
            });
        }
    }
}

fn inflate(blocks: &[u8]) -> io::Result<Vec<u8>> {
    let limit = BLOCKS_PER_JOB * MAX_INFLATED_BLOCK;
    let mut text = Vec::with_capacity(limit + 1);
    if !blocks.is_empty() {
        let decoder = bufread::MultiGzDecoder::new(blocks);
        decoder.take(limit as u64 + 1).read_to_end(&mut text)?;
    }
    if text.len() > limit {
        return Err(io::Error::other("a BGZF block is too large"));
    }
    Ok(text)
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.inflated.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            self.start_jobs();
            let Some(job) = self.jobs.pop_front() else {
                return self.rest.read(buffer);
            };
            self.inflated = Cursor::new(job.recv().map_err(io::Error::other)??);
        }
    }
}
