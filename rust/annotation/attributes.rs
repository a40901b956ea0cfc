//! The ninth column, as GTF (`key "value";`) or GFF3 (`key=value;`) writes it.

use memchr::memchr;

/// The keys and values of an attribute column. Any text gives some, and never an error.
#[derive(Debug, Clone)]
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
    pub fn values<const N: usize>(self, keys: [&[u8]; N]) -> [Option<&'a [u8]>; N] {
        let mut values = [None; N];
        for (key, value) in self {
            if let Some(index) = keys.iter().position(|wanted| *wanted == key) {
                values[index].get_or_insert(value);
                if values.iter().all(Option::is_some) {
                    break;
                }
            }
        }
        values
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let text = &self.0[self.0.iter().position(|byte| !ends_key(byte))?..];
        if text.starts_with(b"#") {
            return None;
        }
        let (key, rest) = text.split_at(text.iter().position(ends_key).unwrap_or(text.len()));
        let rest = rest.strip_prefix(b"=").unwrap_or(rest).trim_ascii_start();
        // A spreadsheet doubles each quote.
        let doubled = rest.starts_with(b"\"\"") && rest.get(2).is_some_and(|b| !ends_key(b));
        let (rest, closer) = match rest {
            [b'"', quoted @ ..] => (&quoted[usize::from(doubled)..], b'"'),
            _ => (rest, b';'),
        };
        let value;
        (value, self.0) = rest.split_at(memchr(closer, rest).unwrap_or(rest.len()));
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
    fn quoted_text_is_not_searched_for_keys() {
        let text = br#"note "a; id b"; ref_id "c"; id "d";"#;
        assert_eq!(Attributes(text).values([b"id"]), [Some(&b"d"[..])]);
    }
}
