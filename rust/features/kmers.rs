//! RNAcon's features: the shares of the overlapping k-mers, for k from 1 to 5.

use fearless_simd::Level;

use super::Counter;
use super::lncrnapred::write_shares;
use crate::sequence::bases::AMBIGUOUS_CODON;
use crate::sequence::{Bases, Strand, tails};

/// The longest k-mer.
pub const LONGEST: u32 = 5;
const MOST_KMERS: usize = 1 << (2 * LONGEST);

/// Reusable buffers that hold one strand.
#[derive(Debug, Default)]
pub struct KmerCounter {
    bases: Bases,
    counter: Counter,
}

impl KmerCounter {
    /// Loads a strand, with its tails or without.
    pub fn load(&mut self, level: Level, strand: Strand, trimmed: bool) {
        let letters = match trimmed {
            true => &strand.letters[tails::core(strand.letters)],
            false => strand.letters,
        };
        self.bases.load(level, letters, strand.reverse, 0);
    }

    /// Appends the 4^k shares, in the order of [`super::kmer_names`].
    pub fn append(&mut self, level: Level, k: u32, row: &mut Vec<f32>) {
        let start = row.len();
        row.resize(start + 4usize.pow(k), 0.0);
        let shares = &mut row[start..];
        if k > 3 {
            return write_shares(&self.long_counts(k)[..shares.len()], shares);
        }
        let counts = self.counter.count(level, &self.bases);
        match k {
            1 => write_shares(&counts.monomers(), shares),
            2 => write_shares(&counts.dimers, shares),
            _ => write_shares(&counts.trimers, shares),
        }
    }

    /// A 4- or 5-mer's code is put together from those of its first and last three bases.
    fn long_counts(&self, k: u32) -> [u32; MOST_KMERS] {
        let (codons, more) = (self.bases.codons(), k as usize - 3);
        let mut counts = [0; MOST_KMERS];
        for (&first, &last) in codons[..self.bases.len()].iter().zip(&codons[more..]) {
            let kmer = usize::from(first) << (2 * more) | usize::from(last);
            counts[kmer % MOST_KMERS] += u32::from((first | last) < AMBIGUOUS_CODON);
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::features::kmer_names;
    use crate::testing::{plain, random_sequences};

    #[test]
    fn shares_equal_those_of_sliding_windows() {
        let mut composition = KmerCounter::default();
        for k in 1..=LONGEST {
            let names: Vec<String> = kmer_names(k).collect();
            for letters in random_sequences() {
                let (text, mut seen) = (plain(&letters), HashMap::<&[u8], f32>::new());
                for window in text.windows(k as usize).filter(|w| !w.contains(&b'N')) {
                    *seen.entry(window).or_default() += 1.0;
                }
                let total = seen.values().sum::<f32>();
                let share = |name: &String| seen.get(name.as_bytes()).map_or(0.0, |n| n / total);
                for (_, level) in crate::simd::available() {
                    let mut row = Vec::new();
                    composition.load(level, Strand::forward(&letters), false);
                    composition.append(level, k, &mut row);
                    assert_eq!(row, names.iter().map(share).collect::<Vec<_>>());
                }
            }
        }
    }
}
