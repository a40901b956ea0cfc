//! Says what a file that is not sequences seems to be, and what to do about it.

use super::{Fault, MAX_LENGTH, MAX_TITLE, line_end, other_format};

const BINARY: &str =
    "this is binary data, not FASTA or FASTQ text; export the sequences as FASTA first";
/// Enough text to tell what it is.
const SAMPLE: usize = 1000;
const MOST_DIGITS_A_LETTER: usize = 2;

fn is_binary(text: &[u8]) -> bool {
    let mut sample = text.iter().take(SAMPLE);
    sample.any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

fn is_annotation(text: &[u8]) -> bool {
    let first_line = &text[..line_end(text, 0)];
    let mut fields = first_line.split(|&byte| byte == b'\t').skip(1);
    let has_coordinates = fields.any(|f| !f.is_empty() && f.iter().all(u8::is_ascii_digit));
    has_coordinates || text.starts_with(b"#") || text.starts_with(b"track")
}

/// How messages name a record.
pub fn quoted(title: &[u8]) -> String {
    let id = title.iter().take_while(|byte| !byte.is_ascii_whitespace());
    let id: Vec<u8> = id.take(60).copied().collect();
    format!("{:?}", String::from_utf8_lossy(&id))
}

/// The fault of text at `at` that comes before any title.
pub fn no_title(text: &[u8], at: usize) -> Fault {
    let rest = &text[at..];
    if let Some(message) = other_format(rest) {
        return Fault { at, message };
    }
    let message = if is_binary(rest) {
        BINARY
    } else if is_annotation(rest) {
        "no FASTA record found; if this is a GTF, GFF3 or BED annotation, pass its genome with \
         --genome"
    } else {
        "no FASTA record found; each sequence needs a title line that starts with '>'"
    };
    Fault {
        at,
        message: message.into(),
    }
}

/// The fault of a wrong byte at `at`, inside the sequence of `title`.
pub fn bad_letter(title: &[u8], text: &[u8], at: usize) -> Fault {
    let record = quoted(title);
    let start = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
    let line = text[start..line_end(text, at)].trim_ascii();
    let is_residue = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'*';
    let only_in_proteins = |byte: &&u8| b"EFILPQ".contains(&byte.to_ascii_uppercase());
    let message = if let Some(message) = other_format(line) {
        message
    } else if is_binary(line) {
        BINARY.into()
    } else if text[at] == b'>' {
        format!(
            "a title starts in the middle of a line of record {record}; if files were joined, \
             end each with a newline"
        )
    } else if line.iter().all(is_residue)
        && 10 * line.iter().filter(only_in_proteins).count() >= line.len()
    {
        format!("record {record} looks like a protein; pass nucleotide sequences, not proteins")
    } else {
        let sample = String::from_utf8_lossy(&text[at..text.len().min(at + 4)]);
        let character = sample.chars().next().unwrap_or_default();
        format!(
            "record {record} has {character:?}, which is no nucleotide code; remove it or write N"
        )
    };
    Fault { at, message }
}

/// The fault of a record that starts at `at` and is over [`MAX_LENGTH`].
pub fn too_long(title: &[u8], at: usize) -> Fault {
    let message = format!(
        "record {} is longer than the limit of {MAX_LENGTH} nt; if this is a genome, pass it with \
         --genome and an annotation as the input",
        quoted(title)
    );
    Fault { at, message }
}

/// Refuses a record, at `at`, that has too many digits to be a sequence.
///
/// Digits are skipped because GenBank numbers its lines, but that takes only a few of them.
#[inline]
pub fn check_digits(title: &[u8], letters: usize, digits: usize, at: usize) -> Result<(), Fault> {
    if digits <= MOST_DIGITS_A_LETTER * letters {
        return Ok(());
    }
    let message = format!(
        "record {} holds numbers, not bases; if these are quality scores (.qual) or colour-space \
         reads, pass the FASTA file of their bases instead",
        quoted(title)
    );
    Err(Fault { at, message })
}

/// Refuses a title, at `at`, that is over [`MAX_TITLE`] or is not text.
pub fn check_title(title: &[u8], at: usize) -> Result<(), Fault> {
    let message = if memchr::memchr(0, title).is_some() {
        BINARY.into()
    } else if title.len() > MAX_TITLE {
        format!(
            "a title is longer than the limit of {MAX_TITLE} bytes; check that the file has \
             kept its line ends"
        )
    } else {
        return Ok(());
    };
    Err(Fault { at, message })
}
