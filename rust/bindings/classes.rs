//! ncRNA classes, and what the trainer of class models asks of the core.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use super::models::ModelFile;
use super::run::{Piece, attachments};
use super::structure::FoldModel;
use super::tasks::Task;
use crate::models::classes::base_learners::{BaseLearners, LabelledRna};
use crate::models::classes::{self, features::ClassFeatures};
use crate::tasks::classify::ClassifyTask;
use crate::tasks::training::classes::ClassFeatureTask;

#[pyclass(frozen, module = "lncfast._core")]
pub struct ClassModel(pub Arc<classes::ClassModel>);

#[pymethods]
impl ClassModel {
    #[new]
    fn new(file: &ModelFile) -> PyResult<Self> {
        Ok(Self(Arc::new(classes::ClassModel::load(&file.0)?)))
    }
}

#[pyfunction]
pub fn classify_task(model: &ClassModel, both_strands: bool) -> Task {
    Task::new(ClassifyTask {
        model: model.0.clone(),
        both_strands,
    })
}

#[pyfunction]
pub fn class_feature_task(model: &FoldModel, longest_folded: usize) -> Task {
    Task::new(ClassFeatureTask {
        fold_model: model.0.clone(),
        longest_folded,
    })
}

/// Learns from the RNAs at `rows` of the pieces of a `class_feature_task`, in that order.
/// The labels and costs are those of all the RNAs.
#[pyfunction]
pub fn fit_base_learners(
    py: Python<'_>,
    pieces: Vec<Py<Piece>>,
    rows: Vec<usize>,
    labels: Vec<usize>,
    sequence_costs: Vec<f32>,
    motif_costs: Vec<f32>,
    classes: usize,
) -> ModelFile {
    let rnas = attachments::<ClassFeatures>(pieces.iter().map(Py::get));
    let labelled = rows.into_iter().map(|row| LabelledRna {
        rna: rnas[row],
        class: labels[row],
        sequence_cost: sequence_costs[row],
        motif_cost: motif_costs[row],
    });
    let mut file = ModelFile(Default::default());
    py.detach(|| BaseLearners::fit(&labelled.collect::<Vec<_>>(), classes).save(&mut file.0));
    file
}

/// The perceptron's inputs for the RNAs at `rows`.
#[pyfunction]
pub fn class_evidence<'py>(
    py: Python<'py>,
    learners: &ModelFile,
    pieces: Vec<Py<Piece>>,
    rows: Vec<usize>,
    classes: usize,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let learners = BaseLearners::load(&learners.0, classes)?;
    let rnas = attachments::<ClassFeatures>(pieces.iter().map(Py::get));
    let values = rows.iter().flat_map(|&row| learners.evidence(rnas[row]));
    PyArray1::from_vec(py, py.detach(|| values.collect())).reshape([rows.len(), learners.width()])
}
