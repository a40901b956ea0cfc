//! The settings of `lncfast orfs`.

use std::sync::Arc;

use pyo3::prelude::*;

use super::inputs::Homologs;
use crate::tasks::orfs;

#[pyclass(frozen, module = "lncfast._core")]
pub struct OrfReport(pub Arc<orfs::OrfReport>);

#[pymethods]
impl OrfReport {
    #[new]
    fn new(
        all_from: Option<usize>,
        homologs: Option<&Homologs>,
        on_genome: bool,
        files: Vec<String>,
    ) -> PyResult<Self> {
        let files = files.iter().map(|name| orfs::OrfReport::file(name));
        Ok(Self(Arc::new(orfs::OrfReport {
            all_from,
            homologs: homologs.map(|hits| hits.0.clone()),
            on_genome,
            files: files.collect::<Result<_, _>>()?,
        })))
    }
}
