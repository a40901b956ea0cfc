//! Rows held by column, for NumPy or for tab-separated text.

use std::sync::Arc;

use super::number::write_measure;
use super::{write_decimal, write_integer, write_number};
use crate::sequence::Record;

/// Byte strings in one buffer.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    /// The one at `index`.
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }

    /// All, in order.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut all = Self::default();
        for text in texts {
            all.bytes.extend_from_slice(text.as_ref());
            all.ends.push(all.bytes.len());
        }
        all
    }
}

/// The names of a category's values or of a matrix's columns, which every batch shares.
pub type Names = Arc<[String]>;

/// [`Names`] of any strings.
pub fn names(all: impl IntoIterator<Item = impl ToString>) -> Names {
    all.into_iter().map(|name| name.to_string()).collect()
}

/// The values of one column, or of several side by side.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// Any text.
    Text(Texts),
    /// Whole numbers.
    Integer(Vec<i64>),
    /// Whole numbers, of which some are missing.
    Optional(Vec<Option<u64>>),
    /// Six decimals; NaN is missing.
    Decimal(Vec<f32>),
    /// One of a few fixed words.
    Word(Vec<&'static str>),
    /// One of a few names, by its index among them.
    Category(Vec<u16>, Names),
    /// A column for each name, row after row.
    Matrix(Vec<f32>, Names),
    /// A matrix of values of any magnitude, written with all their digits.
    Measures(Vec<f32>, Names),
}

impl Column {
    /// How many of the table's columns it fills.
    pub fn width(&self) -> usize {
        match self {
            Self::Matrix(_, names) | Self::Measures(_, names) => names.len(),
            _ => 1,
        }
    }

    #[inline]
    fn write_cells(&self, row: usize, out: &mut Vec<u8>) {
        match self {
            Self::Text(texts) => out.extend_from_slice(texts.get(row)),
            Self::Integer(values) => write_integer(out, values[row]),
            Self::Optional(values) => match values[row] {
                Some(value) => write_integer(out, value),
                None => write_decimal(out, f32::NAN),
            },
            Self::Decimal(values) => write_decimal(out, values[row]),
            Self::Word(words) => out.extend_from_slice(words[row].as_bytes()),
            Self::Category(codes, names) => {
                out.extend_from_slice(names[usize::from(codes[row])].as_bytes());
            }
            Self::Matrix(values, names) | Self::Measures(values, names) => {
                for &value in &values[row * names.len()..][..names.len()] {
                    match self {
                        Self::Matrix(..) => write_number(out, value),
                        _ => write_measure(out, value),
                    }
                    out.push(b'\t');
                }
                return;
            }
        }
        out.push(b'\t');
    }
}

/// Named columns of one length.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Table {
    /// The number of rows.
    pub rows: usize,
    /// From left to right. A matrix names its own columns, and its name here serves as a prefix.
    pub columns: Vec<(&'static str, Column)>,
}

impl Table {
    /// A table without columns.
    pub fn new(rows: usize) -> Self {
        let columns = Vec::new();
        Self { rows, columns }
    }

    /// A table whose first column is the records' `id`.
    pub fn of<'a>(records: impl ExactSizeIterator<Item = Record<'a>>) -> Self {
        Self::new(records.len()).text("id", records.map(|record| record.id()))
    }

    /// Adds a column.
    pub fn with(mut self, name: &'static str, column: Column) -> Self {
        self.columns.push((name, column));
        self
    }

    /// Adds a [`Column::Text`].
    pub fn text(self, name: &'static str, texts: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        self.with(name, Column::Text(texts.collect()))
    }

    /// Adds a [`Column::Integer`] of lengths or counts.
    pub fn count(self, name: &'static str, counts: impl Iterator<Item = usize>) -> Self {
        self.with(name, Column::Integer(counts.map(|n| n as i64).collect()))
    }

    /// Adds a [`Column::Decimal`].
    pub fn decimal(self, name: &'static str, values: impl Iterator<Item = f32>) -> Self {
        self.with(name, Column::Decimal(values.collect()))
    }

    /// Adds a [`Column::Word`].
    pub fn word(self, name: &'static str, words: impl Iterator<Item = &'static str>) -> Self {
        self.with(name, Column::Word(words.collect()))
    }

    /// The fields of the header. Two of one name would trip most readers of tables, so a matrix's
    /// column that has the name of another becomes, for example, `feature_length`.
    pub fn header(&self) -> Vec<String> {
        let mut header: Vec<String> = Vec::new();
        for (name, column) in &self.columns {
            let (Column::Matrix(_, names) | Column::Measures(_, names)) = column else {
                header.push(name.to_string());
                continue;
            };
            let unique = |own: &String| match self.columns.iter().any(|(other, _)| other == own) {
                true => format!("{name}_{own}"),
                false => own.clone(),
            };
            header.extend(names.iter().map(unique));
        }
        header
    }

    /// The rows as tab-separated lines.
    pub fn to_text(&self) -> Vec<u8> {
        const USUAL_CELL: usize = 10;
        let cells: usize = self.columns.iter().map(|(_, column)| column.width()).sum();
        let mut out = Vec::with_capacity(self.rows * cells * USUAL_CELL);
        for row in 0..self.rows {
            for (_, column) in &self.columns {
                column.write_cells(row, &mut out);
            }
            out.pop();
            out.push(b'\n');
        }
        out
    }
}
