//! The ORFs of a strand's three frames, from bit masks of its starts and stops.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, mask64x8, prelude::*, u8x64, u64x8};
use fearless_simd_macros::simd;

use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, EVERY_THIRD, codon_of, load};
use crate::simd::{larger, write_places};

/// The code of ATG.
pub const START: u8 = codon_of(b"ATG");
const STOPS: [u8; 3] = [codon_of(b"TAA"), codon_of(b"TAG"), codon_of(b"TGA")];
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
    /// The first start of each ORF, and its stop.
    marks: Vec<u64>,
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
const fn frame_mask(frame: usize, word: usize) -> u64 {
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
        let mut allowed = (1 << (at % BLOCK)) - 1;
        let previous = (0..=at / BLOCK).rev().find_map(|word| {
            let stops =
                self.stops[word] & frame_mask(at, word) & std::mem::replace(&mut allowed, u64::MAX);
            Some(word * BLOCK + stops.checked_ilog2()? as usize)
        });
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

#[inline(always)]
fn first_in_frame(words: &[u64], from: usize, end: usize) -> Option<usize> {
    let mut allowed = u64::MAX << (from % BLOCK);
    for (word, bits) in words[..end.div_ceil(BLOCK)]
        .iter()
        .enumerate()
        .skip(from / BLOCK)
    {
        let found = bits & frame_mask(from, word) & allowed;
        if found != 0 {
            return Some(word * BLOCK + found.trailing_zeros() as usize).filter(|&at| at < end);
        }
        allowed = u64::MAX;
    }
    None
}

#[inline(always)]
fn stop_mask<S: Simd>(codons: u8x64<S>) -> u64 {
    let [first, second, third] = STOPS;
    (codons.simd_eq(first) | codons.simd_eq(second) | codons.simd_eq(third)).to_bitmask()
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

/// Words in a vector.
const LANES: usize = 8;
/// Loaded from offset 0, 1 or 2, these are the masks of every frame for every vector of words.
const FRAME_MASKS: [u64; LANES + 2] = {
    let mut masks = [0; LANES + 2];
    let mut word = 0;
    while word < masks.len() {
        masks[word] = frame_mask(0, word);
        word += 1;
    }
    masks
};

/// The bits of the eight mask words from `word` whose positions are `frame` modulo 3.
#[inline(always)]
pub(crate) fn frame_masks<S: Simd>(simd: S, frame: usize, word: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &FRAME_MASKS[(word + 2 * frame) % 3..][..LANES])
}

/// Adds two 512-bit numbers and a carry, which it updates.
#[inline(always)]
fn add_long<S: Simd>(simd: S, first: u64x8<S>, second: u64x8<S>, carry: &mut u64) -> u64x8<S> {
    let sum = first + second;
    let (made, passed) = (
        sum.simd_lt(first).to_bitmask(),
        sum.simd_eq(u64::MAX).to_bitmask(),
    );
    let rippled = (made << 1 | *carry) + passed;
    *carry = rippled >> LANES;
    mask64x8::from_bitmask(simd, rippled ^ passed).select(sum + 1, sum)
}

/// Notes where each ORF of any frame starts and where its stop is, in order of position.
#[inline(always)]
fn find_events<S: Simd>(simd: S, frames: &mut Frames, bases: &Bases) -> usize {
    let (words, codons) = (bases.blocks(), bases.codons());
    let room = words.next_multiple_of(LANES);
    if frames.starts.len() < room + LANES {
        for masks in [&mut frames.starts, &mut frames.stops, &mut frames.marks] {
            masks.resize(room + LANES, 0);
        }
        frames.events.resize((room + 1) * BLOCK, 0);
    }
    let masks = frames.starts.iter_mut().zip(&mut frames.stops);
    for (codons, (starts, stops)) in codons.as_chunks::<BLOCK>().0.iter().zip(masks) {
        let codons = load(simd, codons, 0);
        (*starts, *stops) = (codons.simd_eq(START).to_bitmask(), stop_mask(codons));
    }
    // Words past the last may be stale, which is harmless: carries only run forward.
    let mut carries = [0; 3];
    for word in (0..room).step_by(LANES) {
        let starts = u64x8::from_slice(simd, &frames.starts[word..word + LANES]);
        let stops = u64x8::from_slice(simd, &frames.stops[word..word + LANES]);
        let mut sums = u64x8::splat(simd, 0);
        for (frame, carry) in carries.iter_mut().enumerate() {
            // A start's carry runs through the ones up to the next stop: it clears the first
            // start of each ORF and sets the stop that closes it.
            let mask = frame_masks(simd, frame, word);
            sums |= add_long(simd, !(stops & mask), starts & mask, carry) & mask;
        }
        ((starts & !sums) | (stops & sums)).store_slice(&mut frames.marks[word..word + LANES]);
    }
    let (mut count, events) = (0, frames.events.as_mut_slice());
    for (word, &marks) in frames.marks[..words].iter().enumerate() {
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
    for &at in &frames.events[..events] {
        let frame = at % 3;
        let start = std::mem::replace(&mut previous[frame as usize], at);
        frames.from_start[count] = Orf {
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
