//! The genes of transcripts that come without an annotation.

use std::collections::HashMap;
use std::path::Path;

use super::{Context, Lines, MAX_TITLE, open_text};
use crate::error::{Error, Result};

type Id = Box<[u8]>;

/// A table with a gene and a transcript on each line, in either order.
#[derive(Debug, Default)]
pub struct GeneMap {
    /// From each column to the other. Trinity and RSEM put the gene first, and tximport last.
    directions: [HashMap<Id, Id>; 2],
}

impl GeneMap {
    /// Reads a table, which may be compressed.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, text) = open_text(path, &Context::without_threads(0))?;
        let (mut lines, mut this) = (Lines::new(name.clone(), text, MAX_TITLE), Self::default());
        let mut may_be_transcripts = [true; 2];
        while let Some(line) = lines.next_line()? {
            let text = line.text.trim_start_matches('\u{feff}').trim();
            let separator = ['\t', ','].into_iter().find(|&own| text.contains(own));
            let fields = text
                .split(separator.unwrap_or(' '))
                .filter(|field| !field.is_empty());
            let fields: Vec<_> = fields
                .map(|field| field.trim().trim_matches('"').as_bytes())
                .collect();
            let pairs = match fields[..] {
                _ if text.is_empty() || text.starts_with('#') => continue,
                [first, second, ..] if !text.starts_with('>') => [(second, first), (first, second)],
                _ => {
                    return Err(lines.located(
                        line.number,
                        "a gene and a transcript are expected, with a tab between them",
                    ));
                }
            };
            for (way, (transcript, gene)) in pairs.into_iter().enumerate() {
                let earlier = this.directions[way].insert(transcript.into(), gene.into());
                may_be_transcripts[way] &= earlier.is_none_or(|earlier| *earlier == *gene);
            }
        }
        if may_be_transcripts == [false; 2] {
            return Err(Error::Input(format!(
                "{name}: a transcript is given two genes; give each only one"
            )));
        }
        for way in (0..2).filter(|&way| !may_be_transcripts[way]) {
            this.directions[way] = HashMap::new();
        }
        Ok(this)
    }

    /// The gene of the transcript with this id, if the table has it.
    pub fn gene_of(&self, id: &[u8]) -> Option<&[u8]> {
        self.directions
            .iter()
            .find_map(|genes| genes.get(id))
            .map(|gene| &gene[..])
    }
}

/// The gene that an id of Trinity, rnaSPAdes, PacBio's Iso-Seq or StringTie names.
pub fn gene_in_id(id: &[u8]) -> Option<&[u8]> {
    /// `text` without a `mark` and a number at its end.
    fn before<'a>(text: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
        let digits = text
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        text[..text.len() - digits]
            .strip_suffix(mark)
            .filter(|_| digits > 0)
    }
    // Iso-Seq adds the locus and the reads after a bar.
    let first = id.split(|&byte| byte == b'|').next()?;
    if let Some(gene) = before(first, b".") {
        return matches!(before(gene, b".")?, b"PB" | b"STRG" | b"MSTRG").then_some(gene);
    }
    if let Some(gene) = before(id, b"_seq") {
        return before(gene, b"_c").map(|_| gene);
    }
    let gene = before(id, b"_i")?;
    let contig = before(gene, b"_g")?;
    // rnaSPAdes starts each id with the contig's own number and length.
    Some(if id.starts_with(b"NODE_") {
        &gene[contig.len() + 1..]
    } else {
        gene
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ids_of_known_assemblers_name_a_gene() {
        for (id, gene) in [
            ("TRINITY_DN10_c0_g1_i12", "TRINITY_DN10_c0_g1"),
            ("TR5|c0_g2_i1", "TR5|c0_g2"),
            ("comp7_c1_seq2", "comp7_c1"),
            ("NODE_9_length_80_cov_1.5_g3_i0", "g3"),
            ("PB.12.3|chr1:1-9(+)|transcript/7", "PB.12"),
            ("MSTRG.4.1", "MSTRG.4"),
            ("ENST00000389680.2", ""),
            ("F55B11.1.2", ""),
            ("read_i7", ""),
            ("", ""),
        ] {
            assert_eq!(
                gene_in_id(id.as_bytes()).unwrap_or_default(),
                gene.as_bytes()
            );
        }
    }
}
