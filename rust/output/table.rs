//! Rows held by column, for NumPy or for tab-separated text.

use std::sync::Arc;

use super::number::write_measure;
use super::{write_decimal, write_integer, write_number};
use crate::sequence::Batch;

/// Byte strings in one buffer.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    /// Adds one.
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }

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
        texts.into_iter().for_each(|text| all.push(text.as_ref()));
        all
    }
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
    /// One of a few names, by its position.
    Category(Vec<u16>, Arc<[String]>),
    /// As many columns as the width says, row after row.
    Matrix(Vec<f32>, usize),
    /// A matrix of values of any magnitude, written with all their digits.
    Measures(Vec<f32>, usize),
}

impl Column {
    /// The records' ids.
    pub fn ids(batch: &Batch) -> Self {
        Self::Text(batch.iter().map(|record| record.id()).collect())
    }

    /// The records' lengths.
    pub fn lengths(batch: &Batch) -> Self {
        Self::Integer(batch.iter().map(|r| r.letters.len() as i64).collect())
    }

    /// How many of the table's columns it fills.
    pub fn width(&self) -> usize {
        match self {
            Self::Matrix(_, width) | Self::Measures(_, width) => *width,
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
            Self::Category(codes, names) => {
                out.extend_from_slice(names[usize::from(codes[row])].as_bytes());
            }
            Self::Matrix(values, width) => {
                for &value in &values[row * width..][..*width] {
                    write_number(out, value);
                    out.push(b'\t');
                }
                return;
            }
            Self::Measures(values, width) => {
                for &value in &values[row * width..][..*width] {
                    write_measure(out, value);
                    out.push(b'\t');
                }
                return;
            }
        }
        out.push(b'\t');
    }
}

/// Columns of one length. The task that made them knows their names.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Table {
    /// The number of rows.
    pub rows: usize,
    /// From left to right.
    pub columns: Vec<Column>,
}

impl Table {
    /// The rows as tab-separated lines.
    pub fn to_text(&self) -> Vec<u8> {
        const USUAL_CELL: usize = 10;
        let cells: usize = self.columns.iter().map(Column::width).sum();
        let mut out = Vec::with_capacity(self.rows * cells * USUAL_CELL);
        for row in 0..self.rows {
            for column in &self.columns {
                column.write_cells(row, &mut out);
            }
            out.pop();
            out.push(b'\n');
        }
        out
    }
}
