//! What a task makes of a batch: a table, and bytes for other files.

mod fasta;
mod number;
mod piece;
mod records;
mod table;

pub use fasta::write_fasta;
pub use number::{write_decimal, write_integer, write_number};
pub use piece::{Delivery, Note, Piece, TABLE_STREAM};
pub use records::RecordTask;
pub use table::{Column, Table, Texts};
