//! The ORFs of a strand's three frames, from bit masks of its starts and stops.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, EVERY_THIRD, codon_of, load};
use crate::simd::{larger, write_places};

/// The code of ATG.
pub const START: u8 = codon_of(b"ATG");
/// A mask word seldom has more starts and stops than this, so that many are written at a time
/// without a branch.
const USUAL_EVENTS: usize = 4;

/// Whole codons of one frame, 0-based and half-open, with the stop where there is one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Orf {
    /// The first base.
    pub start: u32,
    /// Past the last base.
    pub end: u32,
    /// Whether it begins with a start codon, and does not just run off the 5' end.
    pub has_start: bool,
    /// Whether it ends with a stop codon, and does not just run off the 3' end.
    pub has_stop: bool,
}

impl Orf {
    /// In nucleotides, stop included.
    pub fn length(&self) -> u32 {
        self.end - self.start
    }

    /// The bases of its codons without the stop.
    pub fn sense(&self) -> std::ops::Range<usize> {
        self.start as usize..(self.end - 3 * u32::from(self.has_stop)) as usize
    }
}

/// A strand's ORFs, in reusable buffers.
#[derive(Debug, Default)]
pub struct Frames {
    starts: Vec<u64>,
    stops: Vec<u64>,
    /// The places of the first start of each ORF, and of its stop.
    events: Vec<u32>,
    /// Only the first `count` are this strand's.
    from_start: Vec<Orf>,
    count: usize,
    longest_complete: u32,
    longest_from_start: Orf,
    leading: [Orf; 3],
}

/// The bits of the mask word `word` whose positions are `frame` modulo 3.
#[inline(always)]
pub(crate) const fn frame_mask(frame: usize, word: usize) -> u64 {
    EVERY_THIRD << ((frame + 2 * word) % 3)
}

impl Frames {
    /// Lists the ORFs of `bases`, whose codons are standardised.
    pub fn find(&mut self, level: Level, bases: &Bases) {
        dispatch!(level, simd => find(simd, self, bases));
    }

    /// From the first start after each stop to the next stop or the 3' end.
    pub fn from_start(&self) -> &[Orf] {
        &self.from_start[..self.count]
    }

    /// For each frame, from the 5' end to the first stop or the 3' end.
    pub fn leading(&self) -> &[Orf; 3] {
        &self.leading
    }

    /// The length of the longest ORF with both a start and a stop, or 0.
    pub fn longest_complete(&self) -> u32 {
        self.longest_complete
    }

    /// The longest ORF with a start, the first of equals; an empty one if there is none.
    pub fn longest_from_start(&self) -> Orf {
        self.longest_from_start
    }

    /// The longest ORF of any kind.
    #[inline(always)]
    pub fn longest(&self) -> Orf {
        let longer = |a: Orf, b: &Orf| select_unpredictable(b.length() > a.length(), *b, a);
        self.leading.iter().fold(self.longest_from_start, longer)
    }

    /// The first start codon in the frame of `from`, at or after it and before `end`.
    #[inline(always)]
    pub fn next_start(&self, from: u32, end: u32) -> Option<u32> {
        first_in_frame(&self.starts, from as usize, end as usize).map(|at| at as u32)
    }

    /// From one stop to the next, in a strand of `length` bases: the codons that hold the one at
    /// `at`, or that it stops.
    pub fn open_run(&self, at: usize, length: usize) -> Orf {
        let previous = last_in_frame(&self.stops, at);
        let next = first_in_frame(&self.stops, at, length);
        Orf {
            start: previous.map_or(at % 3, |stop| stop + 3) as u32,
            end: next.map_or(length - (length - at) % 3, |stop| stop + 3) as u32,
            has_start: false,
            has_stop: next.is_some(),
        }
    }

    /// Lets [`Self::open_run`] pass the stop at `at`.
    pub fn forget_stop(&mut self, at: usize) {
        self.stops[at / BLOCK] &= !(1 << (at % BLOCK));
    }

    /// The number of start codons before `at`, in any frame.
    #[inline(always)]
    pub fn starts_before(&self, at: u32) -> u32 {
        let (word, bit) = (at as usize / BLOCK, at as usize % BLOCK);
        let part = self
            .starts
            .get(word)
            .map_or(0, |bits| (bits & ((1 << bit) - 1)).count_ones());
        self.starts[..word]
            .iter()
            .map(|bits| bits.count_ones())
            .sum::<u32>()
            + part
    }
}

/// The first set bit in the frame of `from`, at or after it and before `end`.
#[inline(always)]
fn first_in_frame(words: &[u64], from: usize, end: usize) -> Option<usize> {
    let mut frame = frame_mask(from, from / BLOCK);
    let mut allowed = frame & u64::MAX << (from % BLOCK);
    for (word, bits) in (from / BLOCK..).zip(words.get(from / BLOCK..end.div_ceil(BLOCK))?) {
        if bits & allowed != 0 {
            let at = word * BLOCK + (bits & allowed).trailing_zeros() as usize;
            return (at < end).then_some(at);
        }
        frame = frame >> 1 | frame << 2;
        allowed = frame;
    }
    None
}

