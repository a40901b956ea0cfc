//! Functions of one sequence.

use numpy::PyArray1;
use pyo3::prelude::*;

use super::inputs::Text;
use crate::features::power_spectrum;
use crate::sequence::GeneticCode;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(spectrum, module)?)?;
    module.add_function(wrap_pyfunction!(translate, module)?)
}

#[pyfunction]
fn spectrum(py: Python<'_>, letters: Text) -> Bound<'_, PyArray1<f64>> {
    PyArray1::from_vec(py, py.detach(|| power_spectrum(letters.as_ref())))
}

#[pyfunction]
fn translate(letters: Text, genetic_code: i64) -> PyResult<String> {
    let code = GeneticCode::numbered(genetic_code)?;
    Ok(code.translate(letters.as_ref()).map(char::from).collect())
}
