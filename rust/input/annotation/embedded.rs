//! A genome at the end of a GFF3 file, as Prokka, MAKER and SGD write it.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::input::{Context, open_text};

const GFF_MARK: &[u8] = b"##gff-version";

/// Passes over any annotation at the start of `text`. False if no sequences follow it.
pub(super) fn skip_to_genome(text: &mut impl BufRead) -> io::Result<bool> {
    if !text.fill_buf()?.starts_with(b"#") {
        return Ok(true);
    }
    while text.skip_until(b'\n')? > 0 {
        if text.fill_buf()?.starts_with(b">") {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The text of a file, if that starts as GFF3 does. The run itself reports any fault.
fn gff3_text(path: &Path) -> Option<impl BufRead> {
    let (_, mut text) = open_text(path, &Context::without_threads(0)).ok()?;
    let mut head = [0; GFF_MARK.len()];
    text.read_exact(&mut head).ok()?;
    (head == GFF_MARK).then(|| BufReader::new(GFF_MARK.chain(text)))
}

/// Whether a file starts as GFF3 does.
pub fn starts_as_gff3(path: &Path) -> bool {
    gff3_text(path).is_some()
}

/// Whether it also ends in its genome.
pub fn embeds_genome(path: &Path) -> bool {
    gff3_text(path).is_some_and(|mut text| skip_to_genome(&mut text).unwrap_or(false))
}
