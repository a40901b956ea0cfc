//! What the `universal` model's trees and network are fitted on.

use crate::error::Result;
use crate::input::Batch;
use crate::models::coding::universal::detailed::DetailMeter;
use crate::models::coding::universal::network::NUMBERS;
use crate::models::coding::universal::quick::QuickLook;
use crate::models::coding::universal::{self, Tokens};
use crate::orf::{OrfFinder, OrfSearch};
use crate::output::{Column, Piece, Table, names};
use crate::pipeline::Task;
use crate::proteins::Hiding;
use crate::sequence::{GeneticCode, Strand};

/// What the network reads of each record of a batch.
pub type NetworkInputs = Vec<([f32; NUMBERS], Tokens)>;

/// Tabulates the features of the quick trees, or all but the network's.
pub struct UniversalFeatureTask {
    /// The tables to measure with.
    pub finder: OrfFinder,
    /// What the codons mean.
    pub code: &'static GeneticCode,
    /// Whether to add the detailed features, and attach [`NetworkInputs`] to the piece.
    pub in_detail: bool,
    /// The share of each record whose hits among known proteins are hidden.
    pub hidden_share: f32,
}

impl Task for UniversalFeatureTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let strands: Vec<_> = batch.iter().map(|r| Strand::forward(r.letters)).collect();
        let (mut search, mut meter) = (
            OrfSearch::new(&self.finder, self.code),
            DetailMeter::default(),
        );
        let (mut rows, mut inputs) = (Vec::new(), NetworkInputs::new());
        search.hiding = Hiding(self.hidden_share);
        let looks = QuickLook::at_each(&mut search, &strands, &mut |_, _| (), |_, _, _| ());
        for (&strand, quick) in strands.iter().zip(looks) {
            if !self.in_detail {
                universal::measured(&quick, None, &mut rows);
                continue;
            }
            let look = meter.look(&mut search, strand, quick, true);
            universal::measured(&look.quick, Some(&look), &mut rows);
            let mut numbers =
                (look.quick.features.values().into_iter()).chain(look.features.values());
            let numbers = std::array::from_fn(|_| numbers.next().unwrap_or_default());
            inputs.push((numbers, meter.tokens.clone()));
        }
        let mut measured = crate::models::coding::feature_names(&universal::descriptions());
        measured.truncate(match self.in_detail {
            true => measured.len() - 1,
            false => universal::QUICK_FEATURES,
        });
        let table = Table::new(batch.len()).with("feature", Column::Matrix(rows, names(measured)));
        Ok(Piece::from(table).attaching(inputs))
    }
}
