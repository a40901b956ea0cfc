//! One strand of one sequence, as a model reads it.

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::inputs::Text;
use super::models::CodingModel;
use crate::orf::Reading;
use crate::predict::Predictor;
use crate::sequence::GeneticCode;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<StrandView>()
}

#[pyclass(frozen, module = "lncfast._core")]
struct StrandView {
    predictor: Predictor,
    letters: Text,
    reverse: bool,
}

impl StrandView {
    fn reading(&self) -> Reading<'_> {
        Reading {
            letters: self.letters.as_ref(),
            reverse: self.reverse,
        }
    }
}

#[pymethods]
impl StrandView {
    #[new]
    fn new(model: &CodingModel, letters: Text, reverse: bool, genetic_code: i64) -> PyResult<Self> {
        let predictor = Predictor {
            model: model.0.clone(),
            threshold: model.0.threshold,
            code: GeneticCode::numbered(genetic_code)?,
        };
        Ok(Self {
            predictor,
            letters,
            reverse,
        })
    }

    /// Each ORF's 0-based, half-open span, and whether it has a start and a stop.
    fn orfs(&self, py: Python<'_>) -> Vec<(usize, usize, bool, bool)> {
        let orfs = py.detach(|| self.predictor.orfs(self.reading()));
        orfs.into_iter()
            .map(|orf| (orf.span.start, orf.span.end, orf.has_start, orf.has_stop))
            .collect()
    }

    fn codon_scores<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        let scores = py.detach(|| self.predictor.codon_scores(self.reading()));
        PyArray1::from_vec(py, scores)
    }

    fn what_if<'py>(
        &self,
        variants: PyReadonlyArray1<'py, f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (py, rows) = (variants.py(), variants.as_slice()?);
        let probabilities = py.detach(|| self.predictor.what_if(self.reading(), rows));
        Ok(PyArray1::from_vec(py, probabilities))
    }
}
