//! Functions of one sequence.

use numpy::PyArray1;
use pyo3::prelude::*;

use super::inputs::Text;
use crate::features::power_spectrum;
use crate::sequence::{GeneticCode, Translator};

#[pyfunction]
pub fn spectrum(py: Python<'_>, letters: Text) -> Bound<'_, PyArray1<f64>> {
    PyArray1::from_vec(py, py.detach(|| power_spectrum(letters.as_ref())))
}

/// The indices of the texts that may be more than one bare sequence: those with white space or
/// punctuation, and `short` ones with anything but the common letters.
#[pyfunction]
pub fn irregular_texts(py: Python<'_>, texts: Vec<Text>, short: usize) -> Vec<usize> {
    let is_irregular = |text: &[u8]| match text.len() > short {
        true => text.iter().fold(u8::MAX, |least, &byte| least.min(byte)) < b'0',
        false => !text
            .iter()
            .all(|byte| b"ACGTUN".contains(&byte.to_ascii_uppercase())),
    };
    let indices = 0..texts.len();
    py.detach(|| {
        indices
            .filter(|&at| is_irregular(texts[at].as_ref()))
            .collect()
    })
}

#[pyfunction]
pub fn reverse_complement(letters: Text) -> String {
    let mut letters = letters.as_ref().to_vec();
    crate::sequence::reverse_complement(&mut letters);
    String::from_utf8_lossy(&letters).into()
}

#[pyfunction]
pub fn translate(letters: Text, genetic_code: i64) -> PyResult<String> {
    let code = GeneticCode::numbered(genetic_code)?;
    let mut translator = Translator::default();
    Ok(String::from_utf8_lossy(translator.translate(letters.as_ref(), code)).into())
}
