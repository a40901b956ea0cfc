//! The numbers that a report's histograms count.

use super::Finding;
use crate::features::Counter;
use crate::sequence::Bases;

type Measure = fn(&Finding, f32) -> f32;

/// Each number's name, and how it follows from a finding and its period-3 signal to noise.
pub(crate) const MEASURES: [(&str, Measure); 5] = [
    ("label", |found, _| found.call.label as u8 as f32),
    ("coding_probability", |found, _| found.call.probability),
    ("length", |found, _| found.record.letters.len() as f32),
    ("orf_length", |found, _| {
        found
            .call
            .orf()
            .map_or(f32::NAN, |orf| orf.span.len() as f32)
    }),
    ("snr", |_, snr| snr),
];

/// For each record, the [`MEASURES`] as native `f32`. They are a stream, so a cluster can send them.
pub(super) fn measures(all: &[Finding]) -> Vec<u8> {
    let (level, mut bases, mut counter) =
        (crate::simd::level(), Bases::default(), Counter::default());
    let row = |found: &Finding| {
        // Both strands have the same spectrum.
        bases.load(level, found.record.letters, false, 0);
        let snr = counter.count(level, &bases).signal_to_noise();
        MEASURES.map(|(_, measure)| measure(found, snr))
    };
    bytemuck::cast_slice(&all.iter().map(row).collect::<Vec<_>>()).to_vec()
}

type Optional = fn(&Finding) -> Option<f32>;

/// What a catalogue's report compares lncRNAs with mRNAs by.
pub(crate) const CATALOGUE_MEASURES: [(&str, Optional); 5] = [
    ("is_lncrna", |found| Some(f32::from(found.is_lncrna()))),
    ("length", |found| Some(found.record.letters.len() as f32)),
    (
        "exons",
        |found| Some(found.transcript()?.exons.len() as f32),
    ),
    ("tpm", |found| found.transcript()?.expression()[0]),
    ("coverage", |found| found.transcript()?.expression()[1]),
];

/// For each lncRNA and each mRNA, those as native `f32`, with NaN for what it lacks.
pub(super) fn catalogue_measures(all: &[Finding]) -> Vec<u8> {
    let chosen = all
        .iter()
        .filter(|found| found.is_lncrna() || found.is_coding());
    let values =
        chosen.flat_map(|found| CATALOGUE_MEASURES.map(|(_, of)| of(found).unwrap_or(f32::NAN)));
    values.flat_map(f32::to_ne_bytes).collect()
}
