//! The numbers that a report's histograms count.

use super::Call;
use crate::features::Counter;
use crate::sequence::{Bases, Record};

/// For each record, five native `f32`: its label's number, probability, length, ORF length or
/// NaN, and period-3 signal to noise. `python/lncfast/reports/runs.py` reads them.
pub(super) fn rows(records: &[Record], calls: &[Call]) -> Vec<u8> {
    let (level, mut bases, mut counter) =
        (crate::simd::level(), Bases::default(), Counter::default());
    let mut rows = Vec::with_capacity(records.len());
    for (record, call) in records.iter().zip(calls) {
        // Both strands have the same spectrum.
        bases.load(level, record.letters, false, 0);
        rows.push([
            call.label as u8 as f32,
            call.probability,
            record.letters.len() as f32,
            call.orf.as_ref().map_or(f32::NAN, |o| o.span.len() as f32),
            counter.count(level, &bases).signal_to_noise(),
        ]);
    }
    bytemuck::cast_slice(&rows).to_vec()
}
