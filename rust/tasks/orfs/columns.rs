//! The table of `lncfast orfs`.

use super::Row;
use crate::output::{Table, write_integer};
use crate::sequence::bases::ALPHABET;
use crate::tasks::predict::Flags;

/// The start context is the start codon, these bases before it, and one after.
const BEFORE_START: usize = 6;

pub fn table(rows: &[Row], lists_all: bool) -> Table {
    let spans = || rows.iter().map(|row| &row.cds.orf.span);
    let table = Table::of(rows.iter().map(|row| row.found.record))
        .text("orf_id", rows.iter().map(Row::orf_id))
        .word(
            "strand",
            rows.iter()
                .map(|row| ["+", "-"][usize::from(row.cds.reverse)]),
        )
        .count("start", spans().map(|span| span.start + 1))
        .count("end", spans().map(|span| span.end))
        .word("type", rows.iter().map(|row| row.cds.orf.kind()))
        .word("role", rows.iter().map(Row::role))
        .decimal(
            "coding_probability",
            rows.iter().map(|row| row.cds.probability),
        )
        .with("flags", Flags::column(rows.iter().map(|row| row.flags)))
        .text("protein", rows.iter().map(|row| &row.protein))
        .text("frameshifts", rows.iter().map(frameshifts))
        .decimal("known_protein", rows.iter().map(|row| row.cds.known_share))
        .count(
            "genetic_code",
            rows.iter().map(|row| row.found.call.code.number().into()),
        );
    match lists_all {
        true => table
            .text("start_context", rows.iter().map(start_context))
            .count("rank", rows.iter().map(|row| row.rank)),
        false => table,
    }
}

/// The first base after each piece but the last, counted from 1 on the sequence as given.
fn frameshifts(row: &Row) -> Vec<u8> {
    let Some(repair) = &row.cds.repair else {
        return b".".into();
    };
    let mut text = Vec::new();
    for piece in &repair.pieces[..repair.pieces.len() - 1] {
        write_integer(
            &mut text,
            row.strand().mirrored(piece.end..piece.end + 1).end,
        );
        text.push(b',');
    }
    text.pop();
    text
}

/// Such as `gccaccATGg`; shorter at the 5' end, and `.` without a start.
fn start_context(row: &Row) -> Vec<u8> {
    let (strand, orf) = (row.strand(), &row.cds.orf);
    let start = strand.mirrored(orf.span.clone()).start;
    let letter = |at: usize| {
        let letter = *ALPHABET.get(usize::from(strand.base(at))).unwrap_or(&b'N');
        if (start..start + 3).contains(&at) {
            letter
        } else {
            letter.to_ascii_lowercase()
        }
    };
    match orf.has_start {
        true => (start.saturating_sub(BEFORE_START)..strand.letters.len().min(start + 4))
            .map(letter)
            .collect(),
        false => b".".into(),
    }
}
