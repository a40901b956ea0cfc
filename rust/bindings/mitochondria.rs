//! What the recipe for genetic codes needs of the core.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use super::inputs::Text;
use super::models::ModelFile;
use crate::models::coding::mitochondria::{FEATURES, Tables};
use crate::orf::Scan;
use crate::sequence::{GeneticCode, Strand};

/// A row for each stretch that passes the screen: the index of its sequence, where it
/// starts and ends there, and its features.
#[pyfunction]
pub fn mitochondrial_stretches<'py>(
    py: Python<'py>,
    tables: &ModelFile,
    sequences: Vec<Text>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let (tables, level) = (Tables::load(&tables.0)?, crate::simd::level());
    let (mut scan, mut rows) = (Scan::default(), Vec::new());
    py.detach(|| {
        for (index, letters) in sequences.iter().map(Text::as_ref).enumerate() {
            scan.load(level, Strand::forward(letters), GeneticCode::standard());
            for (span, features) in tables.measure(level, &scan) {
                rows.extend(
                    [index, scan.trimmed + span.start, scan.trimmed + span.end].map(|n| n as f32),
                );
                rows.extend(features);
            }
        }
    });
    let shape = [rows.len() / (3 + FEATURES), 3 + FEATURES];
    PyArray1::from_vec(py, rows).reshape(shape)
}
