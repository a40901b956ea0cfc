//! From records to calls: scores the strands that are wanted and settles between them.

use std::sync::Arc;

use super::strand::is_clear;
use super::{Model, Reader, Strands};
use crate::orf::{LocatedOrf, Reading, has_open_blocks};
use crate::sequence::{GeneticCode, Record};

/// In an oriented input, the other strand is scored only if this many blocks of 64 lack a stop.
const LONG_ORF_BLOCKS: u32 = 7;

/// The verdict on a record.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    /// It codes for a protein.
    Coding,
    /// It does not.
    Noncoding,
    /// It is empty or mostly ambiguous.
    Unscored,
}

impl Label {
    /// Each label's name, in order.
    pub const NAMES: [&str; 3] = ["coding", "noncoding", "unscored"];
}

/// All that is found for a record.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The verdict.
    pub label: Label,
    /// The probability of coding, to six decimals; NaN if unscored.
    pub probability: f32,
    /// Whether the probability is outside the model's unsure band.
    pub confident: bool,
    /// Whether the other strand, which was not to be reported, looks coding.
    pub codes_in_reverse: bool,
    /// Whether the reverse strand is the one reported.
    pub reverse: bool,
    /// The likeliest ORF of that strand.
    pub orf: Option<LocatedOrf>,
}

impl Call {
    const UNSCORED: Self = Self {
        label: Label::Unscored,
        probability: f32::NAN,
        confident: false,
        codes_in_reverse: false,
        reverse: false,
        orf: None,
    };

    fn doubt(&mut self, codes_in_reverse: bool) {
        self.codes_in_reverse = codes_in_reverse;
        self.confident &= !codes_in_reverse;
    }
}

/// A model and the user's settings.
#[derive(Clone)]
pub struct Predictor {
    /// The model.
    pub model: Arc<Model>,
    /// The least probability that is called coding.
    pub threshold: f32,
    /// What the codons mean.
    pub code: GeneticCode,
}

struct Scored {
    probability: f32,
    orf: Option<LocatedOrf>,
    orf_score: f32,
}

impl Predictor {
    /// Buffers for this model and genetic code.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.model.finder, &self.code)
    }

    /// A call for each record, reading the one at an index as `strands` says.
    pub fn call(&self, records: &[Record], strands: impl Fn(usize) -> Strands) -> Vec<Call> {
        let mut reader = self.reader();
        let mut calls = vec![Call::UNSCORED; records.len()];
        let forward = |index: usize| Reading::forward(records[index].letters);

        let mut indices: Vec<usize> = (0..records.len()).collect();
        indices.retain(|&index| records[index].is_scorable());
        let mut orf_scores = vec![0.0; records.len()];
        let readings: Vec<_> = indices.iter().map(|&index| forward(index)).collect();
        for (&index, scored) in indices.iter().zip(self.score(&mut reader, &readings)) {
            orf_scores[index] = scored.orf_score;
            calls[index] = self.judge(scored.probability, false, scored.orf);
        }

        indices.retain(|&index| match (strands(index), calls[index].label) {
            (Strands::Both, _) => true,
            (Strands::Forward, _) | (_, Label::Coding) => false,
            (Strands::Oriented, _) => {
                calls[index].doubt(has_long_coding_orf(&mut reader, forward(index).flipped()));
                false
            }
            (Strands::Unproven | Strands::Auto, _) => true,
        });
        let readings: Vec<_> = indices
            .iter()
            .map(|&index| forward(index).flipped())
            .collect();
        for (&index, other) in indices.iter().zip(self.score(&mut reader, &readings)) {
            let call = &mut calls[index];
            if strands(index) != Strands::Both {
                call.doubt(other.probability >= self.model.threshold);
                continue;
            }
            // The back of a CDS often looks coding too, and then the better ORF decides.
            let likelier = rounded(other.probability).max(call.probability);
            let both_code =
                rounded(other.probability).min(call.probability) >= self.model.threshold;
            let reverse = match both_code || rounded(other.probability) == call.probability {
                true => other.orf_score > orf_scores[index],
                false => other.probability > call.probability,
            };
            let weighed = likelier * self.model.both_strands_odds;
            let orf = if reverse { other.orf } else { call.orf.take() };
            *call = self.judge(weighed / (weighed + 1.0 - likelier), reverse, orf);
        }
        calls
    }

    fn score(
        &self,
        reader: &mut Reader,
        readings: &[Reading],
    ) -> impl Iterator<Item = Scored> + use<> {
        let (mut rows, mut orfs) = (Vec::new(), Vec::with_capacity(readings.len()));
        for &reading in readings {
            reader.read(reading);
            let trimmed = reader.scan.trimmed;
            let orf =
                reader.choices[0].map(|c| LocatedOrf::new(c.orf, trimmed, reading, &self.code));
            orfs.push((
                orf,
                reader.choices[0].map_or(f32::MIN, |choice| choice.score),
            ));
            self.model.method.note(reader, reading, &mut rows);
        }
        let probabilities = self.model.method.probabilities(reader, readings, &rows);
        let scored = |(probability, (orf, orf_score))| Scored {
            probability,
            orf,
            orf_score,
        };
        probabilities.into_iter().zip(orfs).map(scored)
    }

    fn judge(&self, probability: f32, reverse: bool, orf: Option<LocatedOrf>) -> Call {
        let (probability, [low, high]) = (rounded(probability), self.model.confident);
        let (label, confident) = match probability >= self.threshold {
            true => (Label::Coding, probability >= high),
            false => (Label::Noncoding, probability <= low),
        };
        Call {
            label,
            probability,
            confident,
            codes_in_reverse: false,
            reverse,
            orf,
        }
    }
}

/// To the decimals that are printed, so that a label never contradicts its row.
fn rounded(probability: f32) -> f32 {
    (f64::from((f64::from(probability.clamp(0.0, 1.0)) * 1e6 + 0.5) as i32) / 1e6) as f32
}

fn has_long_coding_orf(reader: &mut Reader, reading: Reading) -> bool {
    reading.letters.len() >= 64 * LONG_ORF_BLOCKS as usize && {
        reader.scan.load(reader.level, reading, reader.code);
        has_open_blocks(reader.level, &reader.scan.bases, LONG_ORF_BLOCKS)
            && is_clear(reader.evidence(reading), 0.0)
    }
}
