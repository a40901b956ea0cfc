//! Well-known formats that are not read, and the way from each to FASTA.

use super::as_fasta::TWO_BIT_MARKS;
use super::compression::Compression;
use super::line_end;

const SEQRET: &str = "convert it with EMBOSS: seqret -sequence FILE -outseq sequences.fa";
const SAMTOOLS: &str = "convert it with: samtools fasta FILE > sequences.fa";
const UNPACK: &str = "unpack it, and pass the sequence files inside";
const EXPORT: &str = "save the sequences as plain text in FASTA format";
const DOWNLOAD: &str = "if a download failed, fetch the FASTA file again";
const TAR_MARK_OFFSET: usize = 257;
const SAM_FIELDS: usize = 11;

/// How a file may start, what it then is, and the remedy.
#[rustfmt::skip]
const SIGNATURES: &[(&[&[u8]], &str, &str)] = &[
    (&[b"LOCUS ", b"ORIGIN "], "a GenBank file", SEQRET),
    (&[b"ID   "], "an EMBL or UniProt file", SEQRET),
    (&[b"# STOCKHOLM"], "a Stockholm alignment", SEQRET),
    (&[b"CLUSTAL", b"MUSCLE ("], "a Clustal alignment", SEQRET),
    (&[b"#NEXUS", b"#nexus"], "a NEXUS file", SEQRET),
    (&[b"!!NA_", b"PileUp"], "a GCG or MSF file", SEQRET),
    (&[b"ABIF"], "an ABI trace", SEQRET),
    (&[b"CRAM\x02", b"CRAM\x03"], "a binary CRAM file", SAMTOOLS),
    (&TWO_BIT_MARKS, "a 2bit file in a pipe or an archive", "pass the file itself"),
    (&[b"NCBI.sra"], "an SRA archive", "convert it with: fasterq-dump FILE"),
    (&[b"H\tVN:Z:"], "a GFA graph", "convert it with: gfatools gfa2fa FILE > sequences.fa"),
    (&[b"##fileformat=VCF"], "a VCF file of variants", "pass the transcripts' sequences"),
    (&[b"PK\x03\x04"], "a zip archive or an office document", "unpack it, or save the sequences as plain text"),
    (&[b"7z\xBC\xAF"], "a 7z archive", UNPACK),
    (&[b"Rar!"], "a RAR archive", UNPACK),
    (&[b"\x04\x22\x4D\x18"], "an LZ4 archive", UNPACK),
    (&[b"{\\rtf"], "an RTF document", EXPORT),
    (&[b"%PDF-"], "a PDF document", EXPORT),
    (&[b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"], "a web page or XML", DOWNLOAD),
    (&[b"Query ERROR"], "an error message from BioMart", DOWNLOAD),
    (&[b"version https://git-lfs"], "a Git LFS pointer", "fetch the file with: git lfs pull"),
];

/// What `text` is and how to get FASTA from it, if it starts as a well-known format does.
pub fn other_format(text: &[u8]) -> Option<String> {
    let signed = SIGNATURES
        .iter()
        .find(|(starts, ..)| starts.iter().any(|start| text.starts_with(start)));
    let signed = signed.map(|&(_, format, remedy)| (format, remedy));
    let (format, remedy) = signed.or_else(|| by_layout(text))?;
    Some(format!("this is {format}, not FASTA or FASTQ; {remedy}"))
}

/// The formats that have no fixed first bytes.
fn by_layout(text: &[u8]) -> Option<(&'static str, &'static str)> {
    let line = text[..line_end(text, 0)].trim_ascii();
    let is_number = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
    let fields: Vec<&[u8]> = line.split(|&byte| byte == b'\t').take(SAM_FIELDS).collect();
    let words = line.split(|&byte| byte == b' ').filter(|w| !w.is_empty());
    let is_sam = fields.len() == SAM_FIELDS
        && [1, 3, 4].iter().all(|&at| is_number(fields[at]))
        && fields[9].first().is_some_and(u8::is_ascii_alphabetic);
    let tar_mark = text.get(TAR_MARK_OFFSET..).unwrap_or_default();
    if Compression::of(text).is_some() {
        Some(("an archive inside an archive", "decompress it once first"))
    } else if line.contains(&0) && tar_mark.starts_with(b"ustar") {
        Some(("a tar archive", UNPACK))
    } else if line.ends_with(b"Genetic Sequence Data Bank") || line == b"ORIGIN" {
        Some(("a GenBank file", SEQRET))
    } else if is_sam {
        Some(("a SAM file", SAMTOOLS))
    } else if words.map(is_number).eq([true, true]) {
        Some(("a PHYLIP alignment", SEQRET))
    } else {
        None
    }
}
