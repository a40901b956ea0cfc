//! Trained models: what their files hold, and how they judge a sequence.

pub mod classes;
pub mod coding;
pub mod folding;
pub mod housekeeping;
