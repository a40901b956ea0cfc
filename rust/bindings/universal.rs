//! What training the `universal` model needs of the core.

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::models::ModelFile;
use super::run::Piece;
use super::tasks::Task;
use crate::error::Error;
use crate::features::quick;
use crate::orf::Finder;
use crate::predict::training::{UniversalFeatureTask, examples};
use crate::predict::universal;
use crate::scoring::network::{Example, NUMBERS, Network};
use crate::scoring::network_training::Trainer;
use crate::sequence::GeneticCode;

/// Lessons between two checks for Ctrl-C, and two changes of pace.
const ROUND: usize = 8192;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add(
        "UNIVERSAL_FEATURES",
        universal::features().collect::<Vec<_>>(),
    )?;
    module.add("PAIR_TABLES", crate::orf::makeup::KINDS)?;
    module.add("QUICK_FEATURES", quick::WIDTH)?;
    module.add_function(wrap_pyfunction!(universal_feature_task, module)?)?;
    module.add_function(wrap_pyfunction!(fit_network, module)?)?;
    module.add_function(wrap_pyfunction!(network_scores, module)?)
}

#[pyfunction]
fn universal_feature_task(finder: &ModelFile, genetic_code: i64, close: bool) -> PyResult<Task> {
    let (finder, code) = (
        Finder::load(&finder.0)?,
        GeneticCode::numbered(genetic_code)?,
    );
    Ok(Task::new(UniversalFeatureTask {
        finder,
        code,
        close,
    }))
}

fn examples_of<'a>(pieces: &'a [Bound<'_, Piece>]) -> Vec<Example<'a>> {
    pieces
        .iter()
        .flat_map(|piece| examples(&piece.get().0))
        .collect()
}

fn chosen<T: Copy>(examples: &[T], row: isize) -> Result<T, Error> {
    let example = examples.get(row as usize).copied();
    example.ok_or_else(|| Error::Usage(format!("there is no example {row}")))
}

/// Trains on the examples of `pieces` in this `order`.
#[pyfunction]
fn fit_network<'py>(
    py: Python<'py>,
    pieces: Vec<Bound<'py, Piece>>,
    order: PyReadonlyArray1<'py, isize>,
    is_coding: PyReadonlyArray1<'py, bool>,
    seed: u64,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let (level, examples) = (crate::simd::level(), examples_of(&pieces));
    let (order, is_coding) = (order.as_slice()?, is_coding.as_slice()?);
    let lessons = |rows: &[isize]| -> Result<Vec<_>, Error> {
        let lesson = |&row: &isize| Ok((chosen(&examples, row)?, chosen(is_coding, row)?));
        rows.iter().map(lesson).collect()
    };
    let sample = lessons(&order[..order.len().min(ROUND)])?;
    let sample: Vec<[f32; NUMBERS]> = sample.iter().map(|lesson| *lesson.0.numbers).collect();
    let mut trainer = Trainer::new(level, &sample, seed);
    for (round, rows) in order.chunks(ROUND).enumerate() {
        let (lessons, done) = (lessons(rows)?, (round * ROUND) as f32 / order.len() as f32);
        py.detach(|| trainer.learn(level, &lessons, 1.0 - done));
        py.check_signals()?;
    }
    Ok(PyArray1::from_vec(py, trainer.network().to_array()))
}

#[pyfunction]
fn network_scores<'py>(
    py: Python<'py>,
    model: &ModelFile,
    pieces: Vec<Bound<'py, Piece>>,
    rows: PyReadonlyArray1<'py, isize>,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let (network, examples, rows) = (
        Network::load(&model.0)?,
        examples_of(&pieces),
        rows.as_slice()?,
    );
    let score = |&row: &isize| Ok(network.score(crate::simd::level(), &chosen(&examples, row)?));
    let scores: Result<Vec<f32>, Error> = py.detach(|| rows.iter().map(score).collect());
    Ok(PyArray1::from_vec(py, scores?))
}
