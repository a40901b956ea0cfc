//! The work that a run can be given.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::classes::ClassModel;
use super::models::{CodingModel, ModelFile};
use crate::features::paper::PaperFeatureTask;

use crate::orf::scan::PairScores;
use crate::orientation::Strands;
use crate::output::RecordTask;
use crate::pipeline;
use crate::predict::training::{CandidateTask, PairCountTask};
use crate::predict::{Extras, Peer, PredictTask, Predictor, Stream};
use crate::sequence::{Batch, GeneticCode};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Task>()?;
    module.add_function(wrap_pyfunction!(record_task, module)?)?;
    module.add_function(wrap_pyfunction!(paper_feature_task, module)?)?;
    module.add_function(wrap_pyfunction!(predict_task, module)?)?;
    module.add_function(wrap_pyfunction!(pair_count_task, module)?)?;
    module.add_function(wrap_pyfunction!(candidate_task, module)?)
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct Task(pub Arc<dyn pipeline::Task>);

impl Task {
    pub fn new(task: impl pipeline::Task + 'static) -> Self {
        Self(Arc::new(task))
    }
}

#[pymethods]
impl Task {
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.columns()
    }

    #[getter]
    fn chunk_bytes(&self) -> usize {
        self.0.chunk_bytes()
    }

    fn with_input_column(&self, names: Vec<String>) -> Self {
        let task = self.0.clone();
        Self::new(pipeline::WithInputColumn { task, names })
    }

    /// The task that streams this one's votes, if it follows its inputs' orientation.
    fn voting(&self) -> Option<Self> {
        (self.0.tracker()).map(|_| Self::new(pipeline::Voting(self.0.clone())))
    }

    /// This task, reading its records as a `Tracker` has decided.
    fn told(&self, runs: Vec<(String, usize)>) -> PyResult<Self> {
        let run = |(name, count): (String, usize)| {
            Ok((Strands::named(&name)?.unwrap_or(Strands::Both), count))
        };
        let runs = runs.into_iter().map(run).collect::<PyResult<_>>()?;
        let task = self.0.clone();
        Ok(Self::new(pipeline::Told { task, runs }))
    }

    /// The piece for no record, which gives an empty table its columns' types.
    fn empty_piece(&self) -> PyResult<super::run::Piece> {
        Ok(super::run::Piece(self.0.process(&Batch::default())?))
    }
}

#[pyfunction]
fn record_task() -> Task {
    Task::new(RecordTask)
}

#[pyfunction]
fn paper_feature_task(genetic_code: i64) -> PyResult<Task> {
    Ok(Task::new(PaperFeatureTask(GeneticCode::numbered(
        genetic_code,
    )?)))
}

/// Read from the attributes of a `lncfast.prediction.Prediction`.
#[derive(FromPyObject)]
struct Wanted {
    streams: Vec<String>,
    min_length: usize,
    min_exons: usize,
    format: PyBackedStr,
    genome: Option<PathBuf>,
    reference: Option<PathBuf>,
    classifier: Option<Py<ClassModel>>,
}

impl Wanted {
    fn checked(self) -> crate::error::Result<Extras> {
        let streams = self.streams.iter().map(|name| Stream::named(name));
        Ok(Extras {
            streams: streams.collect::<Result<_, _>>()?,
            min_length: self.min_length,
            min_exons: self.min_exons,
            peer: Peer::named(&self.format)?,
            with_genes: self.genome.is_some(),
            with_positions: self.reference.is_some(),
            classifier: self.classifier.map(|model| model.get().0.clone()),
        })
    }
}

#[pyfunction]
#[pyo3(signature = (model, strand, threshold, genetic_code, with_features, extras = None))]
fn predict_task(
    model: &CodingModel,
    strand: &str,
    threshold: Option<f32>,
    genetic_code: i64,
    with_features: bool,
    extras: Option<Wanted>,
) -> PyResult<Task> {
    let predictor = Predictor {
        model: model.0.clone(),
        threshold: threshold.unwrap_or(model.0.threshold),
        code: GeneticCode::numbered(genetic_code)?,
    };
    Ok(Task::new(PredictTask {
        predictor,
        strands: Strands::named(strand)?,
        with_features,
        extras: extras.map(Wanted::checked).transpose()?.unwrap_or_default(),
    }))
}

#[pyfunction]
fn pair_count_task(genetic_code: i64) -> PyResult<Task> {
    Ok(Task::new(PairCountTask(GeneticCode::numbered(
        genetic_code,
    )?)))
}

#[pyfunction]
fn candidate_task(tables: &ModelFile, genetic_code: i64) -> PyResult<Task> {
    let code = GeneticCode::numbered(genetic_code)?;
    Ok(Task::new(CandidateTask(PairScores::load(&tables.0)?, code)))
}
