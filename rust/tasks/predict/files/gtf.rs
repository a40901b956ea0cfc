//! The transcripts as GTF, with their calls, and the CDS of the coding ones.

use super::Finding;
use crate::input::annotation::{GenomeStrand, Span, Transcript, spliced_parts};
use crate::orf::LocatedOrf;
use crate::output::{write_decimal, write_integer};
use crate::tasks::predict::locus::Locus;

/// The input's attributes that are not carried over: links, the old CDS, an exon's own, and an
/// earlier run's.
const REPLACED: [&[u8]; 26] = [
    b"gene_id",
    b"transcript_id",
    b"ID",
    b"Parent",
    b"geneID",
    b"CDS",
    b"CDSphase",
    b"exon_id",
    b"exon_number",
    b"exon_version",
    b"lncrna",
    b"label",
    b"coding_probability",
    b"confidence",
    b"orf_type",
    b"gene_label",
    b"position",
    b"nearest_gene",
    b"distance",
    b"transl_table",
    b"flags",
    b"left_out",
    b"gene_name",
    b"class_code",
    b"reference_id",
    b"novelty",
];
/// About what a row takes.
const ROW_BYTES: usize = 128;

pub(super) fn write<'a>(all: impl Iterator<Item = &'a Finding<'a>> + Clone) -> Vec<u8> {
    let annotated = all.filter_map(|found| Some((found, found.locus.as_deref()?)));
    let rows = annotated
        .clone()
        .map(|(_, locus)| 2 * locus.transcript.exons.len() + 4);
    let mut rows = Rows {
        out: Vec::with_capacity(ROW_BYTES * rows.sum::<usize>()),
        before: Vec::new(),
        after: Vec::new(),
        strand: GenomeStrand::Unknown,
    };
    for (found, locus) in annotated {
        let (transcript, call) = (locus.transcript, &found.call);
        rows.begin(found, locus);
        rows.write(b"transcript", transcript.span(), b'.');
        rows.out.pop();
        describe(&mut rows.out, found, locus);
        rows.out.push(b'\n');
        for exon in &transcript.exons {
            rows.write(b"exon", exon.clone(), b'.');
        }
        if let (true, Some(orf)) = (found.is_coding(), call.orf()) {
            rows.write_orf(transcript, orf, call.reverse);
        }
    }
    rows.out
}

/// Writes the rows of one transcript after another.
struct Rows {
    out: Vec<u8>,
    /// The columns before the type, and those after the phase.
    before: Vec<u8>,
    after: Vec<u8>,
    strand: GenomeStrand,
}

impl Rows {
    fn begin(&mut self, found: &Finding, locus: &Locus) {
        let transcript = locus.transcript;
        let source = if transcript.source().is_empty() {
            &b"lncfast"[..]
        } else {
            transcript.source()
        };
        self.strand = locus.strand;
        self.before.clear();
        for column in [locus.contig, source] {
            self.before.extend_from_slice(column);
            self.before.push(b'\t');
        }
        self.after.clear();
        attribute(&mut self.after, b"gene_id", &transcript.gene_id);
        self.after[0] = b'\t';
        attribute(&mut self.after, b"transcript_id", &transcript.id);
        // On every row, so that grep can take the catalogue out.
        if found.is_lncrna() {
            attribute(&mut self.after, b"lncrna", b"yes");
        }
        if let code @ 2.. = found.call.code.number() {
            attribute(
                &mut self.after,
                b"transl_table",
                itoa::Buffer::new().format(code).as_bytes(),
            );
        }
        self.after.push(b'\n');
    }

    fn write(&mut self, kind: &[u8], span: Span, phase: u8) {
        let out = &mut self.out;
        out.extend_from_slice(&self.before);
        out.extend_from_slice(kind);
        for position in [span.start + 1, span.end] {
            out.push(b'\t');
            write_integer(out, position);
        }
        let strand = b"+-."[self.strand as usize];
        out.extend_from_slice(&[b'\t', b'.', b'\t', strand, b'\t', phase]);
        out.extend_from_slice(&self.after);
    }

