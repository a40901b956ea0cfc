//! Genes without an annotation.
//!
//! A gene's isoforms may lie anywhere in a file. So a first pass lists the genes that have a coding
//! isoform, each as a number, and the second pass is given that list.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Call, CallMemory, Label};
use crate::input::{Batch, GeneMap, gene_in_id};

/// How transcripts form genes, and which of those code.
pub struct FastaGenes {
    /// The user's table. Without one, the transcripts' ids name their genes.
    pub map: Option<Arc<GeneMap>>,
    /// Which of the whole run's inputs is the first of this job, which may be part of a cluster's.
    pub first_input: usize,
    /// The numbers of the genes that have a coding isoform; none during the first pass.
    pub coding: Option<HashSet<u64>>,
    /// The calls of the first pass, unless a cluster makes them.
    pub memory: Option<Arc<CallMemory>>,
}

/// The gene of one transcript.
#[derive(Debug, Clone, Copy)]
pub struct FastaGene<'a> {
    /// The transcript's own, if nothing names its gene.
    pub id: &'a [u8],
    /// Whether anything does.
    pub is_named: bool,
    /// It stands for the gene. Two assemblies use the same ids, so each input has its own genes.
    pub number: u64,
}

impl FastaGenes {
    /// Whether a gene has a coding isoform.
    pub fn codes(&self, gene: FastaGene) -> bool {
        self.coding.iter().any(|all| all.contains(&gene.number))
    }

    /// The first pass's result for a batch: the numbers of its coding records' genes.
    pub(super) fn coding_numbers(&self, batch: &Batch, calls: &[Call]) -> Vec<u8> {
        let records = batch.iter().zip(calls);
        let coding = records.filter(|(_, call)| call.label == Label::Coding);
        let genes = coding.map(|(record, _)| self.gene_of(record.id(), batch.input));
        numbers(genes.filter(|gene| gene.is_named))
    }

    /// The gene of the transcript with this id, in one of the job's inputs.
    pub fn gene_of<'a>(&'a self, id: &'a [u8], input: usize) -> FastaGene<'a> {
        let (named, input) = match &self.map {
            Some(map) => (map.gene_of(id), None),
            None => (gene_in_id(id), Some(self.first_input + input)),
        };
        let (id, mut hasher) = (named.unwrap_or(id), DefaultHasher::new());
        (id, named.is_some(), input).hash(&mut hasher);
        FastaGene {
            id,
            is_named: named.is_some(),
            number: hasher.finish(),
        }
    }
}

/// The genes' numbers as a stream, with few repeats.
pub(super) fn numbers<'a>(genes: impl Iterator<Item = FastaGene<'a>>) -> Vec<u8> {
    let mut numbers: Vec<u64> = genes.map(|gene| gene.number).collect();
    numbers.dedup();
    numbers.into_iter().flat_map(u64::to_ne_bytes).collect()
}
