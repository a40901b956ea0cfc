//! The work behind each command, from a batch of records to its table and files.

pub mod classify;
pub mod features;
pub mod fold;
pub mod orfs;
pub mod predict;
pub mod records;
pub mod training;
