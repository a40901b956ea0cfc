//! What an annotation says of a transcript's kind.

use super::bed::is_orf;
use super::{Transcript, kind};

impl Transcript {
    /// The most specific thing that the file says of a transcript's kind, or nothing.
    pub fn biotype(&self, letters: &[u8]) -> &[u8] {
        let [own @ .., genbank, gene, other_gene] = self.attributes().values([
            b"transcript_type",
            b"transcript_biotype",
            b"biotype",
            b"gbkey",
            b"gene_type",
            b"gene_biotype",
        ]);
        let of_row = Some(kind::term(self.row_type())).filter(|name| name.ends_with(b"RNA"));
        let has_cds = self.annotated_coding || self.is_all_thick && is_orf(letters);
        let by_cds = has_cds.then_some(&b"mRNA"[..]);
        let clues = own
            .into_iter()
            .chain([of_row, genbank, gene, other_gene, by_cds]);
        let is_telling = |clue: &&[u8]| !matches!(*clue, b"" | b"exon" | b"CDS" | b"Gene");
        clues.flatten().find(is_telling).unwrap_or_default()
    }
}
