//! RNA secondary structure: pair probabilities, pseudoknot decoding and graph properties.

mod decode;
pub mod fold;
pub mod graph;
pub mod partition;
pub mod scores;
mod triangle;

use crate::sequence::dot_bracket::Pair;

/// The outermost pairs among the bases `from..to`, a range that must cut no pair.
pub fn branches(partners: &[Option<usize>], mut from: usize, to: usize) -> Vec<Pair> {
    let next = || {
        let pair = (from..to).find_map(|i| Some((i, partners[i]?)))?;
        from = pair.1 + 1;
        Some(pair)
    };
    std::iter::from_fn(next).collect()
}

/// The base code of each letter.
pub fn codes(letters: &[u8]) -> Vec<u8> {
    let code = |&letter: &u8| crate::sequence::bases::code(letter);
    letters.iter().map(code).collect()
}
