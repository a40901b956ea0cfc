//! One sequence and its title.

/// One record, borrowed from its batch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record<'a> {
    /// The title line without its `>` or `@`.
    pub title: &'a [u8],
    /// The sequence as typed (case, U and IUPAC codes kept), without spaces, digits or gaps.
    pub letters: &'a [u8],
    /// How many letters are not A, C, G, T or U.
    pub ambiguous: usize,
}

impl<'a> Record<'a> {
    /// The title up to its first white space.
    pub fn id(&self) -> &'a [u8] {
        let end = self.title.iter().position(u8::is_ascii_whitespace);
        &self.title[..end.unwrap_or(self.title.len())]
    }

    /// False for a record that is empty or mostly ambiguous.
    pub fn is_scorable(&self) -> bool {
        !self.letters.is_empty() && 2 * self.ambiguous <= self.letters.len()
    }
}
