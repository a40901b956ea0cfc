//! Folding, graph properties, and what the trainer of folding models asks of the core.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::inputs::Input;
use super::models::ModelFile;
use super::tasks::Task;
use crate::error::Error;
use crate::input::structures::GivenStructures;
use crate::models::folding;
use crate::sequence::dot_bracket::Structure;
use crate::structure::codes;
use crate::structure::partition::{BoltzmannFactors, PartitionFunction, WINDOW};
use crate::structure::scores::{self, SCORES};
use crate::tasks::fold::{FoldTask, GraphTask};

#[pyclass(frozen, module = "lncfast._core")]
pub struct FoldModel(pub Arc<folding::FoldModel>);

#[pymethods]
impl FoldModel {
    #[new]
    fn new(file: &ModelFile) -> PyResult<Self> {
        Ok(Self(Arc::new(folding::FoldModel::load(&file.0)?)))
    }
}

#[pyfunction]
pub fn fold_task(model: &FoldModel) -> Task {
    Task::new(FoldTask(model.0.clone()))
}

#[pyfunction]
pub fn graph_task(model: Option<&FoldModel>) -> Task {
    Task::new(GraphTask(model.map(|model| model.0.clone())))
}

#[pyfunction]
pub fn structure_file(path: PathBuf) -> Input {
    Input::new(GivenStructures::File(path))
}

#[pyfunction]
pub fn structure_list(entries: Vec<(PyBackedStr, PyBackedStr)>) -> Input {
    Input::new(GivenStructures::listed(entries))
}

#[pyfunction]
pub fn fold_score_names() -> Vec<String> {
    scores::names()
}

/// The sum of the sequences' log Z, and how often their structures are expected to use each score.
#[pyfunction]
pub fn expected_fold_scores<'py>(
    scores: PyReadonlyArray1<'py, f32>,
    sequences: Vec<String>,
) -> PyResult<(f64, Bound<'py, PyArray1<f64>>)> {
    let factors = BoltzmannFactors::new(scores.as_slice()?.try_into()?);
    let (mut partition, mut counts, mut log_z) =
        (PartitionFunction::default(), vec![0.0; SCORES], 0.0);
    for sequence in &sequences {
        if sequence.len() > WINDOW {
            return Err(Error::Input(format!("cannot learn from over {WINDOW} bases")).into());
        }
        let (level, bases) = (crate::simd::level(), codes(sequence.as_bytes()));
        log_z += partition.run(level, &factors, &bases, Some(&mut counts)).0;
    }
    Ok((log_z, PyArray1::from_vec(scores.py(), counts)))
}

/// The scores that a structure's first level uses, once the pairs that cannot form are left out.
#[pyfunction]
pub fn used_fold_scores(sequence: &str, structure: &str) -> PyResult<Option<Vec<usize>>> {
    let bases = codes(sequence.as_bytes());
    let structure = Structure::parse(structure).map_err(Error::Input)?;
    if structure.length != bases.len() {
        return Err(Error::Input("a structure is not as long as its sequence".into()).into());
    }
    let mut pairs = structure.levels.into_iter().next().unwrap_or_default();
    pairs.retain(|&(i, j)| scores::can_pair(bases[i], bases[j]) && j - i > scores::MIN_HAIRPIN);
    Ok(scores::used_by(&bases, &pairs))
}
