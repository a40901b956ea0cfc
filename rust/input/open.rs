//! From a path to text: opening, decompressing and decoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::{Compression, Streams};
use super::{Context, as_fasta, bgzf};
use crate::error::{Error, Result};

/// The path that means standard input.
pub(super) const STANDARD_INPUT: &str = "-";
const READ_BYTES: usize = 1 << 17;

/// The text of a file or `-`, whatever its compression and byte-order mark, and its name.
pub fn open_text(path: &Path, context: &Context) -> Result<(String, Box<dyn Read + Send>)> {
    let name = display_name(path);
    let reader = decode_file(&name, open(path)?, context)?;
    Ok((name, reader))
}

/// The bytes of a file's text, counted up to `most`.
pub fn text_size(path: &Path, most: u64) -> Result<u64> {
    let (name, text) = open_text(path, &Context::without_threads(0))?;
    io::copy(&mut text.take(most), &mut io::sink()).map_err(|error| read_error(&name, 0, &error))
}

pub(super) fn decode_file(
    name: &str,
    file: File,
    context: &Context,
) -> Result<Box<dyn Read + Send>> {
    let raw = as_fasta::if_two_bit(file).map_err(|error| read_error(name, 0, &error))?;
    decode(name, raw, context)
}

/// The error for a failure to read `name` after `lines` good lines.
pub fn read_error(name: &str, lines: usize, error: &io::Error) -> Error {
    let place = match lines {
        0 => name.to_owned(),
        _ => format!("{name}, after line {lines}"),
    };
    Error::Input(match error.kind() {
        _ if error.raw_os_error().is_some() => format!("{place}: cannot read it: {error}"),
        ErrorKind::UnexpectedEof => format!("{place}: the file is cut short; copy it again"),
        _ => format!("{place}: the archive is damaged or cut short ({error}); copy it again"),
    })
}

/// What messages call a path.
pub fn display_name(path: &Path) -> String {
    match path.to_string_lossy().as_ref() {
        STANDARD_INPUT => "standard input".into(),
        name => name.into(),
    }
}

pub(super) fn open(path: &Path) -> Result<File> {
    let file = if path == Path::new(STANDARD_INPUT) {
        io::stdin().as_fd().try_clone_to_owned().map(File::from)
    } else {
        File::open(path)
    };
    file.map_err(|error| read_error(&display_name(path), 0, &error))
}

struct Counted(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

pub(super) fn decode(
    name: &str,
    raw: Box<dyn Read + Send>,
    context: &Context,
) -> Result<Box<dyn Read + Send>> {
    let counted = Counted(raw, context.bytes_read.clone());
    let bytes = decompress(BufReader::with_capacity(READ_BYTES, counted), context);
    let bytes = bytes
        .and_then(as_fasta::if_bam)
        .map_err(|error| read_error(name, 0, &error))?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(
        decoder.utf8_passthru(true).strip_bom(true).build(bytes),
    ))
}

fn decompress(
    mut raw: impl BufRead + Send + 'static,
    context: &Context,
) -> io::Result<Box<dyn Read + Send>> {
    let mut head = Vec::new();
    raw.by_ref()
        .take(bgzf::HEADER_BYTES as u64)
        .read_to_end(&mut head)?;
    let raw = Box::new(Cursor::new(head.clone()).chain(raw));
    if let (Some(_), Some(pool)) = (bgzf::block_size(&head), &context.pool) {
        return Ok(Box::new(bgzf::Reader::new(raw, pool.clone())));
    }
    Ok(match Compression::of(&head) {
        Some(compression) => Box::new(Streams::new(compression, raw)?),
        None => raw,
    })
}