    /// GTF keeps the stop codon out of the CDS.
    fn write_orf(&mut self, transcript: &Transcript, orf: &LocatedOrf, reverse: bool) {
        let (start, end) = (orf.span.start as u64, orf.span.end as u64);
        let length = transcript.length();
        let (start, end) = if reverse {
            (length - end, length - start)
        } else {
            (start, end)
        };
        let stop = end - orf.stop_length() as u64;
        self.write_spliced(b"CDS", transcript, start..stop);
        if orf.has_start {
            self.write_spliced(b"start_codon", transcript, start..start + 3);
        }
        // Readers of GTF take a stop codon for three bases.
        if orf.stop_length() == 3 {
            self.write_spliced(b"stop_codon", transcript, stop..end);
        }
    }

    /// A row for each exon's share of `bases`, which count from the 5' end on the rows' strand.
    fn write_spliced(&mut self, kind: &[u8], transcript: &Transcript, bases: Span) {
        let is_minus = self.strand == GenomeStrand::Minus;
        for (part, before) in spliced_parts(&transcript.exons, is_minus, bases) {
            self.write(kind, part, b"021"[before as usize % 3]);
        }
    }
}

/// The attributes that only the transcript's own row has.
fn describe(out: &mut Vec<u8>, found: &Finding, locus: &Locus) {
    let (transcript, call) = (locus.transcript, &found.call);
    let originals = [
        (&b"original_gene_id"[..], &transcript.original_gene_id),
        (b"original_transcript_id", &transcript.original_id),
    ];
    let originals = originals
        .into_iter()
        .filter_map(|(key, id)| Some((key, id.as_deref()?)));
    for (key, value) in originals.chain(transcript.attributes()) {
        // An input's own class code stays, unless there is a new one.
        let is_replaced =
            REPLACED.contains(&key) && (key != b"class_code" || locus.comparison.is_some());
        if !value.is_empty() && !is_replaced {
            attribute(out, key, value);
        }
    }
    attribute(out, b"label", call.label.name().as_bytes());
    out.extend_from_slice(b" coding_probability \"");
    write_decimal(out, call.probability);
    out.extend_from_slice(b"\";");
    attribute(out, b"confidence", call.confidence().as_bytes());
    attribute(out, b"orf_type", call.orf_type().as_bytes());
    attribute(out, b"gene_label", locus.gene_label.name().as_bytes());
    if found.flags.text() != "." {
        attribute(out, b"flags", found.flags.text().as_bytes());
    }
    if let Some(rule) = found.excluded_by {
        attribute(out, b"left_out", rule.name.as_bytes());
    }
    if let Some(name) = locus.gene_name() {
        attribute(out, b"gene_name", &name);
    }
    if let Some(compared) = locus.comparison {
        attribute(out, b"class_code", &[compared.class_code]);
        if let Some(closest) = compared.closest {
            attribute(out, b"reference_id", &closest.id);
        }
        attribute(
            out,
            b"novelty",
            super::super::columns::novelty(compared).as_bytes(),
        );
    }
    if let Some(placed) = &locus.placement {
        attribute(out, b"position", placed.position.name().as_bytes());
        if let Some(gene) = placed.nearest {
            attribute(out, b"nearest_gene", gene.id);
            attribute(
                out,
                b"distance",
                itoa::Buffer::new().format(gene.distance).as_bytes(),
            );
        }
    }
}

/// GTF has no escapes, so what would end a value or a column is written as GFF3 escapes it.
fn attribute(out: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    out.push(b' ');
    out.extend_from_slice(key);
    out.extend_from_slice(b" \"");
    for &byte in value {
        match byte {
            b'"' => out.extend_from_slice(b"%22"),
            b';' if key.ends_with(b"_id") => out.extend_from_slice(b"%3B"),
            b'\t' => out.extend_from_slice(b"%09"),
            _ => out.push(byte),
        }
    }
    out.extend_from_slice(b"\";");
}
