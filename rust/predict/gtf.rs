//! The transcripts as GTF, with their calls, and the CDS of the coding ones.

use super::extras::Findings;
use super::{Label, genes};
use crate::annotation::{Loci, Position, Span, Strand, Transcript};
use crate::orf::{LocatedOrf, ORF_TYPES};
use crate::output::{write_decimal, write_integer};

/// The input's attributes that are not carried over: links, the old CDS, an exon's own, and an
/// earlier run's.
const REPLACED: [&[u8]; 19] = [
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
];
/// About what a row takes.
const ROW_BYTES: usize = 128;

pub(super) fn write(findings: &Findings, loci: &Loci) -> Vec<u8> {
    let rows = loci.transcripts().iter().map(|t| 2 * t.exons.len() + 4);
    let mut rows = Rows {
        out: Vec::with_capacity(ROW_BYTES * rows.sum::<usize>()),
        before: Vec::new(),
        after: Vec::new(),
        strand: Strand::Unknown,
    };
    for (index, (transcript, call)) in loci.transcripts().iter().zip(findings.calls).enumerate() {
        rows.begin(
            loci,
            transcript,
            genes::strand(transcript, call),
            findings.is_lncrna[index],
        );
        rows.write(b"transcript", transcript.span(), b'.');
        rows.out.pop();
        describe(&mut rows.out, findings, index, transcript);
        rows.out.push(b'\n');
        for exon in &transcript.exons {
            rows.write(b"exon", exon.clone(), b'.');
        }
        if let (Label::Coding, Some(orf)) = (call.label, &call.orf) {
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
    strand: Strand,
}

impl Rows {
    fn begin(&mut self, loci: &Loci, transcript: &Transcript, strand: Strand, is_lncrna: bool) {
        let source = if transcript.source().is_empty() {
            &b"lncfast"[..]
        } else {
            transcript.source()
        };
        self.strand = strand;
        self.before.clear();
        for column in [loci.contig_name(transcript), source] {
            self.before.extend_from_slice(column);
            self.before.push(b'\t');
        }
        self.after.clear();
        attribute(&mut self.after, b"gene_id", &transcript.gene_id);
        self.after[0] = b'\t';
        attribute(&mut self.after, b"transcript_id", &transcript.id);
        // On every row, so that grep can take the catalogue out.
        if is_lncrna {
            attribute(&mut self.after, b"lncrna", b"yes");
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
        let stop = end - 3 * u64::from(orf.has_stop);
        self.write_spliced(b"CDS", transcript, start..stop);
        if orf.has_start {
            self.write_spliced(b"start_codon", transcript, start..start + 3);
        }
        self.write_spliced(b"stop_codon", transcript, stop..end);
    }

    /// A row for each exon's share of `bases`, which count from the 5' end on the rows' strand.
    fn write_spliced(&mut self, kind: &[u8], transcript: &Transcript, bases: Span) {
        let is_minus = self.strand == Strand::Minus;
        let (mut exons, mut offset) = (transcript.exons.iter(), 0);
        while offset < bases.end
            && let Some(exon) = if is_minus {
                exons.next_back()
            } else {
                exons.next()
            }
        {
            let next = offset + exon.end - exon.start;
            let (from, to) = (bases.start.max(offset), bases.end.min(next));
            if from < to {
                let span = match is_minus {
                    false => exon.start + (from - offset)..exon.start + (to - offset),
                    true => exon.end - (to - offset)..exon.end - (from - offset),
                };
                self.write(kind, span, b"021"[((from - bases.start) % 3) as usize]);
            }
            offset = next;
        }
    }
}

/// The attributes that only the transcript's own row has.
fn describe(out: &mut Vec<u8>, findings: &Findings, index: usize, transcript: &Transcript) {
    let originals = [
        (&b"original_gene_id"[..], &transcript.original_gene_id),
        (b"original_transcript_id", &transcript.original_id),
    ];
    let originals = originals
        .into_iter()
        .filter_map(|(key, id)| Some((key, id.as_deref()?)));
    for (key, value) in originals.chain(transcript.attributes()) {
        if !value.is_empty() && !REPLACED.contains(&key) {
            attribute(out, key, value);
        }
    }
    let call = &findings.calls[index];
    attribute(out, b"label", Label::NAMES[call.label as usize].as_bytes());
    out.extend_from_slice(b" coding_probability \"");
    write_decimal(out, call.probability);
    out.extend_from_slice(b"\";");
    attribute(
        out,
        b"confidence",
        if call.confident { b"high" } else { b"low" },
    );
    attribute(
        out,
        b"orf_type",
        ORF_TYPES[LocatedOrf::type_index(call.orf.as_ref())].as_bytes(),
    );
    attribute(
        out,
        b"gene_label",
        Label::NAMES[findings.gene_labels[index] as usize].as_bytes(),
    );
    if let Some(placed) = findings.placements.get(index) {
        attribute(
            out,
            b"position",
            Position::NAMES[placed.position as usize].as_bytes(),
        );
        if let Some((gene_id, distance)) = placed.nearest {
            attribute(out, b"nearest_gene", gene_id);
            attribute(
                out,
                b"distance",
                itoa::Buffer::new().format(distance).as_bytes(),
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
