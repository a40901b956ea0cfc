//! One strand of one sequence, as a model reads it.

use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::inputs::Text;
use super::models::{CodingModel, by_row};
use crate::sequence::GeneticCode;
use crate::sequence::Strand;
use crate::tasks::predict::Predictor;

#[pyclass(frozen, module = "lncfast._core")]
pub struct StrandView {
    predictor: Predictor,
    letters: Text,
    reverse: bool,
}

impl StrandView {
    fn strand(&self) -> Strand<'_> {
        Strand {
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
            detects_code: false,
            with_features: false,
        };
        Ok(Self {
            predictor,
            letters,
            reverse,
        })
    }

    /// Each ORF's 0-based, half-open span, and whether it has a start and a stop.
    fn orfs(&self, py: Python<'_>) -> Vec<(usize, usize, bool, bool)> {
        let orfs = py.detach(|| self.predictor.orfs(self.strand()));
        orfs.into_iter()
            .map(|orf| (orf.span.start, orf.span.end, orf.has_start, orf.has_stop))
            .collect()
    }

    /// 0-based and half-open too.
    fn known_stretches(&self, py: Python<'_>) -> Vec<(usize, usize)> {
        let spans = py.detach(|| self.predictor.known_stretches(self.strand()));
        spans
            .into_iter()
            .map(|span| (span.start, span.end))
            .collect()
    }

    fn codon_scores<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        let scores = py.detach(|| self.predictor.codon_scores(self.strand()));
        PyArray1::from_vec(py, scores)
    }

    /// The strand's score if its features were each of `rows` in turn.
    fn what_if<'py>(&self, rows: PyReadonlyArray2<'py, f32>) -> Bound<'py, PyArray1<f32>> {
        let method = &self.predictor.model.method;
        by_row(&rows, |rows| {
            method.what_if(&mut self.predictor.search(), self.strand(), rows)
        })
    }

    #[getter]
    fn score_unit(&self) -> &'static str {
        self.predictor.model.method.score_unit()
    }
}
