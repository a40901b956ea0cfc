//! Proteins in a FASTA file.

use std::path::Path;

use super::{Context, Lines, MAX_LENGTH, open_text, quoted};
use crate::error::{Error, Result};

/// From this share of A, C, G, T, U and N, a file holds nucleotides.
const NUCLEOTIDE_SHARE: f64 = 0.9;

/// Shows `take` each protein's id and amino acids, until it fails.
pub fn read_proteins<E: From<Error>>(
    path: &Path,
    mut take: impl FnMut(&str, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let (name, text) = open_text(path, &Context::without_threads(0))?;
    let mut lines = Lines::new(name.clone(), text, MAX_LENGTH);
    let (mut id, mut protein, mut letters, mut bases) = (None::<String>, Vec::new(), 0u64, 0u64);
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim().trim_start_matches('\u{feff}');
        if let Some(title) = text.strip_prefix('>') {
            let next = title.split_whitespace().next().unwrap_or_default();
            id.replace(next.into())
                .map_or(Ok(()), |id| take(&id, &protein))?;
            protein.clear();
            continue;
        }
        // gffread writes a stop as a full stop.
        for letter in text
            .bytes()
            .filter(|byte| !b" \t-0123456789".contains(byte))
        {
            let fault = match letter {
                _ if id.is_none() => {
                    "a title that starts with > is expected; give a FASTA file".into()
                }
                _ if protein.len() == MAX_LENGTH => {
                    format!("a protein has over {MAX_LENGTH} letters")
                }
                b'A'..=b'Z' | b'a'..=b'z' | b'*' | b'.' => {
                    protein.push(if letter == b'.' { b'*' } else { letter });
                    letters += 1;
                    bases += u64::from(b"ACGTUN".contains(&letter.to_ascii_uppercase()));
                    continue;
                }
                _ => format!("{} is no amino acid; correct the file", quoted(&[letter])),
            };
            return Err(lines.located(line.number, &fault).into());
        }
    }
    if bases as f64 >= NUCLEOTIDE_SHARE * letters as f64 {
        let found = if letters == 0 {
            "no proteins"
        } else {
            "nucleotides"
        };
        return Err(Error::Input(format!(
            "{name}: holds {found}; give a FASTA file of proteins"
        ))
        .into());
    }
    id.map_or(Ok(()), |id| take(&id, &protein))
}
