//! The rules for a lncRNA, and what they consult.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyArray1;
use pyo3::prelude::*;

use super::classes::ClassModel;
use super::inputs::{Homologs, Input, Text};
use super::models::ModelFile;
use crate::input::{self, Context, gene_in_id};
use crate::models::housekeeping;
use crate::pipeline::Head;
use crate::tasks::predict;

#[pyclass(frozen, module = "lncfast._core")]
pub struct Screen(Arc<housekeeping::Screen>);

#[pymethods]
impl Screen {
    #[new]
    fn new(file: &ModelFile) -> PyResult<Self> {
        Ok(Self(housekeeping::Screen::load(&file.0)?.into()))
    }

    fn knows(&self, letters: Text) -> bool {
        self.0.knows(letters.as_ref())
    }
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct GeneMap(Arc<input::GeneMap>);

#[pymethods]
impl GeneMap {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Ok(Self(py.detach(|| input::GeneMap::read(&path))?.into()))
    }
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct CallMemory(Arc<predict::CallMemory>);

#[pymethods]
impl CallMemory {
    #[new]
    fn new() -> Self {
        Self(Arc::default())
    }
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct FastaGenes(Arc<predict::FastaGenes>);

#[pymethods]
impl FastaGenes {
    /// `coding` is the stream `coding_genes` of the first pass, or none for that pass.
    #[new]
    fn new(
        map: Option<&GeneMap>,
        first_input: usize,
        coding: Option<&[u8]>,
        memory: Option<&CallMemory>,
    ) -> Self {
        let numbers = |bytes: &[u8]| {
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u64::from_le_bytes)
                .collect()
        };
        Self(Arc::new(predict::FastaGenes {
            map: map.map(|map| map.0.clone()),
            first_input,
            coding: coding.map(numbers),
            memory: memory.map(|memory| memory.0.clone()),
        }))
    }
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct LncrnaRules(pub Arc<predict::LncrnaRules>);

#[pymethods]
impl LncrnaRules {
    #[new]
    #[pyo3(signature = (
        *, keep, min_length, min_exons, min_tpm, min_coverage, confident_only, screen, classifier,
        homologs, genes
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        keep: Vec<String>,
        min_length: usize,
        min_exons: usize,
        min_tpm: Option<f32>,
        min_coverage: Option<f32>,
        confident_only: bool,
        screen: &Screen,
        classifier: &ClassModel,
        homologs: Option<&Homologs>,
        genes: Option<&FastaGenes>,
    ) -> PyResult<Self> {
        Ok(Self(Arc::new(predict::LncrnaRules {
            applied: predict::LncrnaRules::all_but(&keep)?,
            min_length,
            min_exons,
            min_expression: [min_tpm, min_coverage],
            confident_only,
            screen: screen.0.clone(),
            classifier: classifier.0.clone(),
            homologs: homologs.map(|hits| hits.0.clone()),
            genes: genes.map(|genes| genes.0.clone()),
        })))
    }
}

/// Whether the id of any of an input's first records names a gene.
#[pyfunction]
pub fn ids_name_genes(py: Python<'_>, input: &Input) -> PyResult<bool> {
    /// About so many bytes of records are looked at.
    const HEAD: usize = 1 << 20;
    let input = input.take()?;
    Ok(py.detach(|| {
        // The run itself reports any fault.
        input
            .chunks(&Context::without_threads(HEAD))
            .is_ok_and(|chunks| {
                let names_gene = |(batch, _): (&input::Batch, _)| {
                    batch.iter().any(|record| gene_in_id(record.id()).is_some())
                };
                Head::new(chunks, false)
                    .next_batch()
                    .is_some_and(names_gene)
            })
    }))
}

#[pyfunction]
pub fn gene_of_id(id: Text) -> Option<String> {
    gene_in_id(id.as_ref()).map(|gene| String::from_utf8_lossy(gene).into())
}

/// The filter of the words of RNAs, each of which counts as often as its number says.
#[pyfunction]
pub fn housekeeping_filter(py: Python<'_>, rnas: Vec<(Text, u32)>) -> Bound<'_, PyArray1<u8>> {
    let rnas = rnas
        .iter()
        .map(|(letters, weight)| (letters.as_ref(), *weight));
    PyArray1::from_vec(py, py.detach(|| housekeeping::filter_of(rnas)))
}
