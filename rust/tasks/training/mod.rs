//! Tasks that measure what training needs, with the code that prediction runs.

pub mod biotypes;
pub mod cds;
pub mod classes;
pub mod orf_finder;
pub mod sketches;
pub mod universal;
