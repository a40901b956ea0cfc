//! ORFs in the four files of TransDecoder, which Trinotate and genome browsers load.
//!
//! The ids are those of its releases from 5.0.2. Its score is a log-likelihood, and ours is the
//! probability of coding. An ORF with a frameshift is written repaired, with all its pieces.

use std::io::Write;

use super::Row;
use crate::input::annotation::{GenomeStrand, Span, spliced_parts};
use crate::output::{write_bed, write_fasta, write_integer};

fn sign(is_minus: bool) -> &'static str {
    if is_minus { "-" } else { "+" }
}

/// The id of the gene row, which is the ORF's own, since a transcript may hold several genes.
fn gene_id(row: &Row) -> Vec<u8> {
    let record = row.found.record.id();
    let gene = match &row.found.locus {
        Some(locus) => [&locus.transcript.gene_id[..]].concat(),
        None => [b"GENE.", record].concat(),
    };
    [&gene[..], b"~~", &row.orf_id()].concat()
}

fn description(row: &Row) -> Vec<u8> {
    let (orf, mut text) = (row.cds.whole(), b"ORF type:".to_vec());
    text.extend_from_slice(orf.kind().as_bytes());
    text.extend_from_slice(b" len:");
    write_integer(&mut text, row.protein.len() + usize::from(orf.has_stop));
    write!(
        text,
        " ({}),score={:.2}",
        sign(row.cds.reverse),
        row.cds.probability
    )
    .ok();
    text
}

/// The proteins, with `*` for a stop; or else their bases.
pub fn fasta(rows: &[Row], as_proteins: bool) -> Vec<u8> {
    let (mut out, mut letters) = (Vec::new(), Vec::new());
    for row in rows {
        let (orf, id) = (row.cds.whole(), row.found.record.id());
        let mut title = [
            &row.orf_id()[..],
            b" ",
            &gene_id(row),
            b"  ",
            &description(row),
            b" ",
            id,
        ]
        .concat();
        write!(
            title,
            ":{}-{}({})",
            orf.span.start + 1,
            orf.span.end,
            sign(row.cds.reverse)
        )
        .ok();
        if as_proteins {
            letters.clone_from(&row.protein);
            letters.extend(orf.has_stop.then_some(b'*'));
            write_fasta(&mut out, &title, &letters);
        } else {
            write_fasta(&mut out, &title, row.letters(&mut letters));
        }
    }
    out
}

/// An ORF's transcript, on itself or on the genome.
struct Placed<'a> {
    contig: &'a [u8],
    exons: Vec<Span>,
    /// Whether the ORF reads against the contig.
    is_minus: bool,
    /// Along the ORF's strand.
    pieces: Vec<Span>,
    length: u64,
}

impl<'a> Placed<'a> {
    fn of(row: &'a Row, on_genome: bool) -> Self {
        let length = row.found.record.letters.len() as u64;
        let pieces = row.cds.pieces(row.strand().letters.len());
        let pieces = pieces
            .map(|piece| piece.start as u64..piece.end as u64)
            .collect();
        let (contig, exons, is_flipped) = match row.found.locus.as_ref().filter(|_| on_genome) {
            Some(locus) => (
                locus.contig,
                locus.transcript.exons.clone(),
                locus.transcript.strand == GenomeStrand::Minus,
            ),
            None => (row.found.record.id(), Vec::from([0..length; 1]), false),
        };
        Self {
            contig,
            exons,
            is_minus: is_flipped != row.cds.reverse,
            pieces,
            length,
        }
    }

    /// From the first base of the first piece to the last of the last, along the ORF's strand.
    fn coding(&self) -> Span {
        self.pieces[0].start..self.pieces[self.pieces.len() - 1].end
    }

    /// The exons' parts of those `bases`, 5' first, each with the number of bases before it.
    fn parts(&self, bases: Span) -> impl Iterator<Item = (Span, u64)> {
        spliced_parts(&self.exons, self.is_minus, bases)
    }

    fn hull(&self, bases: Span) -> Span {
        let parts = self.parts(bases).map(|(part, _)| part);
        parts
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default()
    }
}

/// GFF3 escapes what would end a value. TransDecoder escapes all punctuation of a name too.
fn escaped(text: &[u8], also: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for &byte in text {
        match b";=&,% \t".contains(&byte) || also.contains(&byte) {
            true => write!(out, "%{byte:02X}").unwrap_or_default(),
            false => out.push(byte),
        }
    }
    out
}

pub fn gff3(rows: &[Row], on_genome: bool) -> Vec<u8> {
    let mut out = Vec::new();
    for row in rows {
        let placed = Placed::of(row, on_genome);
        let (id, gene) = (escaped(&row.orf_id(), b""), escaped(&gene_id(row), b""));
        let name = escaped(&description(row), b":()+");
        let mut write = |kind: &str, span: Span, phase: char, attributes: &[&[u8]]| {
            out.extend_from_slice(placed.contig);
            let strand = sign(placed.is_minus);
            write!(
                out,
                "\ttransdecoder\t{kind}\t{}\t{}\t.\t{strand}\t{phase}\tID=",
                span.start + 1,
                span.end
            )
            .ok();
            attributes
                .iter()
                .for_each(|text| out.extend_from_slice(text));
            out.push(b'\n');
        };
        let (whole, coding) = (placed.hull(0..placed.length), placed.coding());
        write("gene", whole.clone(), '.', &[&gene, b";Name=", &name]);
        write(
            "mRNA",
            whole,
            '.',
            &[&id, b";Parent=", &gene, b";Name=", &name],
        );
        let mut write_parts = |kind: &str, suffix: &str, bases: Span| {
            for ((part, before), number) in placed.parts(bases).zip(1..) {
                let (phase, own_id) = match kind {
                    "CDS" => (
                        ['0', '2', '1'][before as usize % 3],
                        [b"cds.", &id[..]].concat(),
                    ),
                    _ => (
                        '.',
                        [&id[..], format!(".{suffix}{number}").as_bytes()].concat(),
                    ),
                };
                write(kind, part, phase, &[&own_id, b";Parent=", &id]);
            }
        };
        write_parts("five_prime_UTR", "utr5p", 0..coding.start);
        write_parts("exon", "exon", 0..placed.length);
        for piece in &placed.pieces {
            write_parts("CDS", "", piece.clone());
        }
        write_parts("three_prime_UTR", "utr3p", coding.end..placed.length);
        out.push(b'\n');
    }
    out
}

pub fn bed(rows: &[Row], on_genome: bool) -> Vec<u8> {
    let mut out = Vec::new();
    for row in rows {
        let placed = Placed::of(row, on_genome);
        let name = [
            [b"ID=", &row.orf_id()[..]].concat(),
            gene_id(row),
            description(row),
        ]
        .join(&b';');
        let name: Vec<u8> = name
            .into_iter()
            .map(|byte| if byte == b' ' { b'_' } else { byte })
            .collect();
        let (strand, thick) = (sign(placed.is_minus), placed.hull(placed.coding()));
        write_bed(&mut out, placed.contig, &name, strand, &placed.exons, thick);
    }
    out
}
