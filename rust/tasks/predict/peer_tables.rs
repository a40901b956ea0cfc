//! Our calls in the tables of CPC2 and CPAT, for the tools that import those.

use super::{Call, Finding, Label, Predictor};
use crate::error::{Error, Result};
use crate::features::Counter;
use crate::features::fickett::{Intervals, fickett};
use crate::features::isoelectric::isoelectric_point;
use crate::orf::{LocatedOrf, OrfSearch};
use crate::output::{Column, Table};
use crate::sequence::{Bases, Strand, Translator};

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

    /// A row for each record that was scored.
    pub(super) fn table(self, findings: &[Finding], predictor: &Predictor) -> Table {
        let scored: Vec<_> = findings
            .iter()
            .filter(|f| f.call.label != Label::Unscored)
            .collect();
        let calls = || scored.iter().map(|found| &found.call);
        let strands = || scored.iter().map(|found| found.call.strand(found.record));
        let orfs = || {
            strands()
                .zip(calls())
                .map(|(strand, call)| Some((strand, call.orf()?, call)))
        };
        let orf_lengths = orfs().map(|found| found.map_or(0, |(_, orf, _)| orf.span.len()));
        let ids = scored.iter().map(|found| found.record.id());
        let lengths = strands().map(|strand| strand.letters.len());
        let probabilities = calls().map(|call| call.probability);

        let (mut search, mut bases, mut counter) =
            (predictor.search(), Bases::default(), Counter::default());
        let (level, mut flipped, mut translator) =
            (search.level, Vec::new(), Translator::default());
        let mut fickett_of = |strand: Strand, intervals| {
            bases.load(level, strand.letters, strand.reverse, 0);
            fickett(
                &counter.count(level, &bases),
                strand.letters.len(),
                intervals,
            )
        };
        let table = Table::new(scored.len());
        if self == Self::Cpat {
            let of_orf = |(strand, orf, _): (Strand, &LocatedOrf, &Call)| {
                fickett_of(
                    Strand::forward(orf.letters(strand, &mut flipped)),
                    Intervals::Cpat,
                )
            };
            let ficketts = or_zero(orfs(), of_orf);
            let hexamers = or_zero(orfs(), |(strand, orf, call)| {
                search.code = call.code;
                hexamer_score(&mut search, strand, orf)
            });
            return table
                .text("id", ids)
                .count("mRNA_size", lengths)
                .count("ORF_size", orf_lengths)
                .decimal("Fickett_score", ficketts)
                .decimal("Hexamer_score", hexamers)
                .decimal("coding_prob", probabilities);
        }
        let isoelectric_points = or_zero(orfs(), |(strand, orf, call)| {
            let letters = orf.letters(strand, &mut flipped);
            isoelectric_point(orf.protein(letters, call.code, &mut translator))
        });
        let integrity = calls().map(|call| if call.orf_type() == "complete" { 1 } else { -1 });
        table
            .text("#ID", ids)
            .count("transcript_length", lengths)
            .count(
                "peptide_length",
                orf_lengths.map(|length| length.div_ceil(3)),
            )
            .decimal(
                "Fickett_score",
                strands().map(|s| fickett_of(s, Intervals::Published)),
            )
            .decimal("pI", isoelectric_points)
            .with("ORF_integrity", Column::Integer(integrity.collect()))
            .decimal("coding_probability", probabilities)
            .word("label", calls().map(|call| call.label.name()))
    }
}

/// Both peers give a record without an ORF a score of 0.
fn or_zero<T>(
    orfs: impl Iterator<Item = Option<T>>,
    mut score: impl FnMut(T) -> f32,
) -> impl Iterator<Item = f32> {
    orfs.map(move |orf| orf.map_or(0.0, &mut score))
}

/// The mean log-odds of the ORF's in-frame hexamers, by the model's own table.
fn hexamer_score(search: &mut OrfSearch, strand: Strand, orf: &LocatedOrf) -> f32 {
    search.score(strand, usize::MAX);
    let (scan, span) = (&search.scan, strand.mirrored(orf.span.clone()));
    // An open end may run into a tail, which is not scored.
    let first =
        span.start + scan.trimmed.saturating_sub(span.start).next_multiple_of(3) - scan.trimmed;
    let end = span.end.saturating_sub(scan.trimmed).min(scan.bases.len());
    match end.saturating_sub(first) / 3 {
        ..2 => 0.0,
        codons => scan.coding(first..first + 3 * codons) / (codons - 1) as f32,
    }
}
