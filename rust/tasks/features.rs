//! The tables of `lncfast features`.

use crate::error::{Error, Result};
use crate::features::kmer_names;
use crate::features::kmers::{KmerCounter, LONGEST};
use crate::features::lncrnapred::{self, FeatureMeter};
use crate::input::{Batch, chunk_bytes_for_rows};
use crate::output::{Column, Names, Piece, Table, names};
use crate::pipeline::Task;
use crate::sequence::{GeneticCode, Strand};

enum FeatureSet {
    Lncrnapred(&'static GeneticCode),
    Kmers { k: u32, without_tails: bool },
}

/// Tabulates `id` and one set of features.
pub struct FeatureTask {
    set: FeatureSet,
    names: Names,
}

impl FeatureTask {
    /// The 89 features of LncRNApred.
    pub fn lncrnapred(code: &'static GeneticCode) -> Self {
        let (set, names) = (FeatureSet::Lncrnapred(code), lncrnapred::names().into());
        Self { set, names }
    }

    /// The shares of the k-mers. Refuses a `k` that is out of range.
    pub fn kmers(k: i64, without_tails: bool) -> Result<Self> {
        let Ok(k @ 1..=LONGEST) = u32::try_from(k) else {
            return Err(Error::Usage(format!(
                "kmer must be from 1 to {LONGEST}, not {k}"
            )));
        };
        let (set, names) = (FeatureSet::Kmers { k, without_tails }, names(kmer_names(k)));
        Ok(Self { set, names })
    }
}

impl Task for FeatureTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (mut meter, mut counter) = (FeatureMeter::default(), KmerCounter::default());
        let (level, mut rows) = (
            crate::simd::level(),
            Vec::with_capacity(batch.len() * self.names.len()),
        );
        for strand in batch.iter().map(|record| Strand::forward(record.letters)) {
            match &self.set {
                FeatureSet::Lncrnapred(code) => {
                    rows.extend(meter.measure(level, strand, code, None))
                }
                &FeatureSet::Kmers { k, without_tails } => {
                    counter.load(level, strand, without_tails);
                    counter.append(level, k, &mut rows);
                }
            }
        }
        let features = Column::Matrix(rows, self.names.clone());
        Ok(Table::of(batch.iter()).with("feature", features).into())
    }

    fn chunk_bytes(&self) -> usize {
        chunk_bytes_for_rows(self.names.len())
    }
}
