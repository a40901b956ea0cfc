//! What the finder of coding sequences is fitted on: the features of its candidates.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::input::Batch;
use crate::models::coding::cds::{JoinFeatures, MainOrf, OrfFeatures, Reading, StartFeatures};
use crate::models::coding::feature_names;
use crate::orf::{Orf, OrfFinder, OrfSearch};
use crate::output::{Column, Piece, Table, names};
use crate::pipeline::Task;
use crate::proteins::Hiding;
use crate::sequence::{GeneticCode, Strand};

/// Each candidate's bases in the trimmed strand, and its features.
type Candidates = Vec<(Range<usize>, Vec<f32>)>;
/// Lists them, given the likeliest ORF.
type List = fn(&mut Reading, Orf) -> Candidates;
type Descriptions = &'static [(&'static str, &'static str)];

/// The kinds of candidate: those of mRNAs for each network, and all ORFs of lncRNAs.
const KINDS: [(&str, Descriptions, List); 5] = [
    ("further_orfs", OrfFeatures::DESCRIPTIONS, |reading, orf| {
        let main = main_orf(reading, orf);
        let orfs = reading.promising_orfs(&main);
        of_orfs(reading, orfs, Some(&main))
    }),
    ("mrna_orfs", OrfFeatures::DESCRIPTIONS, |reading, orf| {
        let (main, orfs) = (main_orf(reading, orf), reading.orfs());
        let orfs = orfs.filter(|other| other.end != orf.end).collect();
        of_orfs(reading, orfs, Some(&main))
    }),
    ("lncrna_orfs", OrfFeatures::DESCRIPTIONS, |reading, _| {
        of_orfs(reading, reading.orfs().collect(), None)
    }),
    ("starts", StartFeatures::DESCRIPTIONS, |reading, orf| {
        let known_share = reading.likeness_of(orf).share.max(0.0);
        let starts = reading.measure_starts_of(orf, known_share).into_iter();
        starts
            .map(|(orf, features)| (whole(orf), features.values().into()))
            .collect()
    }),
    ("joins", JoinFeatures::DESCRIPTIONS, |reading, orf| {
        let known = reading.likeness_of(orf);
        let ends = [
            (false, known.is_end_known),
            (true, known.is_start_known && orf.has_start),
        ];
        let unknown = ends.into_iter().filter(|(_, is_known)| !is_known);
        let joins = unknown
            .flat_map(|(is_upstream, _)| reading.joins(orf, is_upstream, known.share.max(0.0)));
        joins
            .map(|join| (join.extension, join.features.values().into()))
            .collect()
    }),
];

fn whole(orf: Orf) -> Range<usize> {
    orf.start as usize..orf.end as usize
}

fn main_orf(reading: &mut Reading, orf: Orf) -> MainOrf {
    MainOrf::new(&reading.located(orf), false, reading.likeness_of(orf).share)
}

fn of_orfs(reading: &mut Reading, mut orfs: Vec<Orf>, main: Option<&MainOrf>) -> Candidates {
    orfs.retain(|orf| orf.length() > 0);
    let measured = orfs.iter().zip(reading.measure_orfs(&orfs, main));
    measured
        .map(|(&orf, (features, _))| (whole(orf), features.values().into()))
        .collect()
}

/// A row for each candidate: its record's id, its bases and those of the likeliest ORF, both
/// 0-based and half-open, and its features.
pub struct CdsCandidateTask {
    finder: OrfFinder,
    hiding: Hiding,
    descriptions: Descriptions,
    list: List,
}

impl CdsCandidateTask {
    /// For the candidates of one `kind`.
    pub fn new(finder: OrfFinder, kind: &str, hiding: Hiding) -> Result<Self> {
        let found = KINDS.into_iter().find(|(name, ..)| *name == kind);
        let (_, descriptions, list) =
            found.ok_or_else(|| Error::Usage(format!("no candidates are called {kind}")))?;
        Ok(Self {
            finder,
            hiding,
            descriptions,
            list,
        })
    }
}

impl Task for CdsCandidateTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let code = GeneticCode::standard();
        let (mut search, mut reading) = (
            OrfSearch::new(&self.finder, code),
            Reading::new(&self.finder),
        );
        let (mut rows, mut features) = (Vec::new(), Vec::new());
        reading.hiding = self.hiding;
        for record in batch.iter() {
            let strand = Strand::forward(record.letters);
            search.run(strand);
            let Some(best) = search.best else { continue };
            reading.load(strand, code);
            for (span, values) in (self.list)(&mut reading, best.orf) {
                rows.push((
                    record,
                    reading.as_given(span),
                    reading.as_given(whole(best.orf)),
                ));
                features.extend(values);
            }
        }
        let table = Table::of(rows.iter().map(|row| row.0))
            .count("start", rows.iter().map(|row| row.1.start))
            .count("end", rows.iter().map(|row| row.1.end))
            .count("main_start", rows.iter().map(|row| row.2.start))
            .count("main_end", rows.iter().map(|row| row.2.end))
            .with(
                "feature",
                Column::Matrix(features, names(feature_names(self.descriptions))),
            );
        Ok(table.into())
    }
}
