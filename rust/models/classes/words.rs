//! The two SVMs' binary features: which words an RNA has. A word's number is its weight's row.

use super::pairing::Pairing;
use crate::sequence::bases::AMBIGUOUS;

/// The number of sequence words: a constant, and every 3- to 7-mer.
pub const SEQUENCE_WORDS: usize = 1 + 64 + 256 + 1024 + 4096 + 16384;
/// The number of slots that motif words are hashed into.
pub const MOTIF_WORDS: usize = 1 << 14;

/// The start and base-4 value of each unambiguous k-mer.
pub fn kmers(bases: &[u8], k: usize) -> impl Iterator<Item = (usize, u32)> {
    let (mut word, mut clean) = (0u32, 0);
    bases.iter().enumerate().filter_map(move |(at, &base)| {
        word = (word << 2 | u32::from(base & 3)) & ((1 << (2 * k)) - 1);
        clean = if base == AMBIGUOUS { 0 } else { clean + 1 };
        (clean >= k).then(|| (at + 1 - k, word))
    })
}

/// The numbers below `limit` that have been added, each once.
struct WordSet {
    seen: Vec<u64>,
    words: Vec<u16>,
}

impl WordSet {
    /// Word 0 is in every set, and so carries a model's intercept.
    fn new(limit: usize) -> Self {
        let mut seen = vec![0; limit.div_ceil(64)];
        seen[0] = 1;
        let words = vec![0];
        Self { seen, words }
    }

    fn add(&mut self, word: usize) {
        let (slot, bit) = (&mut self.seen[word / 64], 1 << (word % 64));
        if *slot & bit == 0 {
            *slot |= bit;
            self.words.push(word as u16);
        }
    }

    /// Adds a word at a place. `kind` is any number that sets one kind of motif apart from others.
    fn add_hashed(&mut self, kind: usize, place: usize, word: u32) {
        let key = (kind as u64) << 48 | (place as u64) << 32 | u64::from(word);
        let mix = |x: u64| (x ^ x >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.add((mix(mix(key)) >> 32) as usize % MOTIF_WORDS);
    }
}

/// The 3- to 7-mers present, which mostly tell the family.
pub fn sequence_words(bases: &[u8]) -> Vec<u16> {
    let (mut seen, mut words) = (
        [false; SEQUENCE_WORDS],
        vec![0; (5 * bases.len() + 1).min(SEQUENCE_WORDS) + 1],
    );
    let (mut first, mut count) = (1, 1);
    for k in 3..=7 {
        // Whether a word is new cannot be predicted, so this has no branch on it.
        kmers(bases, k).for_each(|(_, word)| {
            let word = first + word as usize;
            words[count] = word as u16;
            count += usize::from(!std::mem::replace(&mut seen[word], true));
        });
        first += 1 << (2 * k);
    }
    words.truncate(count);
    words.shrink_to_fit();
    words
}

/// Short words with their place or their pairing, which carry over to new families of a class.
pub fn motif_words(bases: &[u8], pairing: Option<&Pairing>) -> Vec<u16> {
    const END: usize = 32;
    let (mut set, n) = (WordSet::new(MOTIF_WORDS), bases.len());
    for k in [3, 4] {
        for (at, word) in kmers(bases, k) {
            for (side, distance) in [at, n - k - at].into_iter().enumerate() {
                if distance < END {
                    // Two staggered bins of distance: a word that moves by a base stays in one.
                    set.add_hashed(k, side * END + distance / 8 * 2, word);
                    set.add_hashed(k, side * END + (distance + 4) / 8 * 2 + 1, word);
                }
                if k == 3 && distance < 10 {
                    set.add_hashed(5, side * END + distance, word);
                }
            }
        }
    }
    // Four bins of length for each doubling: a float's exponent and its next two bits.
    let size = |length: usize| (length as f32).to_bits() >> 21;
    for (place, stretched) in [n * 8, n * 9, n * 10, n * 11].into_iter().enumerate() {
        set.add_hashed(6, place, size(stretched));
    }
    let Some(pairing) = pairing else {
        return set.words;
    };
    // A base is unpaired (0), opens a pair (1) or closes one (2).
    let state = |at: usize| pairing.partners[at].map_or(0, |other| 1 + usize::from(other < at));
    let states = |at: usize, k| (at..at + k).fold(0, |all, at| all * 3 + state(at));
    for (at, word) in kmers(bases, 3) {
        set.add_hashed(7, states(at, 3), word);
        set.add_hashed(8, at * 12 / n, states(at, 3) as u32);
    }
    for k in [4, 5] {
        for (at, word) in kmers(bases, k) {
            if (at..at + k).map(|at| pairing.unpaired(at)).sum::<f32>() > 0.65 * k as f32 {
                set.add_hashed(9, k, word);
            }
        }
    }
    for stem in pairing.stems() {
        let (i, j) = stem[0];
        set.add_hashed(10, stem.len() / 3, size(j - i));
        set.add_hashed(11, stem.len() / 4, (i * 6 / n) as u32);
        for (at, word) in kmers(&bases[i + 1..j], 4).take(4) {
            set.add_hashed(12, at * 16 + (j - i).min(10), word);
        }
        for (at, word) in kmers(&bases[stem[stem.len() - 1].1 + 1..], 3).take(4) {
            set.add_hashed(13, at, word);
        }
    }
    set.words
}
