//! BED12 text.

use std::ops::Range;

use super::write_integer;

/// Appends a row for a transcript with at least one exon. `thick` is its CDS, or else empty.
pub fn write_bed(
    out: &mut Vec<u8>,
    contig: &[u8],
    name: &[u8],
    strand: &str,
    exons: &[Range<u64>],
    thick: Range<u64>,
) {
    fn write_all(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = u64>, separator: u8) {
        for (index, number) in numbers.into_iter().enumerate() {
            out.push(if index == 0 { b'\t' } else { separator });
            write_integer(out, number);
        }
    }
    let (start, end) = (exons[0].start, exons[exons.len() - 1].end);
    out.extend_from_slice(contig);
    write_all(out, [start, end], b'\t');
    for text in [b"\t", name, b"\t0\t", strand.as_bytes()] {
        out.extend_from_slice(text);
    }
    write_all(out, [thick.start, thick.end, 0, exons.len() as u64], b'\t');
    write_all(out, exons.iter().map(|exon| exon.end - exon.start), b',');
    write_all(out, exons.iter().map(|exon| exon.start - start), b',');
    out.push(b'\n');
}