/// The last set bit before `end`, in its frame.
#[inline(always)]
fn last_in_frame(words: &[u64], end: usize) -> Option<usize> {
    let mut frame = frame_mask(end, end / BLOCK);
    let mut allowed = frame & ((1 << (end % BLOCK)) - 1);
    for (word, bits) in words[..=end / BLOCK].iter().enumerate().rev() {
        if let Some(bit) = (bits & allowed).checked_ilog2() {
            return Some(word * BLOCK + bit as usize);
        }
        frame = frame << 1 | frame >> 2;
        allowed = frame;
    }
    None
}

#[inline(always)]
fn stop_mask<S: Simd>(codons: u8x64<S>) -> u64 {
    // TAA and TAG differ in one bit.
    let (tag, tga) = const { (codon_of(b"TAG"), codon_of(b"TGA")) };
    ((codons | 2).simd_eq(tag) | codons.simd_eq(tga)).to_bitmask()
}

/// Whether some frame of `bases` has no stop in `blocks` whole blocks of 64 bases in a row.
pub fn has_open_blocks(level: Level, bases: &Bases, blocks: u32) -> bool {
    dispatch!(level, simd => {
        // For each frame, a bit for each of the last blocks that has a stop.
        let (mut stopped, mut found, run) = ([u64::MAX; 3], false, (1 << blocks) - 1);
        for word in 0..bases.len() / BLOCK {
            let stops = stop_mask(load(simd, bases.codons(), word * BLOCK));
            let next = |phase: usize, past: u64| past << 1 | (stops & EVERY_THIRD << phase).min(1);
            // A frame's first bit comes one place earlier in each word.
            stopped = [next(0, stopped[1]), next(1, stopped[2]), next(2, stopped[0])];
            found |= (stopped[0] & run).min(stopped[1] & run).min(stopped[2] & run) == 0;
        }
        found
    })
}

/// Notes where each ORF of any frame starts and where its stop is, in order of position.
#[inline(always)]
fn find_events<S: Simd>(simd: S, frames: &mut Frames, bases: &Bases) -> usize {
    let words = bases.blocks();
    if frames.starts.len() <= words {
        frames.starts.resize(words + 1, 0);
        frames.stops.resize(words + 1, 0);
        frames.events.resize((words + 1) * BLOCK, 0);
    }
    let (blocks, events) = (bases.codons().as_chunks().0, frames.events.as_mut_slice());
    let masks = frames.starts.iter_mut().zip(&mut frames.stops);
    let (mut count, mut is_open) = (0, [false; 3]);
    for (word, (codons, masks)) in blocks[..words].iter().zip(masks).enumerate() {
        let codons = u8x64::load_array_ref(simd, codons);
        let (starts, stops) = (codons.simd_eq(START).to_bitmask(), stop_mask(codons));
        (*masks.0, *masks.1) = (starts, stops);
        let mut changed = 0;
        for (phase, is_open) in is_open.iter_mut().enumerate() {
            // A start borrows from the next stop. That sets the first start of each ORF, and
            // clears its later starts and the stop that closes it.
            let frame = EVERY_THIRD << phase;
            let (difference, borrows) =
                (stops & frame).overflowing_sub((starts & frame) + u64::from(*is_open));
            (changed, *is_open) = (changed | difference & frame, borrows);
        }
        // A frame's first bit comes one place earlier in each word.
        is_open = [is_open[1], is_open[2], is_open[0]];
        let marks = (starts & changed) | (stops & !changed);
        count += write_places::<USUAL_EVENTS>(marks, word * BLOCK, &mut events[count..]);
    }
    count
}

