//! Secondary structures, and their dot-bracket text.

/// Two bases, counted from 0, the 5' one first.
pub type Pair = (usize, usize);

const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];
const UNPAIRED: &[u8] = b".,:_-~";

/// Base pairs in levels. No two pairs of one level cross, and no base has two partners.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Structure {
    /// The number of bases.
    pub length: usize,
    /// The pairs of `()`, then those of `[]`, and so on.
    pub levels: Vec<Vec<Pair>>,
}

fn brackets() -> impl Iterator<Item = [u8; 2]> {
    let letters = (b'A'..=b'Z').map(|letter| [letter, letter.to_ascii_lowercase()]);
    BRACKETS.into_iter().chain(letters)
}

impl Structure {
    /// Reads `()`, `[]`, `{}`, `<>` and `Aa` to `Zz`. An error names the position, from 1.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut open: Vec<Vec<usize>> = brackets().map(|_| Vec::new()).collect();
        let mut levels = vec![Vec::new(); open.len()];
        for (at, symbol) in text.chars().enumerate() {
            let byte = u8::try_from(symbol).unwrap_or(0);
            if UNPAIRED.contains(&byte) {
                continue;
            }
            let fault = |what| format!("{symbol:?} at position {} {what}", at + 1);
            let found = brackets().enumerate().find(|(_, b)| b.contains(&byte));
            let (level, [opener, _]) = found.ok_or_else(|| fault("is no dot or bracket"))?;
            if byte == opener {
                open[level].push(at);
            } else {
                let start = open[level].pop().ok_or_else(|| fault("closes nothing"))?;
                levels[level].push((start, at));
            }
        }
        if let Some(&at) = open.iter().flatten().min() {
            let symbol = char::from(text.as_bytes()[at]);
            return Err(format!("{symbol:?} at position {} is never closed", at + 1));
        }
        levels.retain(|pairs| !pairs.is_empty());
        let length = text.len();
        Ok(Self { length, levels })
    }

    /// The pairs of every level.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.levels.iter().flatten().copied()
    }

    /// One symbol a base.
    pub fn dot_bracket(&self) -> Vec<u8> {
        let mut text = vec![b'.'; self.length];
        for (pairs, [opener, closer]) in self.levels.iter().zip(brackets()) {
            for &(i, j) in pairs {
                (text[i], text[j]) = (opener, closer);
            }
        }
        text
    }
}

/// Each of `length` bases' partner.
pub fn partners(length: usize, pairs: impl IntoIterator<Item = Pair>) -> Vec<Option<usize>> {
    let mut partners = vec![None; length];
    for (i, j) in pairs {
        (partners[i], partners[j]) = (Some(j), Some(i));
    }
    partners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_survives_a_round_trip() {
        for text in ["", "...", "((..[[..))..]]", "(.[.{.<.A.).].}.>.a"] {
            let structure = Structure::parse(text).unwrap();
            assert_eq!(structure.dot_bracket(), text.as_bytes());
        }
        let knot = Structure::parse("(.[).]").unwrap();
        assert_eq!(knot.levels, [[(0, 3)], [(2, 5)]]);
    }

    #[test]
    fn a_fault_names_its_place() {
        let fault = |text| Structure::parse(text).unwrap_err();
        assert_eq!(fault(".((.)"), "'(' at position 2 is never closed");
        assert_eq!(fault("(.]"), "']' at position 3 closes nothing");
        assert_eq!(fault("..é"), "'é' at position 3 is no dot or bracket");
    }
}
