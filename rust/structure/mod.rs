//! RNA secondary structure: pair probabilities, pseudoknot decoding and graph properties.

mod decode;
pub mod fold;
pub mod graph;
pub mod partition;
pub mod scores;
mod triangle;

/// The base code of each letter.
pub fn codes(letters: &[u8]) -> Vec<u8> {
    let code = |&letter: &u8| crate::sequence::bases::code(letter);
    letters.iter().map(code).collect()
}
