//! The 89 features of LncRNApred, on the sequence as given, tails included.

use fearless_simd::Level;

use super::{Counter, Counts, kmer_names};
use crate::orf::Frames;
use crate::sequence::{Bases, GeneticCode, Strand};

/// The number of features.
pub const WIDTH: usize = 89;

/// The features' names, in order.
pub fn names() -> Vec<String> {
    let named = whole_sequence(0.0, 0.0, &Counts::ZERO).map(|(name, _)| name.to_owned());
    let kmers = (1..=3).flat_map(kmer_names);
    named.into_iter().chain(kmers).collect()
}

#[inline]
fn whole_sequence(max_orf: f32, length: f32, counts: &Counts) -> [(&'static str, f32); 5] {
    let [a, c, g, t] = counts.monomers();
    [
        ("max_orf", max_orf),
        ("rmax_orf", max_orf / length.max(1.0)),
        ("snr", counts.signal_to_noise()),
        ("length", length),
        ("gc", (c + g) as f32 / (a + c + g + t).max(1) as f32),
    ]
}

/// Writes each count's share of their total, or 0 where nothing was counted.
#[inline]
pub fn write_shares(counts: &[u32], shares: &mut [f32]) {
    let total = counts.iter().sum::<u32>().max(1) as f32;
    for (share, &count) in shares.iter_mut().zip(counts) {
        *share = count as i32 as f32 / total;
    }
}

/// Reusable buffers.
#[derive(Debug, Default)]
pub struct FeatureMeter {
    bases: Bases,
    frames: Frames,
    counter: Counter,
}

impl FeatureMeter {
    /// The features of one strand. Knowing its MaxORF saves listing its ORFs.
    pub fn measure(
        &mut self,
        level: Level,
        strand: Strand,
        code: &GeneticCode,
        max_orf: Option<u32>,
    ) -> [f32; WIDTH] {
        self.bases.load(level, strand.letters, strand.reverse, 0);
        let max_orf = max_orf.unwrap_or_else(|| {
            self.bases.standardise(level, code);
            self.frames.find(level, &self.bases);
            self.frames.longest_complete()
        });
        let counts = self.counter.count(level, &self.bases);
        let named = whole_sequence(max_orf as f32, self.bases.len() as f32, &counts);
        let mut row = [0.0; WIDTH];
        row[..5].copy_from_slice(&named.map(|(_, value)| value));
        write_shares(&counts.monomers(), &mut row[5..9]);
        write_shares(&counts.dimers, &mut row[9..25]);
        write_shares(&counts.trimers, &mut row[25..]);
        row
    }
}
