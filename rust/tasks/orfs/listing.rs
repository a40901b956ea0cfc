//! The ORFs that each record is listed with.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::OrfReport;
use crate::input::Hit;
use crate::models::coding::cds::{Cds, CdsSearch, MainOrf, OtherOrf};
use crate::orientation::StrandChoice;
use crate::sequence::{Strand, Translator};
use crate::tasks::predict::{Finding, Flags, Label, Predictor};

/// With homologs, ORFs of this many bases are looked for among the hits.
const SHORTEST_WITH_HIT: usize = 30;

/// One ORF of the table.
pub struct Row<'a> {
    pub found: &'a Finding<'a>,
    pub cds: Cow<'a, Cds>,
    /// The N of `ID.pN`. Coding ORFs come first and the others by length, so no option changes it.
    pub number: usize,
    /// Whether it is one of its record's coding sequences.
    pub codes: bool,
    pub has_hit: bool,
    /// From 1, by how likely ribosomes are to translate it.
    pub rank: usize,
    pub flags: Flags,
    pub protein: Vec<u8>,
}

impl Row<'_> {
    pub fn strand(&self) -> Strand<'_> {
        Strand {
            letters: self.found.record.letters,
            reverse: self.cds.reverse,
        }
    }

    pub fn orf_id(&self) -> Vec<u8> {
        [
            self.found.record.id(),
            b".p",
            itoa::Buffer::new().format(self.number).as_bytes(),
        ]
        .concat()
    }

    /// Where it lies from the main ORF, along that one's strand.
    pub fn role(&self) -> &'static str {
        let Some(main) = self.found.coding_sequence() else {
            return "small";
        };
        let (own, main_span) = (&self.cds.orf.span, &main.orf.span);
        match () {
            () if self.codes && self.number == 1 => "main",
            () if own.start < main_span.end && main_span.start < own.end => "overlapping",
            () if (own.start < main_span.start) != main.reverse => "upstream",
            () => "downstream",
        }
    }

    /// Its bases from the 5' end, with any frameshift repaired.
    pub fn letters<'b>(&'b self, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        match &self.cds.repair {
            Some(repair) => repair.letters(self.strand(), buffer),
            None => self.cds.orf.letters(self.strand(), buffer),
        }
    }
}

/// The rows of a batch, record after record.
pub fn rows<'a>(
    report: &OrfReport,
    predictor: &'a Predictor,
    findings: &'a [Finding<'a>],
) -> Vec<Row<'a>> {
    let (mut search, mut rows) = (predictor.cds_search(), Vec::with_capacity(findings.len()));
    for found in findings
        .iter()
        .filter(|found| found.call.label != Label::Unscored)
    {
        let first = rows.len();
        let coding = found
            .coding_sequence()
            .into_iter()
            .chain(&found.call.further);
        rows.extend(
            coding
                .zip(1..)
                .map(|(cds, number)| row(found, Cow::Borrowed(cds), number, true)),
        );
        let hits = report
            .homologs
            .as_ref()
            .map_or(&[][..], |all| all.of(found.record.id()));
        let with_hit = (!hits.is_empty()).then_some(SHORTEST_WITH_HIT);
        let shortest = report.all_from.into_iter().chain(with_hit).min();
        if let Some((shortest, search)) = shortest.zip(search.as_mut()) {
            let others = other_orfs(search, found, shortest);
            add_ranked(found, others, &mut rows, first);
            mark_hits(&mut rows[first..], hits);
            let is_long = |row: &Row| {
                report
                    .all_from
                    .is_some_and(|least| row.cds.orf.span.len() >= least)
            };
            rows.extract_if(first.., |row| !(row.codes || row.has_hit || is_long(row)))
                .for_each(drop);
        }
    }
    let (mut letters, mut translator) = (Vec::new(), Translator::default());
    for row in &mut rows {
        let (orf, code) = (row.cds.whole(), row.found.call.code);
        row.protein = orf
            .protein(row.letters(&mut letters), code, &mut translator)
            .to_vec();
    }
    rows
}

fn row<'a>(found: &'a Finding<'a>, cds: Cow<'a, Cds>, number: usize, codes: bool) -> Row<'a> {
    Row {
        flags: Flags::of(found, codes.then_some(&cds)),
        found,
        cds,
        number,
        codes,
        has_hit: false,
        rank: number,
        protein: Vec::new(),
    }
}

/// The ORFs of the strands that were read, longest first, but for those of coding sequences.
fn other_orfs<'a>(
    search: &mut CdsSearch<'a>,
    found: &'a Finding,
    shortest: usize,
) -> Vec<OtherOrf> {
    let (call, strand) = (&found.call, found.call.strand(found.record));
    let main = found
        .coding_sequence()
        .map(|main| MainOrf::new(&main.orf, main.reverse, main.known_share));
    let mut orfs = search.all_orfs((strand, call.code), main.as_ref(), shortest);
    if found.strands == StrandChoice::Both {
        orfs.extend(search.all_orfs((strand.flipped(), call.code), main.as_ref(), shortest));
    }
    let is_listed = |other: &Cds| {
        let after = call
            .further
            .partition_point(|cds| cds.orf.span.start < other.orf.span.start);
        let near = call.further.iter().skip(after.saturating_sub(2)).take(4);
        let mut coding = found.coding_sequence().into_iter().chain(near);
        coding.any(|cds| {
            cds.shared_codons(other.orf.span.clone(), other.reverse, strand.letters.len()) > 0
        })
    };
    orfs.retain(|other| !is_listed(&other.cds));
    if main.is_none() {
        // The record's own probability rests on more evidence than any of its ORFs'.
        orfs.iter_mut()
            .for_each(|other| other.cds.probability = other.cds.probability.min(call.probability));
    }
    orfs.sort_by_key(|other| (Reverse(other.cds.orf.span.len()), other.cds.orf.span.start));
    orfs
}

/// Appends `others` to their record's rows, which start at `first`.
fn add_ranked<'a>(
    found: &'a Finding<'a>,
    others: Vec<OtherOrf>,
    rows: &mut Vec<Row<'a>>,
    first: usize,
) {
    let mut order: Vec<usize> = (0..others.len()).collect();
    order.sort_by(|&a, &b| {
        others[b]
            .translation_score
            .total_cmp(&others[a].translation_score)
    });
    let (start, coding) = (rows.len(), rows.len() - first);
    let numbered = others.into_iter().zip(coding + 1..);
    rows.extend(numbered.map(|(other, number)| row(found, Cow::Owned(other.cds), number, false)));
    for (index, rank) in order.into_iter().zip(coding + 1..) {
        rows[start + index].rank = rank;
    }
}

/// Marks the ORF that each hit is of, among all those of one record.
fn mark_hits(rows: &mut [Row], hits: &[Hit]) {
    for hit in hits {
        let shared = |row: &Row| match hit {
            Hit::Orf(number) => usize::from(row.number == *number),
            Hit::Protein => row.found.call.main.as_ref().map_or(0, |likeliest| {
                row.cds.shared_codons(
                    likeliest.orf.span.clone(),
                    likeliest.reverse,
                    row.strand().letters.len(),
                )
            }),
            Hit::Bases { span, reverse } => {
                row.cds
                    .shared_codons(span.clone(), *reverse, row.strand().letters.len())
            }
        };
        if let Some(row) = rows
            .iter_mut()
            .filter(|row| shared(row) > 0)
            .max_by_key(|row| shared(row))
        {
            row.has_hit = true;
        }
    }
}
