//! The `universal` method: quick trees settle most strands, and the rest get a closer look.

use super::{Method, Reader};
use crate::error::Result;
use crate::features::{close, quick};
use crate::model_file::ModelFile;
use crate::orf::Reading;
use crate::scoring::network::{Example, Network};
use crate::scoring::{Trees, logistic};

const NETWORK_FEATURE: (&str, &str) = ("network", "the codon network's log-odds of coding");

/// Each feature's name and meaning, in order.
pub fn features() -> impl Iterator<Item = (&'static str, &'static str)> {
    quick::FEATURES
        .into_iter()
        .chain(close::FEATURES)
        .chain([NETWORK_FEATURE])
}

pub(super) struct Universal {
    quick: Trees,
    /// Quick log-odds between these two are not the last word.
    unclear: [f32; 2],
    network: Network,
    last: Trees,
}

impl Universal {
    pub fn load(file: &ModelFile) -> Result<Self> {
        Ok(Self {
            quick: Trees::load_with_one_output(file, "quick", quick::WIDTH)?,
            unclear: file.setting("unclear")?,
            network: Network::load(file)?,
            last: Trees::load_with_one_output(file, "final", features().count())?,
        })
    }

    fn look_closely(
        &self,
        reader: &mut Reader,
        reading: Reading,
        known: &[f32; quick::WIDTH],
        row: &mut Vec<f32>,
    ) {
        let numbers = reader.close_features(reading, known);
        let example = Example::new(&numbers, &reader.close.tokens, reader.close.sizes);
        row.extend(numbers);
        row.push(self.network.score(reader.level, &example));
    }
}

impl Method for Universal {
    fn features(&self) -> Vec<String> {
        features().map(|(name, _)| name.into()).collect()
    }

    fn describe(&self, reader: &mut Reader, reading: Reading, row: &mut Vec<f32>) {
        let known = reader.quick_features();
        self.look_closely(reader, reading, &known, row);
    }

    fn note(&self, reader: &mut Reader, _: Reading, rows: &mut Vec<f32>) {
        rows.extend(reader.quick_features());
    }

    fn probabilities(&self, reader: &mut Reader, readings: &[Reading], rows: &[f32]) -> Vec<f32> {
        let mut log_odds = self.quick.sums(reader.level, rows);
        let mut unclear: Vec<usize> = (0..readings.len()).collect();
        unclear.retain(|&index| (self.unclear[0]..self.unclear[1]).contains(&log_odds[index]));
        let (known, _) = rows.as_chunks();
        let mut rows = Vec::with_capacity(unclear.len() * (close::WIDTH + 1));
        for &index in &unclear {
            self.look_closely(reader, readings[index], &known[index], &mut rows);
        }
        for (index, settled) in unclear.into_iter().zip(self.last.sums(reader.level, &rows)) {
            log_odds[index] = settled;
        }
        log_odds.into_iter().map(logistic).collect()
    }
}
