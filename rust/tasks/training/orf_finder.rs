//! What the ORF finder is fitted on: counts of codon pairs, and the candidates' measures.

use crate::error::Result;
use crate::input::Batch;
use crate::orf::candidates::{Candidates, MEASURES, SITE_VALUES, SITES};
use crate::orf::scan::{PAIRS, PairScores, SCORES};
use crate::orf::{LocatedOrf, Scan};
use crate::output::{Column, Piece, Table, names};
use crate::pipeline::Task;
use crate::sequence::{GeneticCode, Strand};

fn numbered(prefix: &str, count: usize, values: Vec<f32>) -> Column {
    Column::Matrix(
        values,
        names((0..count).map(|index| format!("{prefix}{index}"))),
    )
}

/// Counts codon pairs. A batch gives a row for each table in the longest ORFs, then at every base.
pub struct PairCountTask(pub &'static GeneticCode);

impl Task for PairCountTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (level, mut scan) = (crate::simd::level(), Scan::default());
        let (no_scores, mut counts) = (PairScores::new(&[0; SCORES]), vec![0u32; 2 * SCORES]);
        let (in_orfs, anywhere) = counts.split_at_mut(SCORES);
        for record in batch.iter() {
            scan.load(level, Strand::forward(record.letters), self.0);
            scan.frames.find(level, &scan.bases);
            scan.score(level, &no_scores, usize::MAX);
            let sense = scan.frames.longest_from_start().sense();
            if !sense.is_empty() {
                for &pair in scan.pairs()[sense.start..sense.end - 3].iter().step_by(3) {
                    in_orfs[usize::from(pair)] += 1;
                }
            }
            for &pair in scan.pairs() {
                anywhere[usize::from(pair)] += 1;
            }
        }
        let counts = numbered(
            "pair",
            PAIRS,
            counts.into_iter().map(|n| n as f32).collect(),
        );
        Ok(Table::new(2 * SCORES / PAIRS).with("count", counts).into())
    }
}

/// Lists the ORF finder's candidates: a row each, with its record's id and its 1-based place.
pub struct CandidateTask(pub PairScores, pub &'static GeneticCode);

impl Task for CandidateTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let (level, mut scan) = (crate::simd::level(), Scan::default());
        let (mut found, mut all_measures, mut all_sites) = (Vec::new(), Vec::new(), Vec::new());
        for record in batch.iter() {
            let strand = Strand::forward(record.letters);
            scan.load(level, strand, self.1);
            scan.frames.find(level, &scan.bases);
            scan.score_as_needed(level, &self.0);
            for candidate in Candidates::of(&scan, None) {
                let (mut measures, mut sites) = ([0.0; MEASURES], [0.0; SITES * SITE_VALUES]);
                candidate.measure(&scan, |first, run| {
                    measures[first..][..run.len()].copy_from_slice(run)
                });
                for place in candidate.orf.sites(&scan).into_iter().flatten() {
                    sites[place] = 1.0;
                }
                found.push((
                    record,
                    LocatedOrf::new(candidate.orf, scan.trimmed, strand, self.1),
                ));
                all_measures.extend(measures);
                all_sites.extend(sites);
            }
        }
        let orfs = || found.iter().map(|(_, orf)| orf);
        let table = Table::of(found.iter().map(|(record, _)| *record))
            .count("start", orfs().map(|orf| orf.span.start + 1))
            .count("end", orfs().map(|orf| orf.span.end))
            .count("has_start", orfs().map(|orf| orf.has_start.into()))
            .with("measure", numbered("measure", MEASURES, all_measures))
            .with("site", numbered("site", SITES * SITE_VALUES, all_sites));
        Ok(table.into())
    }
}
