//! What the trainers of coding models need of the core.

use std::collections::HashSet;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::models::ModelFile;
use super::run::{Piece, attachments};
use super::tasks::Task;
use crate::error::Error;
use crate::input::read_proteins;
use crate::models::coding::universal::Tokens;
use crate::models::coding::universal::network::{CodonNetwork, Example, NUMBERS};
use crate::models::coding::universal::network_training::Trainer;
use crate::orf::OrfFinder;
use crate::orf::scan::PairScores;
use crate::proteins::{Hiding, TableBuilder};
use crate::sequence::GeneticCode;
use crate::tasks::training::biotypes::BiotypeTask;
use crate::tasks::training::cds::CdsCandidateTask;
use crate::tasks::training::orf_finder::{CandidateTask, PairCountTask};
use crate::tasks::training::sketches::SketchTask;
use crate::tasks::training::universal::UniversalFeatureTask;

/// The network sees this many examples between two checks for Ctrl-C, at one learning rate.
const ROUND: usize = 8192;

#[pyfunction]
pub fn biotype_task() -> Task {
    Task::new(BiotypeTask)
}

#[pyfunction]
pub fn sketch_task() -> Task {
    Task::new(SketchTask)
}

#[pyfunction]
pub fn pair_count_task(genetic_code: i64) -> PyResult<Task> {
    Ok(Task::new(PairCountTask(GeneticCode::numbered(
        genetic_code,
    )?)))
}

#[pyfunction]
pub fn candidate_task(tables: &ModelFile, genetic_code: i64) -> PyResult<Task> {
    let code = GeneticCode::numbered(genetic_code)?;
    Ok(Task::new(CandidateTask(PairScores::load(&tables.0)?, code)))
}

#[pyfunction]
pub fn universal_feature_task(
    finder: &ModelFile,
    genetic_code: i64,
    in_detail: bool,
    hidden_share: f32,
) -> PyResult<Task> {
    let (finder, code) = (
        OrfFinder::load(&finder.0)?,
        GeneticCode::numbered(genetic_code)?,
    );
    Ok(Task::new(UniversalFeatureTask {
        finder,
        code,
        in_detail,
        hidden_share,
    }))
}

#[pyfunction]
pub fn cds_candidate_task(finder: &ModelFile, kind: &str, hidden_share: f32) -> PyResult<Task> {
    let finder = OrfFinder::load(&finder.0)?;
    Ok(Task::new(CdsCandidateTask::new(
        finder,
        kind,
        Hiding(hidden_share),
    )?))
}

/// The filter of the words of the proteins in FASTA files but for some ids, and their number.
#[pyfunction]
pub fn protein_filter(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    without: HashSet<String>,
) -> PyResult<(Bound<'_, PyArray1<u8>>, usize)> {
    let (mut builder, mut count) = (TableBuilder::default(), 0);
    for path in paths {
        read_proteins(&path, |id, protein| -> PyResult<()> {
            if !without.contains(id) {
                builder.add(protein);
                count += 1;
            }
            py.check_signals()
        })?;
    }
    Ok((
        PyArray1::from_vec(py, py.detach(|| builder.finish())),
        count,
    ))
}

fn examples_of<'a>(pieces: &'a [Bound<'_, Piece>]) -> Vec<Example<'a>> {
    let inputs = attachments::<([f32; NUMBERS], Tokens)>(pieces.iter().map(Bound::get));
    inputs
        .into_iter()
        .map(|(numbers, tokens)| tokens.example(numbers))
        .collect()
}

fn chosen<T: Copy>(examples: &[T], row: isize) -> Result<T, Error> {
    let example = examples.get(row as usize).copied();
    example.ok_or_else(|| Error::Usage(format!("there is no example {row}")))
}

/// Trains on the examples of `pieces` in this `order`.
#[pyfunction]
pub fn fit_network<'py>(
    py: Python<'py>,
    pieces: Vec<Bound<'py, Piece>>,
    order: PyReadonlyArray1<'py, isize>,
    is_coding: PyReadonlyArray1<'py, bool>,
    seed: u64,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let (level, examples) = (crate::simd::level(), examples_of(&pieces));
    let (order, is_coding) = (order.as_slice()?, is_coding.as_slice()?);
    let labelled = |rows: &[isize]| -> Result<Vec<_>, Error> {
        let example = |&row: &isize| Ok((chosen(&examples, row)?, chosen(is_coding, row)?));
        rows.iter().map(example).collect()
    };
    let sample = labelled(&order[..order.len().min(ROUND)])?;
    let sample: Vec<[f32; NUMBERS]> = sample.iter().map(|example| *example.0.numbers).collect();
    let mut trainer = Trainer::new(level, &sample, seed);
    for (round, rows) in order.chunks(ROUND).enumerate() {
        let (examples, done) = (labelled(rows)?, (round * ROUND) as f32 / order.len() as f32);
        py.detach(|| trainer.learn(level, &examples, 1.0 - done));
        py.check_signals()?;
    }
    Ok(PyArray1::from_vec(py, trainer.network().to_array()))
}

#[pyfunction]
pub fn network_scores<'py>(
    py: Python<'py>,
    model: &ModelFile,
    pieces: Vec<Bound<'py, Piece>>,
    rows: PyReadonlyArray1<'py, isize>,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let (network, examples, rows) = (
        CodonNetwork::load(&model.0)?,
        examples_of(&pieces),
        rows.as_slice()?,
    );
    let score = |&row: &isize| Ok(network.score(crate::simd::level(), &chosen(&examples, row)?));
    let scores: Result<Vec<f32>, Error> = py.detach(|| rows.iter().map(score).collect());
    Ok(PyArray1::from_vec(py, scores?))
}
