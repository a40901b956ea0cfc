//! Bounds the records in a chunk, for work that makes a wide row of even the shortest record.
//!
//! A 20-nt read takes 30 bytes as FASTA and 14,000 as a row of 5-mers, so a chunk's bytes alone do
//! not bound its result. Such work asks for small chunks, and small chunks are also cut by count.

use std::ops::Range;

/// A small chunk's limit of records is its size over this: 1,024 for a chunk of 256 kB.
const BYTES_A_RECORD: usize = 256;
/// The limit is never lower, since tiny chunks cost more to hand out than to work on.
const LOWEST_LIMIT: usize = 256;
/// Larger chunks have no limit: counting their records would slow the one thread that reads.
const LARGEST_COUNTED_CHUNK: usize = 1 << 20;
/// The most cells in a chunk's table. As numbers and as text, they take about 7 MB.
const CELLS_A_CHUNK: usize = 1 << 19;

/// The size of chunk for work that makes a row of `width` numbers for each record.
pub fn chunk_bytes_for_rows(width: usize) -> usize {
    (CELLS_A_CHUNK / width.max(1) * BYTES_A_RECORD).min(LARGEST_COUNTED_CHUNK)
}

/// The most records in a chunk of that size, if they are counted.
pub(super) fn most_records(chunk_bytes: usize) -> Option<usize> {
    let most = (chunk_bytes / BYTES_A_RECORD).max(LOWEST_LIMIT);
    (chunk_bytes <= LARGEST_COUNTED_CHUNK).then_some(most)
}

/// Cuts `length` bytes into runs of `most` records, given the offsets at which records meet.
pub(super) fn split(
    length: usize,
    borders: impl Iterator<Item = usize>,
    most: usize,
) -> Vec<Range<usize>> {
    let cuts = borders.skip(most - 1).step_by(most);
    let ends = cuts.filter(|&cut| cut < length).chain([length]);
    let run = |start: &mut usize, end| Some(std::mem::replace(start, end)..end);
    ends.scan(0, run).collect()
}
