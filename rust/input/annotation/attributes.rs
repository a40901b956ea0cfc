//! The ninth column, as GTF (`key "value";`) or GFF3 (`key=value;`) writes it.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memchr;
use memchr::memmem::Finder;

use super::row::{Parsed, number};
use crate::input::quoted;
use crate::sequence::GeneticCode;

const BIOTYPE_KEYS: [&[u8]; 5] = [
    b"transcript_type",
    b"transcript_biotype",
    b"gene_type",
    b"gene_biotype",
    b"biotype",
];

/// The keys and values of an attribute column. Any text gives some, and never an error.
#[derive(Debug, Clone, Default)]
pub struct Attributes<'a>(pub &'a [u8]);

fn ends_key(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'=' | b';' | b'"')
}

impl<'a> Attributes<'a> {
    /// Whether the first key is followed by `=`.
    pub fn is_gff3(&self) -> bool {
        self.0.trim_ascii_start().iter().find(|byte| ends_key(byte)) == Some(&b'=')
    }

    /// The first value of each of `keys`.
    #[inline]
    pub fn values<const N: usize>(&self, keys: [&[u8]; N]) -> [Option<&'a [u8]>; N] {
        let mut values = [None; N];
        for (key, value) in self.clone() {
            if let Some(index) = keys.iter().position(|wanted| *wanted == key) {
                values[index].get_or_insert(value);
                if values.iter().all(Option::is_some) {
                    break;
                }
            }
        }
        values
    }

    /// The column, if it is one word: AUGUSTUS gives the id of a gene or a transcript so.
    pub fn bare_id(&self) -> Option<&'a [u8]> {
        let word = self.0.strip_suffix(b";").unwrap_or(self.0);
        Some(word).filter(|word| !matches!(*word, b"" | b".") && !word.iter().any(ends_key))
    }

    /// Whether a GTF column stops before the quote that would close its last value.
    pub fn ends_inside_quotes(&self) -> bool {
        let quotes = || memchr::memchr_iter(b'"', self.0).count();
        !self.0.ends_with(b";") && !self.is_gff3() && quotes() % 2 == 1
    }

    /// Whether a biotype is `protein_coding`.
    pub fn says_coding(&self) -> bool {
        static WORD: LazyLock<Finder> = LazyLock::new(|| Finder::new("protein_coding"));
        let says = |(key, value)| value == WORD.needle() && BIOTYPE_KEYS.contains(&key);
        WORD.find(self.0).is_some() && self.clone().any(says)
    }

    /// The code that its `transl_table` names.
    pub(super) fn genetic_code(&self) -> Parsed<Option<&'static GeneticCode>> {
        static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("transl_table"));
        let value = KEY
            .find(self.0)
            .and_then(|_| self.values([KEY.needle()])[0]);
        // Tables that were saved from R or a spreadsheet fill the gaps of a column.
        let Some(value) = value.filter(|value| !matches!(*value, b"" | b"." | b"NA")) else {
            return Ok(None);
        };
        let code = number(value)
            .ok()
            .and_then(|n| GeneticCode::numbered(n as i64).ok());
        code.map(Some).ok_or_else(|| {
            format!(
                "transl_table {} is not the number of an NCBI genetic code; correct or remove it",
                quoted(value)
            )
        })
    }

    /// Whether it has NCBI's `exception=trans-splicing`, or GenBank's `trans_splicing`.
    pub fn says_trans_spliced(&self) -> bool {
        static WORD: LazyLock<Finder> = LazyLock::new(|| Finder::new("splicing"));
        let says = |(key, value): (&[u8], &[u8])| match key {
            b"exception" => memchr::memmem::find(value, b"trans-splicing").is_some(),
            _ => key == b"trans_splicing",
        };
        WORD.find(self.0).is_some() && self.clone().any(says)
    }
}

/// Undoes GFF3's escapes, such as `%2C` for a comma. A `%` that starts none stays.
pub fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'%') {
        return Cow::Borrowed(text);
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), text);
    while let [byte, after @ ..] = rest {
        if let [b'%', high, low, after @ ..] = rest
            && let Some((high, low)) = digit(high).zip(digit(low))
        {
            plain.push((16 * high + low) as u8);
            rest = after;
        } else {
            plain.push(*byte);
            rest = after;
        }
    }
    Cow::Owned(plain)
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a [u8], &'a [u8]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let text = &self.0[self.0.iter().position(|byte| !ends_key(byte))?..];
        if text.starts_with(b"#") {
            return None;
        }
        let (key, rest) = text.split_at(text.iter().position(ends_key).unwrap_or(text.len()));
        let rest = rest.strip_prefix(b"=").unwrap_or(rest).trim_ascii_start();
        // A spreadsheet doubles each quote.
        let doubled = rest.starts_with(b"\"\"") && rest.get(2).is_some_and(|b| !ends_key(b));
        let quoted = rest.strip_prefix(b"\"").and_then(|quoted| {
            let quoted = &quoted[usize::from(doubled)..];
            Some(quoted.split_at(memchr(b'"', quoted)?))
        });
        let value;
        (value, self.0) =
            quoted.unwrap_or_else(|| rest.split_at(memchr(b';', rest).unwrap_or(rest.len())));
        Some((key, value.trim_ascii()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_dialect_gives_the_same_pairs() {
        for text in [
            r#"a "x y"; e ""; n 1; # a comment"#,
            r#"  a  "x y" ;e "";n 1 "#,
            r#""a ""x y""; e """"; n 1;""#,
            "a=x y;e=;n=1",
        ] {
            let pairs: Vec<_> = Attributes(text.as_bytes()).collect();
            let expected = [("a", "x y"), ("e", ""), ("n", "1")];
            assert_eq!(pairs, expected.map(|(k, v)| (k.as_bytes(), v.as_bytes())));
        }
    }

    #[test]
    fn only_whole_escapes_are_undone() {
        assert_eq!(*unescape(b"a%2Cb%3b%2525 5% %zz%4"), *b"a,b;%25 5% %zz%4");
    }

    #[test]
    fn quoted_text_is_not_searched_for_keys() {
        let text = br#"note "a; id b"; ref_id "c"; id "d";"#;
        assert_eq!(Attributes(text).values([b"id"]), [Some(&b"d"[..])]);
    }
}
