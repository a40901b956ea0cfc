//! Reads Vienna records, bare dot-brackets, or a table with a `structure` column.

use std::io::Read;

use super::{Entry, MAX_STRUCTURE, is_sequence};
use crate::error::Result;
use crate::input::{Line, Lines};

/// Room for a table's row with the longest title, sequence and structure, and other columns.
const MAX_LINE_BYTES: usize = 1_000_000;

/// The places of a table's columns.
#[derive(Clone, Copy)]
struct Columns {
    id: Option<usize>,
    sequence: Option<usize>,
    structure: usize,
}

impl Columns {
    fn of(header: &str) -> Option<Self> {
        let place = |name: &str| {
            let mut cells = header.split('\t');
            cells.position(|cell| cell.trim().eq_ignore_ascii_case(name))
        };
        Some(Self {
            id: place("id"),
            sequence: place("sequence"),
            structure: place("structure")?,
        })
    }
}

/// A file's structures, read one at a time.
pub struct StructureFile {
    lines: Lines,
    /// The next line that is neither blank nor a comment.
    ahead: Option<Line>,
    columns: Option<Columns>,
    /// The number of records read so far, which becomes the id of a record without a title.
    count: usize,
}

impl StructureFile {
    /// `name` is what messages call the file.
    pub fn new(name: String, text: Box<dyn Read + Send>) -> Result<Self> {
        let mut file = Self {
            lines: Lines::new(name, text, MAX_LINE_BYTES),
            ahead: None,
            columns: None,
            count: 0,
        };
        file.advance()?;
        file.columns = file.ahead.as_ref().and_then(|line| Columns::of(&line.text));
        if file.columns.is_some() {
            file.advance()?;
        }
        Ok(file)
    }

    /// Takes the text of the line that was read ahead, and reads the next.
    fn advance(&mut self) -> Result<Option<String>> {
        let taken = self.ahead.take().map(|line| line.text);
        while let Some(line) = self.lines.next_line()? {
            if !line.text.trim().is_empty() && !line.text.starts_with('#') {
                self.ahead = Some(line);
                break;
            }
        }
        Ok(taken)
    }

    fn advance_if(&mut self, is_wanted: fn(&str) -> bool) -> Result<Option<String>> {
        match &self.ahead {
            Some(line) if is_wanted(line.text.trim()) => self.advance(),
            _ => Ok(None),
        }
    }

    fn table_row(&mut self, columns: Columns, number: usize) -> Result<Entry> {
        let line = self.advance()?.unwrap_or_default();
        let cell = |at: usize| line.split('\t').nth(at).unwrap_or_default().trim();
        let bases = columns.sequence.map(|at| cell(at).len());
        self.entry(number, columns.id.map(cell), cell(columns.structure), bases)
    }

    /// A record's title and sequence are optional. Its structure may be wrapped if it has either.
    fn vienna_record(&mut self, number: usize) -> Result<Entry> {
        let title = self.advance_if(|line| line.starts_with('>'))?;
        let title = title.as_ref().map(|line| line.trim()[1..].trim());
        let (mut bases, mut dot_bracket) = (None, String::new());
        while bases.is_none_or(|bases| bases <= MAX_STRUCTURE)
            && let Some(line) = self.advance_if(is_sequence)?
        {
            *bases.get_or_insert(0) += line.trim().len();
        }
        let is_bare = title.is_none() && bases.is_none();
        while dot_bracket.len() <= MAX_STRUCTURE
            && let Some(line) = self.advance_if(|l| !l.starts_with('>') && !is_sequence(l))?
        {
            // RNAfold writes an energy after a structure, and may add further structures below.
            if bases.is_none_or(|bases| dot_bracket.len() < bases) {
                dot_bracket += line.split_whitespace().next().unwrap_or_default();
            }
            if is_bare {
                break;
            }
        }
        self.entry(number, title, &dot_bracket, bases)
    }

    /// Checks the record that starts on the line of that `number`.
    fn entry(
        &mut self,
        number: usize,
        title: Option<&str>,
        dot_bracket: &str,
        bases: Option<usize>,
    ) -> Result<Entry> {
        let place = self.count.to_string();
        self.count += 1;
        let entry = Entry::new(title.unwrap_or(&place), dot_bracket, bases);
        entry.map_err(|fault| self.lines.located(number, &fault))
    }
}

impl Iterator for StructureFile {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        let number = self.ahead.as_ref()?.number;
        Some(match self.columns {
            Some(columns) => self.table_row(columns, number),
            None => self.vienna_record(number),
        })
    }
}
