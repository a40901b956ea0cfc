//! What `lncfast predict` makes of its calls beside the table.

use super::{Call, Label, sequences};
use crate::error::{Error, Result};
use crate::sequence::{GeneticCode, Record};

/// A file beside the table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stream {
    /// The long non-coding transcripts.
    Lncrna,
    /// The coding transcripts.
    Coding,
    /// Their ORFs.
    Cds,
    /// Their proteins.
    Proteins,
}

const STREAMS: [(Stream, &str); 4] = [
    (Stream::Lncrna, "lncrna"),
    (Stream::Coding, "coding"),
    (Stream::Cds, "cds"),
    (Stream::Proteins, "proteins"),
];

impl Stream {
    /// The stream of an option.
    pub fn named(name: &str) -> Result<Self> {
        let found = STREAMS.iter().find(|(_, known)| *known == name);
        let unknown = || Error::Usage(format!("there is no output called {name:?}"));
        found.map(|(stream, _)| *stream).ok_or_else(unknown)
    }

    /// Its name in a piece.
    pub fn name(self) -> &'static str {
        STREAMS[self as usize].1
    }
}

/// What is wanted beside the calls. By default, nothing.
#[derive(Debug, Clone, Default)]
pub struct Extras {
    /// The files to fill.
    pub streams: Vec<Stream>,
    /// The shortest lncRNA, in nt.
    pub min_length: usize,
}

/// All that is known of a batch, with an item for each record.
pub(super) struct Findings<'a> {
    pub records: &'a [Record<'a>],
    pub calls: &'a [Call],
    /// Whether it belongs in the lncRNA catalogue. A further filter clears some.
    pub is_lncrna: Vec<bool>,
}

impl<'a> Findings<'a> {
    pub fn new(records: &'a [Record<'a>], calls: &'a [Call], extras: &Extras) -> Self {
        let is_lncrna = |(record, call): (&Record, &Call)| {
            call.label == Label::Noncoding && record.letters.len() >= extras.min_length
        };
        Self {
            records,
            calls,
            is_lncrna: records.iter().zip(calls).map(is_lncrna).collect(),
        }
    }

    /// This batch's share of a file.
    pub fn write(&self, stream: Stream, code: &GeneticCode) -> Vec<u8> {
        let is_coding = |index: usize| self.calls[index].label == Label::Coding;
        match stream {
            Stream::Lncrna => sequences::transcripts(self.records, |index| self.is_lncrna[index]),
            Stream::Coding => sequences::transcripts(self.records, is_coding),
            Stream::Cds => sequences::orfs(self.records, self.calls, None),
            Stream::Proteins => sequences::orfs(self.records, self.calls, Some(code)),
        }
    }
}
