//! Our calls in the tables of CPC2 and CPAT, for the tools that import those.

use std::sync::Arc;

use super::sequences::{orf_letters, without_stop};
use super::{Call, Label, Predictor, Reader};
use crate::error::{Error, Result};
use crate::features::Counter;
use crate::features::fickett::{Intervals, fickett};
use crate::features::isoelectric::isoelectric_point;
use crate::orf::{LocatedOrf, Reading};
use crate::output::{Column, Table};
use crate::sequence::conversion::Translator;
use crate::sequence::{Bases, Record};

/// A peer's layout of the table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Peer {
    /// CPC2's default eight columns.
    Cpc2,
    /// The table of CPAT 1 and 2, whose header leaves the id out.
    Cpat,
}

impl Peer {
    /// The peer that a format names; none for our own.
    pub fn named(format: &str) -> Result<Option<Self>> {
        match format {
            "lncfast" => Ok(None),
            "cpc2" => Ok(Some(Self::Cpc2)),
            "cpat" => Ok(Some(Self::Cpat)),
            _ => Err(Error::Usage(format!(
                "format must be lncfast, cpc2 or cpat, not {format:?}"
            ))),
        }
    }

    pub(super) fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Cpc2 => &[
                "#ID",
                "transcript_length",
                "peptide_length",
                "Fickett_score",
                "pI",
                "ORF_integrity",
                "coding_probability",
                "label",
            ],
            Self::Cpat => &[
                "id",
                "mRNA_size",
                "ORF_size",
                "Fickett_score",
                "Hexamer_score",
                "coding_prob",
            ],
        }
    }

    /// A row for each record that was scored.
    pub(super) fn tabulate(
        self,
        records: &[Record],
        calls: &[Call],
        predictor: &Predictor,
    ) -> Table {
        let scored = records
            .iter()
            .zip(calls)
            .filter(|(_, call)| call.label != Label::Unscored);
        let scored: Vec<_> = scored.collect();
        let mut scorer = Scorer {
            reader: predictor.reader(),
            counter: Counter::default(),
            bases: Bases::default(),
            translator: Translator::default(),
        };
        let mut flipped = Vec::new();
        let (ficketts, others) = scored
            .iter()
            .map(|(record, call)| {
                let orf = call.orf.as_ref();
                let letters = orf.map(|orf| orf_letters(record, orf, call.reverse, &mut flipped));
                let reading = Reading {
                    letters: record.letters,
                    reverse: call.reverse,
                };
                match (self, orf.zip(letters)) {
                    (Self::Cpc2, found) => (
                        scorer.fickett(reading, Intervals::Published),
                        found.map_or(0.0, |(orf, letters)| {
                            scorer.isoelectric(without_stop(letters, orf))
                        }),
                    ),
                    (Self::Cpat, Some((orf, letters))) => (
                        scorer.fickett(Reading::forward(letters), Intervals::Cpat),
                        scorer.hexamer(reading, orf),
                    ),
                    (Self::Cpat, None) => (0.0, 0.0),
                }
            })
            .unzip();
        let calls = || scored.iter().map(|(_, call)| call);
        let of_orf = |absent, value: &dyn Fn(&LocatedOrf) -> i64| {
            Column::Integer(
                calls()
                    .map(|call| call.orf.as_ref().map_or(absent, value))
                    .collect(),
            )
        };
        let unit = if self == Self::Cpc2 { 3 } else { 1 };
        let mut columns = vec![
            Column::Text(scored.iter().map(|(record, _)| record.id()).collect()),
            Column::Integer(scored.iter().map(|(r, _)| r.letters.len() as i64).collect()),
            of_orf(0, &|orf| orf.span.len() as i64 / unit),
            Column::Decimal(ficketts),
            Column::Decimal(others),
        ];
        if self == Self::Cpc2 {
            columns.push(of_orf(-1, &|orf| {
                if orf.has_start && orf.has_stop { 1 } else { -1 }
            }));
        }
        columns.push(Column::Decimal(
            calls().map(|call| call.probability).collect(),
        ));
        if self == Self::Cpc2 {
            let labels = calls().map(|call| call.label as u16).collect();
            columns.push(Column::Category(
                labels,
                Arc::new(Label::NAMES.map(String::from)),
            ));
        }
        Table {
            rows: scored.len(),
            columns,
        }
    }
}

/// Buffers for the scores that only these tables show.
struct Scorer<'a> {
    reader: Reader<'a>,
    counter: Counter,
    bases: Bases,
    translator: Translator,
}

impl Scorer<'_> {
    fn fickett(&mut self, reading: Reading, intervals: Intervals) -> f32 {
        let level = self.reader.level;
        self.bases.load(level, reading.letters, reading.reverse, 0);
        fickett(
            &self.counter.count(level, &self.bases),
            reading.letters.len(),
            intervals,
        )
    }

    fn isoelectric(&mut self, codons: &[u8]) -> f32 {
        isoelectric_point(
            self.translator
                .translate(self.reader.level, codons, self.reader.code),
        )
    }

    /// The mean log-odds of the ORF's in-frame hexamers, by the model's own table.
    fn hexamer(&mut self, reading: Reading, orf: &LocatedOrf) -> f32 {
        self.reader.score(reading);
        let scan = &self.reader.scan;
        let start = match reading.reverse {
            false => orf.span.start,
            true => reading.letters.len() - orf.span.end,
        };
        // An open end may run into a tail, which is not scored.
        let first = start + scan.trimmed.saturating_sub(start).next_multiple_of(3) - scan.trimmed;
        let end = (start + orf.span.len())
            .saturating_sub(scan.trimmed)
            .min(scan.bases.len());
        match end.saturating_sub(first) / 3 {
            ..2 => 0.0,
            codons => scan.coding(first..first + 3 * codons) / (codons - 1) as f32,
        }
    }
}
