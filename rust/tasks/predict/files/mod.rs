//! The files that `lncfast predict` writes beside its table.

mod fasta;
mod gtf;
pub mod report;

use super::{Finding, Label};
use crate::error::{Error, Result};

type Writer = fn(&[Finding]) -> Vec<u8>;

/// Every file by the name of its option, and what writes a batch's share of it.
const FILES: [(&str, Writer); 7] = [
    ("lncrna", |all| {
        fasta::transcripts(all, |found| found.is_lncrna())
    }),
    ("mrna", |all| {
        fasta::transcripts(all, |found| found.is_coding())
    }),
    ("cds", |all| fasta::orfs(all, false)),
    ("proteins", |all| fasta::orfs(all, true)),
    ("gtf", gtf::write),
    ("measures", report::measures),
    ("ids", scored_ids),
];

/// One of them.
#[derive(Clone, Copy)]
pub struct File {
    pub(super) name: &'static str,
    pub(super) write: Writer,
}

impl File {
    /// The file of an option.
    pub fn named(name: &str) -> Result<Self> {
        let found = FILES.into_iter().find(|(known, _)| *known == name);
        let unknown = || Error::Usage(format!("there is no output called {name:?}"));
        found
            .map(|(name, write)| Self { name, write })
            .ok_or_else(unknown)
    }
}

/// One a line, for a caller that needs them unique.
fn scored_ids(all: &[Finding]) -> Vec<u8> {
    let scored = all
        .iter()
        .filter(|found| found.call.label != Label::Unscored);
    scored
        .flat_map(|found| [found.record.id(), b"\n"])
        .collect::<Vec<_>>()
        .concat()
}
