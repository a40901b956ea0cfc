//! Naming ncRNA classes, and what the trainer of class models asks of the core.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use super::models::ModelFile;
use super::structure::FoldModel;
use super::tasks::Task;
use crate::classes::description::{DescribeTask, Description, FEATURES};
use crate::classes::experts::{Experts, Known};
use crate::classes::{Classifier, ClassifyTask};
use crate::error::Error;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("CLASS_FEATURES", FEATURES)?;
    module.add_class::<ClassModel>()?;
    module.add_class::<Descriptions>()?;
    module.add_function(wrap_pyfunction!(classify_task, module)?)?;
    module.add_function(wrap_pyfunction!(describe_task, module)?)
}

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
fn classify_task(model: &ClassModel, both_strands: bool) -> Task {
    Task::new(ClassifyTask {
        classifier: model.0.clone(),
        both_strands,
    })
}

#[pyfunction]
fn describe_task(model: &FoldModel, longest_folded: usize) -> Task {
    Task::new(DescribeTask {
        folder: model.0.clone(),
        longest_folded,
    })
}

/// The RNAs that `describe_task` streamed.
#[pyclass(frozen, module = "lncfast._core")]
struct Descriptions(Vec<Description>);

#[pymethods]
impl Descriptions {
    #[new]
    fn new(json: &[u8]) -> PyResult<Self> {
        let rnas = serde_json::Deserializer::from_slice(json).into_iter();
        let rnas = rnas.collect::<Result<_, _>>();
        Ok(Self(rnas.map_err(|e| Error::Internal(e.to_string()))?))
    }

    /// The experts' arrays, from the place, the class and the two costs of each RNA to learn from.
    fn fit_experts(
        &self,
        py: Python<'_>,
        examples: Vec<(usize, usize, [f32; 2])>,
        classes: usize,
    ) -> ModelFile {
        let known = examples.into_iter().map(|(at, class, costs)| Known {
            rna: &self.0[at],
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
        let rows = places.iter().flat_map(|&at| experts.evidence(&self.0[at]));
        PyArray1::from_vec(py, py.detach(|| rows.collect()))
            .reshape([places.len(), experts.width()])
    }
}
