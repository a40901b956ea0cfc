//! From an annotation's text to its transcripts.

use std::io::Read;

use super::graph::Graph;
use super::kind::Kind;
use super::row::{Parsed, Row};
use super::{Annotation, counted};
use crate::error::{Error, Result};
use crate::input::read_error;

const BLOCK_BYTES: usize = 1 << 18;
/// The longest line that is sure to be read.
const MAX_LINE: usize = 1 << 20;
/// Comments that start a file. After other rows, they show that files were joined.
const HEADERS: [&str; 5] = [
    "##gff-version",
    "##gtf-version",
    "#gtf-version",
    "# StringTie version",
    "# This output was generated with AUGUSTUS",
];

impl Annotation {
    /// Reads GTF, GFF3 or BED, in any order of rows.
    pub fn read(name: &str, input: impl Read) -> Result<Self> {
        let mut reader = Reader::default();
        for_each_line(name, input, &mut reader)?;
        reader.finish(name)
    }
}

#[derive(Default)]
struct Reader {
    models: Graph,
    /// Rows that are the transcripts only of a file without gene models. Beside gene models,
    /// alignments are the evidence for them, as in MAKER's and RefSeq's files.
    substitutes: Graph,
    has_alignments: bool,
    seen_a_row: bool,
    in_fasta: bool,
    /// Exon and CDS rows that name no transcript: how many, and the first one's line.
    strays: Option<(usize, usize)>,
}

impl Reader {
    fn take(&mut self, line: &[u8], number: usize, is_unended: bool) -> Parsed<()> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let is_word = |word: &str| {
            let rest = line.strip_prefix(word.as_bytes());
            rest.is_some_and(|rest| matches!(rest, [] | [b' ', ..]))
        };
        match line.trim_ascii() {
            [b'>' | b'@', ..] if !self.seen_a_row && !self.in_fasta => {
                let fault = "these are sequences, not an annotation; leave out --genome, or pass \
                             GTF, GFF3 or BED";
                return Err(fault.into());
            }
            b"##FASTA" | [b'>', ..] => self.in_fasta = true,
            b"###" => self.models.close_features(),
            comment @ [b'#', ..] => {
                if HEADERS
                    .iter()
                    .any(|start| comment.starts_with(start.as_bytes()))
                {
                    self.begin_file();
                }
            }
            [] | [0x1A] => {}
            letters if self.in_fasta && memchr::memchr(b'\t', letters).is_none() => {}
            _ if is_word("track") || is_word("browser") => {}
            _ => {
                if self.in_fasta {
                    self.begin_file();
                }
                self.add(Row::parse(line)?, number);
                self.seen_a_row = true;
                if is_unended && self.models.names_a_cut_id(number) {
                    return Err(
                        "the row ends inside an id, so the file was cut short; copy it again"
                            .into(),
                    );
                }
            }
        }
        Ok(())
    }

    fn begin_file(&mut self) {
        self.in_fasta = false;
        self.models.begin_file();
        self.substitutes.begin_file();
    }

    fn add(&mut self, row: Row, line: usize) {
        let wants_substitutes = !self.models.has_models;
        match row {
            Row::Other => {}
            Row::Bed(bed) => match bed.as_feature() {
                None => self.models.add_bed(bed, line),
                Some(feature) => {
                    self.add(Row::Feature(feature), line);
                    if wants_substitutes {
                        self.substitutes.add_bed(bed, line);
                    }
                }
            },
            Row::Feature(row) => match row.kind {
                Kind::OtherAlignment => {}
                Kind::Alignment | Kind::AlignmentPart => {
                    self.has_alignments = true;
                    if wants_substitutes {
                        self.substitutes.add_alignment(&row, line);
                    }
                }
                kind if kind.is_part() => {
                    if !self.models.add_part(&row, line) && matches!(kind, Kind::Exon | Kind::Cds) {
                        self.strays.get_or_insert((0, line)).0 += 1;
                        if wants_substitutes && kind == Kind::Cds && row.attributes.is_gff3() {
                            self.substitutes.add_unnamed(&row, line);
                        }
                    }
                }
                _ => self.models.declare(&row, line),
            },
        }
    }

    fn finish(self, name: &str) -> Result<Annotation> {
        let models = (self.models.has_models || !self.seen_a_row).then(|| self.models.finish(name));
        if let Some(mut annotation) =
            models.filter(|models| !models.transcripts.is_empty() || !self.seen_a_row)
        {
            if let Some((count, line)) = self.strays {
                annotation.warnings.push(format!(
                    "skipped {} with no transcript_id or Parent, starting at line {line}",
                    counted(count, "exon or CDS row")
                ));
            }
            if self.has_alignments {
                let remark = "alignment rows, such as cDNA_match, are left out beside gene models";
                annotation.remarks.push(remark.into());
            }
            return Ok(annotation);
        }
        let annotation = self.substitutes.finish(name);
        if !annotation.transcripts.is_empty() {
            return Ok(annotation);
        }
        Err(Error::Input(match self.strays {
            Some((_, line)) => format!(
                "{name}, line {line}: the row names no transcript; give it a transcript_id (GTF) \
                 or a Parent (GFF3)"
            ),
            None => format!(
                "{name}: no transcript has an exon or CDS row; pass an annotation that has them"
            ),
        }))
    }
}

/// Gives `reader` each line, ended by LF, CRLF or CR, until it finds a fault.
fn for_each_line(name: &str, mut input: impl Read, reader: &mut Reader) -> Result<()> {
    let (mut text, mut number, mut after_return) = (Vec::with_capacity(2 * BLOCK_BYTES), 1, false);
    let located = |number, fault| Error::Input(format!("{name}, line {number}: {fault}"));
    loop {
        let read = input
            .by_ref()
            .take(BLOCK_BYTES as u64)
            .read_to_end(&mut text);
        let finished = read.map_err(|error| read_error(name, number - 1, &error))? < BLOCK_BYTES;
        if finished {
            text.push(b'\n');
        }
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', &text) {
            let ends_pair = after_return && start == end && text[end] == b'\n';
            if !ends_pair {
                let is_unended = finished && end + 1 == text.len();
                let taken = reader.take(&text[start..end], number, is_unended);
                taken.map_err(|fault| located(number, fault))?;
                number += 1;
            }
            (start, after_return) = (end + 1, text[end] == b'\r');
        }
        text.drain(..start);
        if finished {
            return Ok(());
        }
        if text.len() > MAX_LINE && reader.in_fasta {
            // A chromosome on one line: its first byte is enough to skip it.
            text.truncate(1);
        } else if text.len() > MAX_LINE {
            let fault = format!(
                "the line is longer than the limit of {MAX_LINE} bytes; check that the file is \
                 an annotation"
            );
            return Err(located(number, fault));
        }
    }
}
