//! LncRNApred: a random forest on some of the paper's features, behind the MaxORF rule.

use super::{Method, Reader};
use crate::error::Result;
use crate::features::paper::{self, MAX_ORF};
use crate::model_file::{ModelFile, damaged};
use crate::orf::Reading;
use crate::scoring::Trees;

/// A transcript whose MaxORF is shorter is non-coding, whatever the forest says.
const SHORTEST_CODING_ORF: f32 = 54.0;

pub struct Forest {
    /// The places of the chosen features among the paper's, then that of MaxORF.
    columns: Vec<usize>,
    trees: Trees,
}

impl Forest {
    pub fn load(file: &ModelFile) -> Result<Self> {
        let names = paper::names();
        let place = |name: &String| names.iter().position(|known| known == name);
        let chosen: Vec<String> = file.setting("features")?;
        let columns = chosen.iter().map(place).chain([Some(MAX_ORF)]);
        let columns: Vec<usize> = columns
            .collect::<Option<_>>()
            .ok_or_else(|| damaged("it names an unknown feature"))?;
        let trees = Trees::load_with_one_output(file, "forest", columns.len())?;
        Ok(Self { columns, trees })
    }
}

impl Method for Forest {
    fn features(&self) -> Vec<String> {
        let (names, chosen) = (paper::names(), &self.columns[..self.columns.len() - 1]);
        chosen.iter().map(|&column| names[column].clone()).collect()
    }

    fn describe(&self, reader: &mut Reader, reading: Reading, row: &mut Vec<f32>) {
        self.note(reader, reading, row);
        row.pop();
    }

    fn note(&self, reader: &mut Reader, reading: Reading, rows: &mut Vec<f32>) {
        let max_orf = reader
            .scan
            .untrimmed_longest_complete(reading.letters.len());
        let all = reader.paper.of(reader.level, reading, reader.code, max_orf);
        rows.extend(self.columns.iter().map(|&column| all[column]));
    }

    fn probabilities(&self, reader: &mut Reader, _: &[Reading], rows: &[f32]) -> Vec<f32> {
        let votes = self.trees.sums(reader.level, rows).into_iter();
        let share = |(votes, row): (f32, &[f32])| match row {
            [.., max_orf] if *max_orf < SHORTEST_CODING_ORF => 0.0,
            _ => votes / self.trees.count() as f32,
        };
        votes
            .zip(rows.chunks(self.columns.len()))
            .map(share)
            .collect()
    }
}
