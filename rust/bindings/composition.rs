//! K-mer shares, and what else training measures: sketches, biotypes and SVM scores.

use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use super::models::ModelFile;
use super::tasks::Task;
use crate::annotation::BiotypeTask;
use crate::features::kmers::KmerTask;
use crate::features::sketch::SketchTask;
use crate::model_file::damaged;
use crate::scoring::Svm;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(kmer_task, module)?)?;
    module.add_function(wrap_pyfunction!(biotype_task, module)?)?;
    module.add_function(wrap_pyfunction!(sketch_task, module)?)?;
    module.add_function(wrap_pyfunction!(svm_scores, module)?)
}

#[pyfunction]
fn kmer_task(k: i64, trimmed: bool) -> PyResult<Task> {
    Ok(Task::new(KmerTask::new(k, trimmed)?))
}

#[pyfunction]
fn biotype_task() -> Task {
    Task::new(BiotypeTask)
}

#[pyfunction]
fn sketch_task() -> Task {
    Task::new(SketchTask)
}

/// The score that the SVM called `name` gives each of the contiguous `rows`.
#[pyfunction]
fn svm_scores<'py>(
    file: &ModelFile,
    name: &str,
    rows: PyReadonlyArray2<'py, f32>,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let svm = Svm::load(&file.0, name)?;
    if rows.shape()[1] != svm.width() || !rows.is_c_contiguous() {
        return Err(damaged("the rows do not fit the SVM").into());
    }
    let by_row = rows.as_slice()?.chunks(svm.width());
    let scores = rows
        .py()
        .detach(|| svm.scores(crate::simd::level(), by_row));
    Ok(PyArray1::from_vec(rows.py(), scores))
}
