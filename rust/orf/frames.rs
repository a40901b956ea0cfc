//! The ORFs of a strand's three frames, from bit masks of its starts and stops.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::sequence::Bases;
use crate::sequence::bases::{BLOCK, codon_of, load};

/// The code of ATG.
pub const START: u8 = codon_of(b"ATG");
const STOPS: [u8; 3] = [codon_of(b"TAA"), codon_of(b"TAG"), codon_of(b"TGA")];
/// Bits 0, 3, 6 and so on.
const EVERY_THIRD: u64 = 0x9249_2492_4924_9249;
/// Starts and stops noted for each word without a branch; more are rare.
const USUAL_EVENTS: usize = 3;

/// Whether a standardised codon is a stop.
pub fn is_stop(codon: u8) -> bool {
    STOPS.contains(&codon)
}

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
    events: Vec<u32>,
    from_start: Vec<Orf>,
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

    /// From the first start after each stop to the next stop or the 3' end, frame by frame.
    pub fn from_start(&self) -> &[Orf] {
        &self.from_start
    }

    /// For each frame, from the 5' end to the first stop or the 3' end.
    pub fn leading(&self) -> &[Orf; 3] {
        &self.leading
    }

    /// The length of the longest ORF with both a start and a stop, or 0.
    pub fn longest_complete(&self) -> u32 {
        let lengths = self
            .from_start
            .iter()
            .map(|orf| orf.length() * u32::from(orf.has_stop));
        lengths.max().unwrap_or(0)
    }

    /// The length of the longest ORF of any kind.
    pub fn longest(&self) -> u32 {
        let all = self.from_start.iter().chain(&self.leading);
        all.map(Orf::length).max().unwrap_or(0)
    }

    /// The first start codon in the frame of `from`, at or after it and before `end`.
    pub fn next_start(&self, from: u32, end: u32) -> Option<u32> {
        first_in_frame(&self.starts, from as usize, end as usize).map(|at| at as u32)
    }

    /// The number of start codons before `at`, in any frame.
    pub fn starts_before(&self, at: u32) -> u32 {
        let (word, bit) = (at as usize / BLOCK, at as usize % BLOCK);
        let whole: u32 = self.starts[..word].iter().map(|w| w.count_ones()).sum();
        whole + (self.starts[word] & ((1 << bit) - 1)).count_ones()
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

#[simd]
fn find<S: Simd>(simd: S, frames: &mut Frames, bases: &Bases) {
    let (words, length, codons) = (bases.blocks(), bases.len(), bases.codons());
    frames.starts.resize(words, 0);
    frames.stops.resize(words, 0);
    for (word, (starts, stops)) in frames.starts.iter_mut().zip(&mut frames.stops).enumerate() {
        let codons = load(simd, codons, word * BLOCK);
        *starts = codons.simd_eq(START).to_bitmask();
        let [first, second, third] = STOPS;
        *stops =
            (codons.simd_eq(first) | codons.simd_eq(second) | codons.simd_eq(third)).to_bitmask();
    }
    if frames.events.len() < length / 3 + BLOCK {
        frames.events.resize(length / 3 + BLOCK, 0);
    }
    frames.from_start.clear();
    for frame in 0..3 {
        let (mut count, mut carry) = (0, false);
        let mut masks = [0, 1, 2].map(|word| frame_mask(frame, word));
        for (word, (starts, stops)) in frames.starts.iter().zip(&frames.stops).enumerate() {
            let (starts, stops) = (starts & masks[0], stops & masks[0]);
            masks = [masks[1], masks[2], masks[0]];
            // A start's carry runs through the ones up to the next stop: it clears the first
            // start of each ORF and sets the stop that closes it.
            let (sum, over) = (!stops).overflowing_add(starts);
            let (sum, over_again) = sum.overflowing_add(u64::from(carry));
            carry = over | over_again;
            let mut found = (starts & !sum) | (stops & sum);
            let mut slot = count;
            count += found.count_ones() as usize;
            loop {
                for event in &mut frames.events[slot..slot + USUAL_EVENTS] {
                    *event = (word * BLOCK) as u32 + found.trailing_zeros();
                    found &= found.wrapping_sub(1);
                }
                if found == 0 {
                    break;
                }
                slot += USUAL_EVENTS;
            }
        }
        let first = frame.min(length);
        let last_codon_end = length - (length - first) % 3;
        let orf = |start: u32, has_start, stop: Option<u32>| Orf {
            start,
            end: stop.map_or(last_codon_end as u32, |stop| stop + 3),
            has_start,
            has_stop: stop.is_some(),
        };
        let (closed, open) = frames.events[..count].as_chunks();
        let closed = closed
            .iter()
            .map(|&[start, stop]| orf(start, true, Some(stop)));
        frames.from_start.extend(closed);
        frames
            .from_start
            .extend(open.iter().map(|&start| orf(start, true, None)));
        let first_stop = first_in_frame(&frames.stops, first, length);
        frames.leading[frame] = orf(first as u32, false, first_stop.map(|at| at as u32));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plain, random_sequences};

    fn naive(text: &[u8], frame: usize, has_start: bool) -> Vec<Orf> {
        let first = frame.min(text.len());
        let (mut orfs, mut end) = (Vec::new(), first as u32);
        let mut open = (!has_start).then_some(end);
        for codon in text[first..].chunks_exact(3) {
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
                assert_eq!(frames.from_start(), all(true));
                assert_eq!(frames.leading().as_slice(), all(false));
                if let Some(orf) = frames.from_start().first() {
                    let before = text[..orf.start as usize + 2].windows(3);
                    let starts = before.filter(|codon| codon == b"ATG").count();
                    assert_eq!(frames.starts_before(orf.start) as usize, starts);
                    let mut later = (orf.start + 3..orf.end).step_by(3);
                    let next = later.find(|&at| text[at as usize..].starts_with(b"ATG"));
                    assert_eq!(frames.next_start(orf.start + 3, orf.end), next);
                }
            }
        }
    }
}
