//! The FASTA files of `lncfast predict`.

use super::{Call, Label};
use crate::orf::{LocatedOrf, ORF_TYPES};
use crate::output::{write_fasta, write_integer};
use crate::sequence::conversion::{Translator, reverse_complement};
use crate::sequence::{GeneticCode, Record};

/// The chosen records, as they were given.
pub fn transcripts(records: &[Record], is_chosen: impl Fn(usize) -> bool) -> Vec<u8> {
    let chosen = (0..records.len()).filter(|&index| is_chosen(index));
    let chosen = chosen.map(|index| &records[index]);
    let sizes = chosen.clone().map(|r| room(r, r.letters.len()));
    let mut out = Vec::with_capacity(sizes.sum());
    chosen.for_each(|record| write_fasta(&mut out, record.title, record.letters));
    out
}

/// The ORFs of the coding records, with the stop codon; or, given a code, their proteins.
pub fn orfs(records: &[Record], calls: &[Call], code: Option<&GeneticCode>) -> Vec<u8> {
    let coding = records.iter().zip(calls).filter_map(|(record, call)| {
        let orf = call.orf.as_ref().filter(|_| call.label == Label::Coding)?;
        Some((record, orf, call.reverse))
    });
    let per_letter = if code.is_some() { 3 } else { 1 };
    let sizes = coding
        .clone()
        .map(|(r, orf, _)| room(r, orf.span.len() / per_letter));
    let mut out = Vec::with_capacity(sizes.sum());
    let (mut title, mut flipped, mut translator) = (Vec::new(), Vec::new(), Translator::default());
    for (record, orf, reverse) in coding {
        let mut letters = orf_letters(record, orf, reverse, &mut flipped);
        if let Some(code) = code {
            letters = translator.translate(crate::simd::level(), without_stop(letters, orf), code);
        }
        title.clear();
        write_title(&mut title, record, orf, reverse);
        write_fasta(&mut out, &title, letters);
    }
    out
}

/// An ORF from its 5' end. One on the reverse strand is built in `flipped`.
pub fn orf_letters<'a>(
    record: &Record<'a>,
    orf: &LocatedOrf,
    reverse: bool,
    flipped: &'a mut Vec<u8>,
) -> &'a [u8] {
    let letters = &record.letters[orf.span.clone()];
    if !reverse {
        return letters;
    }
    letters.clone_into(flipped);
    reverse_complement(flipped);
    flipped
}

/// The codons of `orf`'s `letters` that stand for amino acids.
pub fn without_stop<'a>(letters: &'a [u8], orf: &LocatedOrf) -> &'a [u8] {
    &letters[..letters.len() - 3 * usize::from(orf.has_stop)]
}

/// Enough for a record's text, so that the buffer is never moved.
fn room(record: &Record, letters: usize) -> usize {
    const ORF_TITLE: usize = 64;
    record.title.len() + ORF_TITLE + letters + letters / 32
}

fn write_title(title: &mut Vec<u8>, record: &Record, orf: &LocatedOrf, reverse: bool) {
    title.extend_from_slice(record.id());
    title.extend_from_slice(b" orf=");
    write_integer(title, orf.span.start + 1);
    title.push(b'-');
    write_integer(title, orf.span.end);
    title.extend_from_slice(if reverse { b" strand=-" } else { b" strand=+" });
    title.extend_from_slice(b" type=");
    title.extend_from_slice(ORF_TYPES[LocatedOrf::type_index(Some(orf))].as_bytes());
}
