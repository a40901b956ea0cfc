//! What the `universal` model's trees and network are fitted on.

use crate::error::Result;
use crate::input::Batch;
use crate::models::coding::universal::detailed::{DetailMeter, DetailedFeatures};
use crate::models::coding::universal::network::NUMBERS;
use crate::models::coding::universal::quick::{QuickFeatures, QuickLook};
use crate::models::coding::universal::{self, Tokens};
use crate::orf::{OrfFinder, OrfSearch};
use crate::output::{Column, Piece, Table, names};
use crate::pipeline::Task;
use crate::sequence::{GeneticCode, Strand};

/// What the network reads of each record of a batch.
pub type NetworkInputs = Vec<([f32; NUMBERS], Tokens)>;

/// Tabulates the quick features, or all but the network's.
pub struct UniversalFeatureTask {
    /// The tables to measure with.
    pub finder: OrfFinder,
    /// What the codons mean.
    pub code: GeneticCode,
    /// Whether to add the detailed features, and attach [`NetworkInputs`] to the piece.
    pub in_detail: bool,
}

impl Task for UniversalFeatureTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let strands: Vec<_> = batch.iter().map(|r| Strand::forward(r.letters)).collect();
        let (mut search, mut meter) = (
            OrfSearch::new(&self.finder, &self.code),
            DetailMeter::default(),
        );
        let (mut rows, mut inputs) = (Vec::new(), NetworkInputs::new());
        let looks = QuickLook::at_each(&mut search, &strands, &mut |_, _| ());
        for (&strand, look) in strands.iter().zip(&looks) {
            rows.extend(look.features.values());
            if self.in_detail {
                rows.extend(meter.measure(&mut search, strand, look).values());
                inputs.extend(rows.last_chunk().map(|row| (*row, meter.tokens.clone())));
            }
        }
        let detailed = if self.in_detail {
            DetailedFeatures::DESCRIPTIONS
        } else {
            &[]
        };
        let measured = universal::names(&[QuickFeatures::DESCRIPTIONS, detailed].concat());
        let table = Table::new(batch.len()).with("feature", Column::Matrix(rows, names(measured)));
        Ok(Piece::from(table).attaching(inputs))
    }
}
