//! The work that a run can be given.

use std::sync::Arc;

use pyo3::prelude::*;

use super::classes::ClassModel;
use super::inputs::Input;
use super::lncrnas::LncrnaRules;
use super::models::CodingModel;
use super::orfs::OrfReport;
use super::run::{NoteFields, fields};
use crate::input::{Batch, Context};
use crate::orientation::StrandChoice;
use crate::pipeline::{self, Adapted, Head};
use crate::sequence::GeneticCode;
use crate::tasks::features::FeatureTask;
use crate::tasks::predict::files::File;
use crate::tasks::predict::{Peer, PredictTask, Predictor};
use crate::tasks::records::RecordTask;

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
    fn chunk_bytes(&self) -> usize {
        self.0.chunk_bytes()
    }

    fn with_input_column(&self, names: Vec<String>) -> Self {
        let task = self.0.clone();
        Self::new(pipeline::WithInputColumn {
            task,
            names: names.into(),
        })
    }

    /// The task for any part of the input `whole`, and the notes on that input's head.
    fn for_parts_of(&self, py: Python<'_>, whole: &Input) -> PyResult<(Self, Vec<NoteFields>)> {
        let (whole, chunk_bytes) = (whole.take()?, self.0.chunk_bytes());
        let context = Context::without_threads(chunk_bytes);
        let name = whole.name().to_owned();
        let mut head = Head::new(whole.chunks(&context)?, false);
        Ok(match py.detach(|| self.0.adapt(&name, &mut head)) {
            Some(Adapted { task, note }) => (Self(task), note.iter().map(fields).collect()),
            None => (Self(self.0.clone()), Vec::new()),
        })
    }

    /// The task that streams this one's votes, if it follows its inputs' orientation.
    fn voting(&self) -> Option<Self> {
        (self.0.tracker()).map(|_| Self::new(pipeline::Voting(self.0.clone())))
    }

    /// This task, reading its records as a `Tracker` has decided.
    fn with_known_strands(&self, runs: Vec<(String, usize)>) -> PyResult<Self> {
        let run = |(name, count): (String, usize)| {
            Ok((
                StrandChoice::named(&name)?.unwrap_or(StrandChoice::Both),
                count,
            ))
        };
        let runs = runs.into_iter().map(run).collect::<PyResult<_>>()?;
        let task = self.0.clone();
        Ok(Self::new(pipeline::WithKnownStrands { task, runs }))
    }

    /// The piece for no record, which gives an empty table its columns' types.
    fn empty_piece(&self) -> PyResult<super::run::Piece> {
        Ok(super::run::Piece(self.0.process(&Batch::default())?))
    }
}

#[pyfunction]
pub fn record_task() -> Task {
    Task::new(RecordTask)
}

#[pyfunction]
pub fn lncrnapred_feature_task(genetic_code: i64) -> PyResult<Task> {
    Ok(Task::new(FeatureTask::lncrnapred(GeneticCode::numbered(
        genetic_code,
    )?)))
}

#[pyfunction]
pub fn kmer_task(k: i64, trimmed: bool) -> PyResult<Task> {
    Ok(Task::new(FeatureTask::kmers(k, trimmed)?))
}

#[pyfunction]
#[pyo3(signature = (
    model, *, strand, threshold, genetic_code, is_code_forced, has_annotation, has_reference, classifier,
    lncrnas, format, with_features, files, orfs
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn predict_task(
    model: &CodingModel,
    strand: &str,
    threshold: f32,
    genetic_code: i64,
    is_code_forced: bool,
    has_annotation: bool,
    has_reference: bool,
    classifier: Option<&ClassModel>,
    lncrnas: Option<&LncrnaRules>,
    format: &str,
    with_features: bool,
    files: Vec<String>,
    orfs: Option<&OrfReport>,
) -> PyResult<Task> {
    let (model, code) = (model.0.clone(), GeneticCode::numbered(genetic_code)?);
    let detects_code = !is_code_forced && genetic_code == 1 && model.mitochondria.is_some();
    Ok(Task::new(PredictTask {
        predictor: Predictor {
            model,
            threshold,
            code,
            detects_code,
            with_features,
        },
        is_code_forced,
        samples_code: detects_code,
        strands: StrandChoice::named(strand)?,
        has_annotation,
        has_reference,
        classifier: classifier.map(|model| model.0.clone()),
        lncrnas: lncrnas.map(|rules| rules.0.clone()),
        peer: Peer::named(format)?,
        report: orfs.map(|report| report.0.clone() as _),
        files: files
            .iter()
            .map(|name| File::named(name))
            .collect::<Result<_, _>>()?,
    }))
}

/// The header of the table of genes.
#[pyfunction]
pub fn gene_columns(has_annotation: bool, has_reference: bool) -> Vec<String> {
    crate::tasks::predict::files::genes::table(&[], has_annotation, has_reference).header()
}
