//! Coding or non-coding: models, strands, calls and their table.

mod calls;
mod explain;
mod extras;
mod forest;
mod genes;
mod gtf;
mod measures;
mod model;
mod peer_tables;
mod rnacon;
mod sequences;
mod task;
pub mod training;
pub mod universal;

pub use calls::{Call, Label, Predictor, Scores};
pub use extras::{Extras, Stream};
pub use model::{Method, Model, Reader};
pub use peer_tables::Peer;
pub use task::PredictTask;
