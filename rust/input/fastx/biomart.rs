//! The words that Ensembl's BioMart writes into its FASTA files.

/// The last line of a download, where the query asked for proof that it is whole.
pub const COMPLETION_STAMP: &[u8] = b"[success]";
const PLACEHOLDERS: [&str; 2] = [
    "Sequence unavailable",
    "No UTR is annotated for this transcript",
];

/// Whether a record's text only says that it has no sequence.
///
/// Other tools may since have wrapped it, changed its case or removed its spaces.
pub fn is_placeholder(text: &[u8]) -> bool {
    fn squeezed(text: &[u8]) -> impl Iterator<Item = u8> {
        let visible = text.iter().filter(|byte| !byte.is_ascii_whitespace());
        visible.map(u8::to_ascii_lowercase)
    }
    let text = text.trim_ascii_end();
    let text = text.strip_suffix(COMPLETION_STAMP).unwrap_or(text);
    let is_said = |words: &&str| squeezed(words.as_bytes()).eq(squeezed(text));
    PLACEHOLDERS.iter().any(is_said)
}
