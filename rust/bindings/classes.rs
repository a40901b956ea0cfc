//! ClassCall ncRNA classes, and what the trainer of class models asks of the core.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use super::models::ModelFile;
use super::run::{Piece, attachments};
use super::structure::FoldModel;
use super::tasks::Task;
use crate::models::classes::Classifier;
use crate::models::classes::description::Description;
use crate::models::classes::experts::{Experts, Known};
use crate::tasks::classify::ClassifyTask;
use crate::tasks::training::classes::DescribeTask;

#[pyclass(frozen, module = "lncfast._core")]
pub struct ClassModel(pub Arc<Classifier>);

#[pymethods]
impl ClassModel {
    #[new]
    fn new(file: &ModelFile) -> PyResult<Self> {
        Ok(Self(Arc::new(Classifier::load(&file.0)?)))
    }
}

#[pyfunction]
pub fn classify_task(model: &ClassModel, both_strands: bool) -> Task {
    Task::new(ClassifyTask {
        classifier: model.0.clone(),
        both_strands,
    })
}

#[pyfunction]
pub fn describe_task(model: &FoldModel, longest_folded: usize) -> Task {
    Task::new(DescribeTask {
        folder: model.0.clone(),
        longest_folded,
    })
}

/// The RNAs that `describe_task` attached to its pieces.
#[pyclass(frozen, module = "lncfast._core")]
pub struct Descriptions(Vec<Py<Piece>>);

impl Descriptions {
    fn all(&self) -> Vec<&Description> {
        attachments(self.0.iter().map(Py::get))
    }
}

#[pymethods]
impl Descriptions {
    #[new]
    fn new(pieces: Vec<Py<Piece>>) -> Self {
        Self(pieces)
    }

    /// The experts' arrays, from the place, the class and the two costs of each RNA to learn from.
    fn fit_experts(
        &self,
        py: Python<'_>,
        examples: Vec<(usize, usize, [f32; 2])>,
        classes: usize,
    ) -> ModelFile {
        let all = self.all();
        let known = examples.into_iter().map(|(at, class, costs)| Known {
            rna: all[at],
            class,
            costs,
        });
        let mut file = crate::model_file::ModelFile::default();
        py.detach(|| Experts::fit(&known.collect::<Vec<_>>(), classes).save(&mut file));
        ModelFile(file)
    }

    /// The network's inputs for the RNAs at `places`.
    fn evidence<'py>(
        &self,
        py: Python<'py>,
        experts: &ModelFile,
        classes: usize,
        places: Vec<usize>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let experts = Experts::load(&experts.0, classes)?;
        let all = self.all();
        let rows = places.iter().flat_map(|&at| experts.evidence(all[at]));
        PyArray1::from_vec(py, py.detach(|| rows.collect()))
            .reshape([places.len(), experts.width()])
    }
}
