//! What a task makes of a batch: a table, and bytes for other files.

mod bed;
mod fasta;
mod note;
mod number;
mod piece;
mod table;

pub use bed::write_bed;
pub use fasta::write_fasta;
pub use note::Note;
pub use number::{write_decimal, write_integer, write_number};
pub use piece::{Formatting, Piece};
pub use table::{Column, Names, Table, Texts, names};
