//! What an annotation says of a transcript, beside its exons.

use std::borrow::Cow;

use super::attributes::unescape;
use super::bed::is_orf;
use super::{KnownAs, Transcript, kind};

/// The biotypes of long non-coding RNAs in GENCODE, Ensembl and RefSeq, old and new, in lower case.
pub const LNCRNA_BIOTYPES: [&str; 13] = [
    "3prime_overlapping_ncrna",
    "antisense",
    "antisense_lncrna",
    "antisense_rna",
    "bidirectional_promoter_lncrna",
    "lincrna",
    "lnc_rna",
    "lncrna",
    "macro_lncrna",
    "ncrna",
    "non_coding",
    "sense_intronic",
    "sense_overlapping",
];
const HOUSEKEEPING_BIOTYPES: [&str; 11] = [
    "mt_rrna",
    "mt_trna",
    "rnase_mrp_rna",
    "rnase_p_rna",
    "rrna",
    "rrna_pseudogene",
    "scarna",
    "snorna",
    "snrna",
    "srp_rna",
    "trna",
];

impl Transcript {
    /// What its biotype says, if it has one.
    pub fn known_as(&self) -> Option<KnownAs> {
        let biotype = self.biotype(&[]);
        let is_among = |names: &[&str]| {
            names
                .iter()
                .any(|name| biotype.eq_ignore_ascii_case(name.as_bytes()))
        };
        Some(match () {
            () if self.annotated_coding => KnownAs::Coding,
            () if biotype.is_empty() => return None,
            () if is_among(&LNCRNA_BIOTYPES) => KnownAs::Lncrna,
            () if is_among(&HOUSEKEEPING_BIOTYPES) => KnownAs::Housekeeping,
            () => KnownAs::Other,
        })
    }

    /// The symbol of its gene, such as `XIST`.
    pub fn gene_name(&self) -> Option<Cow<'_, [u8]>> {
        let keys = [&b"gene_name"[..], b"gene_symbol", b"gene", b"ref_gene_name"];
        let own = self.attributes().values(keys).into_iter().flatten();
        let name = own
            .chain(self.name_of_gene_row.as_deref())
            .find(|name| !name.is_empty())?;
        // A tab or a line end would break a table, so such a name keeps its escapes.
        let is_plain = |name: &[u8]| !name.iter().any(u8::is_ascii_control);
        [unescape(name), name.into()]
            .into_iter()
            .find(|name| is_plain(name))
    }

    /// The TPM and the coverage that its assembler gives.
    pub fn expression(&self) -> [Option<f32>; 2] {
        let values = self
            .attributes()
            .values([b"TPM", b"tpm", b"cov", b"coverage"]);
        let [tpm, lower, cov, coverage] =
            values.map(|value| str::from_utf8(value?).ok()?.parse().ok());
        [tpm.or(lower), cov.or(coverage)]
    }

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
