//! FASTA text.

const LINE_WIDTH: usize = 60;

/// Appends one record.
pub fn write_fasta(out: &mut Vec<u8>, title: &[u8], letters: &[u8]) {
    out.reserve(title.len() + letters.len() + letters.len() / LINE_WIDTH + 3);
    out.push(b'>');
    out.extend_from_slice(title);
    out.push(b'\n');
    let (lines, rest) = letters.as_chunks::<LINE_WIDTH>();
    for line in lines {
        out.extend_from_slice(line);
        out.push(b'\n');
    }
    if !rest.is_empty() {
        out.extend_from_slice(rest);
        out.push(b'\n');
    }
}
