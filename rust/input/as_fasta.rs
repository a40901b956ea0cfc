//! Binary formats, read as the FASTA text that they stand for, so that one parser serves all.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::os::unix::fs::FileExt;

use twobit::TwoBitFile;

use super::MAX_RECORD_BYTES;
use crate::sequence::reverse_complement;

type Text = Box<dyn Read + Send>;
const BAM_MARK: &[u8] = b"BAM\x01";
/// In either byte order.
pub(super) const TWO_BIT_MARKS: [&[u8]; 2] = [b"\x43\x27\x41\x1A", b"\x1A\x41\x27\x43"];
const BASES_AT_A_TIME: usize = 1 << 20;

/// Text that a function makes piece by piece, until it returns false.
struct Made<F> {
    add_piece: F,
    piece: Cursor<Vec<u8>>,
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<bool>> Read for Made<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.piece.fill_buf()?.is_empty() {
            self.piece.set_position(0);
            self.piece.get_mut().clear();
            if !(self.add_piece)(self.piece.get_mut())? {
                break;
            }
        }
        self.piece.read(buffer)
    }
}

fn made(add_piece: impl FnMut(&mut Vec<u8>) -> io::Result<bool> + Send + 'static) -> Text {
    let piece = Cursor::default();
    Box::new(Made { add_piece, piece })
}

/// The reads of decompressed BAM, or else the same bytes.
pub fn if_bam(mut bytes: Text) -> io::Result<Text> {
    let mut head = Vec::new();
    bytes.by_ref().take(4).read_to_end(&mut head)?;
    let is_bam = head == BAM_MARK;
    let bytes = Cursor::new(head).chain(bytes);
    if !is_bam {
        return Ok(Box::new(bytes));
    }
    let mut bytes = BufReader::with_capacity(1 << 16, bytes);
    noodles_bam::io::Reader::from(&mut bytes).read_header()?;
    let mut record = noodles_bam::Record::default();
    Ok(made(move |text| {
        if bytes.fill_buf()?.is_empty() {
            return Ok(false);
        }
        // The library would make room for any size that a damaged record claims.
        let mut size = [0; 4];
        bytes.read_exact(&mut size)?;
        if !(1..=4 * MAX_RECORD_BYTES).contains(&(u32::from_le_bytes(size) as usize)) {
            return Err(io::Error::new(ErrorKind::InvalidData, "a bad BAM record"));
        }
        noodles_bam::io::Reader::from(size.chain(&mut bytes)).read_record(&mut record)?;
        write_read(&record, text);
        Ok(true)
    }))
}

/// As `samtools fasta` does: each read once, and as it was sequenced.
fn write_read(record: &noodles_bam::Record, text: &mut Vec<u8>) {
    const LETTERS: &[u8; 16] = b"NACMGRSVTWYHKDBN";
    let (flags, bases) = (record.flags(), record.sequence());
    if flags.is_secondary() || flags.is_supplementary() {
        return;
    }
    text.push(b'>');
    text.extend(record.name().map_or(&b"*"[..], |name| name));
    text.extend(match (flags.is_first_segment(), flags.is_last_segment()) {
        (true, false) => &b"/1\n"[..],
        (false, true) => b"/2\n",
        _ => b"\n",
    });
    let start = text.len();
    let two = |&byte: &u8| [byte >> 4, byte & 15].map(|code| LETTERS[usize::from(code)]);
    text.extend(bases.as_bytes().iter().flat_map(two));
    text.truncate(start + bases.len());
    if flags.is_reverse_complemented() {
        reverse_complement(&mut text[start..]);
    }
    text.push(b'\n');
}

/// The sequences of a 2bit file on disk, with their masks, or else the file as it is.
pub fn if_two_bit(file: File) -> io::Result<Text> {
    let mut mark = [0; 4];
    if file.read_exact_at(&mut mark, 0).is_err() || !TWO_BIT_MARKS.contains(&&mark[..]) {
        return Ok(Box::new(file));
    }
    let damaged = |error: twobit::Error| io::Error::new(ErrorKind::InvalidData, error.to_string());
    let file = TwoBitFile::new(BufReader::with_capacity(1 << 16, file)).map_err(damaged)?;
    let mut file = file.enable_softmask(true);
    let sequences = file.chrom_names().into_iter().zip(file.chrom_sizes());
    let mut pieces = sequences.flat_map(|(name, length)| {
        let starts = (0..length.max(1)).step_by(BASES_AT_A_TIME);
        starts.map(move |start| (name.clone(), start))
    });
    Ok(made(move |text| {
        let Some((name, start)) = pieces.next() else {
            return Ok(false);
        };
        if start == 0 {
            text.extend(format!(">{name}\n").bytes());
        }
        let letters = file.read_sequence(&name, start..start + BASES_AT_A_TIME);
        text.extend_from_slice(letters.map_err(damaged)?.as_bytes());
        text.push(b'\n');
        Ok(true)
    }))
}
