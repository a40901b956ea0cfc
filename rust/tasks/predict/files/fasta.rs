//! The FASTA files of `lncfast predict`.

use super::Finding;
use crate::output::{write_fasta, write_integer};
use crate::sequence::{Record, Translator};

/// The chosen records, as they were given.
pub fn transcripts(all: &[Finding], is_chosen: fn(&Finding) -> bool) -> Vec<u8> {
    let chosen = all
        .iter()
        .filter(|found| is_chosen(found))
        .map(|found| found.record);
    let mut out = Vec::with_capacity(chosen.clone().map(|r| room(r, r.letters.len())).sum());
    chosen.for_each(|record| write_fasta(&mut out, record.title, record.letters));
    out
}

/// The ORFs of the coding records, with the stop codon; or else their proteins.
pub fn orfs(all: &[Finding], as_proteins: bool) -> Vec<u8> {
    let coding = all.iter().filter(|found| found.is_coding());
    let coding = coding.filter_map(|found| Some((found.record, &found.call, found.call.orf()?)));
    let per_letter = if as_proteins { 3 } else { 1 };
    let sizes = coding
        .clone()
        .map(|(record, _, orf)| room(record, orf.span.len() / per_letter));
    let mut out = Vec::with_capacity(sizes.sum());
    let (mut title, mut flipped, mut translator) = (Vec::new(), Vec::new(), Translator::default());
    for (record, call, orf) in coding {
        let mut letters = orf.letters(call.strand(record), &mut flipped);
        if as_proteins {
            letters = orf.protein(letters, call.code, &mut translator);
        }
        title.clear();
        title.extend_from_slice(record.id());
        title.extend_from_slice(b" orf=");
        write_integer(&mut title, orf.span.start + 1);
        title.push(b'-');
        write_integer(&mut title, orf.span.end);
        title.extend_from_slice(if call.reverse {
            b" strand=-"
        } else {
            b" strand=+"
        });
        title.extend_from_slice(b" type=");
        title.extend_from_slice(orf.kind().as_bytes());
        write_fasta(&mut out, &title, letters);
    }
    out
}

/// Enough for a record's text, so that the buffer is never moved.
fn room(record: Record, letters: usize) -> usize {
    const ORF_TITLE: usize = 64;
    record.title.len() + ORF_TITLE + letters + letters / 32
}
