//! Model files, and the evaluators that they are loaded into.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use safetensors::Dtype;

use crate::model_file::{self, damaged};
use crate::models::coding;
use crate::scoring::{Svm, Trees};

#[derive(FromPyObject)]
enum Array<'py> {
    Byte(PyReadonlyArray1<'py, u8>),
    Short(PyReadonlyArray1<'py, i16>),
    Long(PyReadonlyArray1<'py, i32>),
    Float(PyReadonlyArray1<'py, f32>),
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct ModelFile(pub model_file::ModelFile);

#[pymethods]
impl ModelFile {
    #[new]
    fn new(header: &str, arrays: HashMap<String, Array<'_>>) -> PyResult<Self> {
        let mut file = model_file::ModelFile::default();
        file.header = serde_json::from_str(header).map_err(damaged)?;
        for (name, array) in &arrays {
            match array {
                Array::Byte(values) => file.insert(name, values.as_slice()?),
                Array::Short(values) => file.insert(name, values.as_slice()?),
                Array::Long(values) => file.insert(name, values.as_slice()?),
                Array::Float(values) => file.insert(name, values.as_slice()?),
            }
        }
        Ok(Self(file))
    }

    #[staticmethod]
    fn from_bytes(content: PyBackedBytes) -> PyResult<Self> {
        Ok(Self(model_file::ModelFile::sharing(&Bytes::from_owner(
            content,
        ))?))
    }

    /// A shipped model, which is read through the page cache and shared by all processes.
    #[staticmethod]
    fn mapped(path: PathBuf) -> PyResult<Self> {
        // SAFETY: nothing writes into an installed package's files; an upgrade replaces them.
        let content = unsafe { memmap2::Mmap::map(&std::fs::File::open(path)?) }?;
        Ok(Self(model_file::ModelFile::sharing(&Bytes::from_owner(
            content,
        ))?))
    }

    fn has_arrays(&self, prefix: &str) -> bool {
        self.0.contents().any(|(name, _)| name.starts_with(prefix))
    }

    /// A file with the arrays of `other` whose names start with `prefix` added.
    fn with_arrays_of(&self, other: &Self, prefix: &str) -> Self {
        let mut file = self.0.clone();
        file.borrow_arrays(&other.0, prefix);
        Self(file)
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        Ok(self.0.to_bytes()?)
    }

    fn header(&self) -> PyResult<String> {
        Ok(serde_json::to_string(&self.0.header).map_err(damaged)?)
    }

    #[pyo3(signature = (prefix = ""))]
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        prefix: &str,
    ) -> PyResult<HashMap<&str, Bound<'py, PyAny>>> {
        let array = |name, kind| -> PyResult<_> {
            Ok(match kind {
                Dtype::U8 => PyArray1::from_vec(py, self.0.array::<u8>(name)?).into_any(),
                Dtype::I16 => PyArray1::from_vec(py, self.0.array::<i16>(name)?).into_any(),
                Dtype::I32 => PyArray1::from_vec(py, self.0.array::<i32>(name)?).into_any(),
                _ => PyArray1::from_vec(py, self.0.array::<f32>(name)?).into_any(),
            })
        };
        self.0
            .contents()
            .filter(|(name, _)| name.starts_with(prefix))
            .map(|(name, kind)| Ok((name, array(name, kind)?)))
            .collect()
    }

    /// The sums of the trees called `name` for each row, row after row.
    fn tree_sums<'py>(
        &self,
        name: &str,
        rows: PyReadonlyArray2<'py, f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let trees = Trees::load(&self.0, name, rows.shape()[1])?;
        Ok(by_row(&rows, |values| {
            trees.sums(crate::simd::level(), values)
        }))
    }

    /// The score that the SVM called `name` gives each row.
    fn svm_scores<'py>(
        &self,
        name: &str,
        rows: PyReadonlyArray2<'py, f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let svm = Svm::load(&self.0, name)?;
        if rows.shape()[1] != svm.width() {
            return Err(damaged("the rows do not fit the SVM").into());
        }
        Ok(by_row(&rows, |values| {
            svm.scores(crate::simd::level(), values.chunks(svm.width()))
        }))
    }
}

/// What `score` makes of a matrix's values, row after row. Other Python threads run meanwhile.
pub fn by_row<'py>(
    rows: &PyReadonlyArray2<'py, f32>,
    score: impl FnOnce(&[f32]) -> Vec<f32> + Send,
) -> Bound<'py, PyArray1<f32>> {
    let view = rows.as_array();
    let in_order = view.as_standard_layout();
    let values = in_order.as_slice().unwrap_or_default();
    PyArray1::from_vec(rows.py(), rows.py().detach(|| score(values)))
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct CodingModel(pub Arc<coding::CodingModel>);

#[pymethods]
impl CodingModel {
    #[new]
    fn new(file: &ModelFile) -> PyResult<Self> {
        Ok(Self(Arc::new(coding::CodingModel::load(&file.0)?)))
    }
}
