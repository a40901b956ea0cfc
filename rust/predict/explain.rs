//! What a model saw in one strand, for people to look at.

use super::Predictor;
use crate::orf::{LocatedOrf, Reading, START};

impl Predictor {
    /// Every ORF of a strand: from each first start, and from the 5' end where no start is there.
    pub fn orfs(&self, reading: Reading) -> Vec<LocatedOrf> {
        let mut reader = self.reader();
        reader.read(reading);
        let scan = &reader.scan;
        let open = (scan.frames.leading().iter())
            .filter(|orf| orf.length() > 0 && scan.bases.codons()[orf.start as usize] != START);
        open.chain(scan.frames.from_start())
            .map(|&orf| LocatedOrf::new(orf, scan.trimmed, reading, &self.code))
            .collect()
    }

    /// For each base as given, the score in nats of the codon that starts there on this strand.
    ///
    /// It is 0 in the tails, and for a codon that has none before it.
    pub fn codon_scores(&self, reading: Reading) -> Vec<f32> {
        let mut reader = self.reader();
        reader.score(reading);
        let (scan, mut scores) = (&reader.scan, vec![0.0; reading.letters.len()]);
        let whole_codons = scores.len().saturating_sub(2);
        let slots = scores[..whole_codons].iter_mut().skip(scan.trimmed + 3);
        for (score, at) in slots.zip(0..scan.bases.len().saturating_sub(5)) {
            *score = scan.coding(at..at + 6);
        }
        if reading.reverse {
            scores.reverse();
        }
        scores
    }

    /// The strand's probability if its features were each of `variants` in turn.
    ///
    /// Only for a method whose noted row begins with all of its features.
    pub fn what_if(&self, reading: Reading, variants: &[f32]) -> Vec<f32> {
        let (method, mut reader, mut own) = (&self.model.method, self.reader(), Vec::new());
        reader.read(reading);
        method.note(&mut reader, reading, &mut own);
        let width = method.features().len();
        let variants = variants.chunks_exact(width);
        let readings = vec![reading; variants.len()];
        let rest = own.get(width..).unwrap_or_default();
        let rows: Vec<f32> = variants.flat_map(|row| [row, rest].concat()).collect();
        method.probabilities(&mut reader, &readings, &rows)
    }
}