#[simd]
fn find<S: Simd>(simd: S, frames: &mut Frames, bases: &Bases) {
    let (events, length) = (find_events(simd, frames, bases), bases.len());
    if frames.from_start.len() < events / 2 + 4 {
        frames.from_start.resize(events / 2 + 4, Orf::default());
    }
    // Within a frame, starts and stops take turns. Each event writes an ORF; only a stop keeps it.
    let (mut count, mut previous, mut open) = (0, [0; 3], 0u32);
    let orfs = frames.from_start.as_mut_slice();
    for &at in &frames.events[..events] {
        let frame = at % 3;
        let start = std::mem::replace(&mut previous[frame as usize], at);
        orfs[count] = Orf {
            start,
            end: at + 3,
            has_start: true,
            has_stop: true,
        };
        count += (open >> frame & 1) as usize;
        open ^= 1 << frame;
    }
    // The longest, and of equals the first, is the largest key.
    let key = |orf: &Orf| i64::from(orf.length()) << 32 | i64::from(!orf.start);
    let complete = frames.from_start[..count].iter().map(key).fold(0, larger);
    let mut longest = complete;
    for (frame, start) in previous.into_iter().enumerate() {
        let first = frame.min(length);
        let end = (length - (length - first) % 3) as u32;
        let is_open = open >> frame & 1 == 1;
        frames.from_start[count] = Orf {
            start,
            end: end.max(start),
            has_start: true,
            has_stop: false,
        };
        longest = larger(longest, key(&frames.from_start[count]) * i64::from(is_open));
        count += usize::from(is_open);
        let stop = first_in_frame(&frames.stops, first, length);
        frames.leading[frame] = Orf {
            start: first as u32,
            end: stop.map_or(end, |at| at as u32 + 3),
            has_start: false,
            has_stop: stop.is_some(),
        };
    }
    (frames.count, frames.longest_complete) = (count, (complete >> 32) as u32);
    let start = if longest > 0 { !(longest as u32) } else { 0 };
    frames.longest_from_start = Orf {
        start,
        end: start + (longest >> 32) as u32,
        has_start: longest > 0,
        has_stop: longest > 0 && longest == complete,
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plain, random_sequences};

    const STOPS: [u8; 3] = [codon_of(b"TAA"), codon_of(b"TAG"), codon_of(b"TGA")];

    fn naive(text: &[u8], frame: usize, has_start: bool) -> Vec<Orf> {
        let first = frame.min(text.len());
        let (mut orfs, mut end) = (Vec::new(), first as u32);
        let mut open = (!has_start).then_some(end);
        for codon in text[first..].as_chunks::<3>().0 {
            open = open.or((has_start && codon == b"ATG").then_some(end));
            end += 3;
            if matches!(codon, b"TAA" | b"TAG" | b"TGA") {
                orfs.extend(open.take().map(|start| (start, end, true)));
            }
        }
        orfs.extend(open.map(|start| (start, end, false)));
        let orf = |(start, end, has_stop)| Orf {
            start,
            end,
            has_start,
            has_stop,
        };
        orfs.into_iter().map(orf).collect()
    }

    #[test]
    fn orfs_equal_a_walk_codon_by_codon() {
        let (mut bases, mut frames) = (Bases::default(), Frames::default());
        let dense = b"ATGTAA".repeat(500);
        for (_, level) in crate::simd::available() {
            for letters in random_sequences().iter().chain([&dense]) {
                let text = plain(letters);
                bases.load(level, letters, false, 0);
                frames.find(level, &bases);
                let all = |has_start| [0, 1, 2].map(|f| naive(&text, f, has_start)).concat();
                let (mut found, mut expected) = (frames.from_start().to_vec(), all(true));
                found.sort();
                expected.sort();
                assert_eq!(found, expected);
                let longest = expected.iter().rev().max_by_key(|orf| orf.length());
                assert_eq!(
                    frames.longest_from_start(),
                    longest.copied().unwrap_or_default()
                );
                let complete = expected.iter().filter(|orf| orf.has_stop).map(Orf::length);
                assert_eq!(frames.longest_complete(), complete.max().unwrap_or(0));
                let is_open = |frame: usize, first: usize| {
                    let mut places =
                        (first * BLOCK..(first + 2) * BLOCK).filter(|at| at % 3 == frame);
                    places.all(|at| !STOPS.contains(&bases.codons()[at]))
                };
                let mut firsts = 0..(text.len() / BLOCK).saturating_sub(1);
                let any_open = firsts.any(|first| (0..3).any(|frame| is_open(frame, first)));
                assert_eq!(has_open_blocks(level, &bases, 2), any_open);
                assert_eq!(frames.leading().as_slice(), all(false));
                if let Some(orf) = frames.from_start().first() {
                    let before = text[..orf.start as usize + 2].windows(3);
                    let starts = before.filter(|codon| codon == b"ATG").count();
                    assert_eq!(frames.starts_before(orf.start) as usize, starts);
                    let mut later = (orf.start + 3..orf.end).step_by(3);
                    let next = later.find(|&at| text[at as usize..].starts_with(b"ATG"));
                    assert_eq!(frames.next_start(orf.start + 3, orf.end), next);
                    let is_stop = |&at: &u32| STOPS.contains(&bases.codons()[at as usize]);
                    let before = (orf.start % 3..orf.start).step_by(3).rfind(is_stop);
                    let run = frames.open_run(orf.start as usize, text.len());
                    assert_eq!(run.start, before.map_or(orf.start % 3, |at| at + 3));
                    assert_eq!((run.end, run.has_stop), (orf.end, orf.has_stop));
                }
            }
        }
    }
}
