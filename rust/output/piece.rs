//! One chunk's share of a run's results, and the form in which the caller wants it.

use std::any::Any;
use std::io::Read;

use super::{Note, Table};

/// The name of the stream that holds the table as text.
const TABLE_STREAM: &str = "table";
/// A low level, so that compressing does not outweigh the work.
const GZIP_LEVEL: u32 = 2;

/// The results for some consecutive records.
#[derive(Debug, Default)]
pub struct Piece {
    /// A row for each record.
    pub table: Table,
    /// Bytes for output files, by name.
    pub streams: Vec<(&'static str, Vec<u8>)>,
    /// Numbers that the caller adds up for a summary.
    pub counts: Vec<(&'static str, usize)>,
    /// What the user should know of the input.
    pub notes: Vec<Note>,
    /// Training data that stay in Rust: Python only passes the piece on to a fitting function.
    pub attachment: Option<Box<dyn Any + Send + Sync>>,
}

impl From<Table> for Piece {
    fn from(table: Table) -> Self {
        Self {
            table,
            ..Self::default()
        }
    }
}

impl Piece {
    /// Sets [`Self::attachment`].
    pub fn attaching(mut self, attachment: impl Any + Send + Sync) -> Self {
        self.attachment = Some(Box::new(attachment));
        self
    }

    /// A piece that has notes and no table.
    pub fn noting(notes: Vec<Note>) -> Self {
        Self {
            notes,
            ..Self::default()
        }
    }

    /// Adds to the summary.
    pub fn count(&mut self, name: &'static str, count: usize) {
        self.counts.push((name, count));
    }
}

/// What the workers do to a piece before the caller gets it.
#[derive(Debug, Default, Clone)]
pub struct Formatting {
    /// Whether to write the table as text, into a stream of its own.
    pub as_text: bool,
    /// Whether the caller wants the columns too.
    pub as_columns: bool,
    /// The streams to compress. Each piece becomes a gzip member, and members can be joined.
    pub gzipped: Vec<String>,
}

impl Formatting {
    /// Formats and compresses `piece`.
    pub fn finish(&self, piece: &mut Piece) {
        if self.as_text {
            piece.streams.push((TABLE_STREAM, piece.table.to_text()));
        }
        if !self.as_columns {
            piece.table = Table::default();
        }
        for (name, bytes) in &mut piece.streams {
            if !bytes.is_empty() && self.gzipped.iter().any(|wanted| wanted == name) {
                let (level, mut packed) = (flate2::Compression::new(GZIP_LEVEL), Vec::new());
                flate2::bufread::GzEncoder::new(bytes.as_slice(), level)
                    .read_to_end(&mut packed)
                    .expect("compressing memory cannot fail");
                *bytes = packed;
            }
        }
    }
}
