//! Failures that a user can cause. Each message is one line: the place, the fault, the remedy.

/// Each kind becomes its own Python exception.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input is missing, damaged or of the wrong kind.
    #[error("{0}")]
    Input(String),
    /// A model file is damaged or does not fit this release.
    #[error("{0}")]
    Model(String),
    /// An option has a value that makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A fault of ours, or of the machine.
    #[error("{0}")]
    Internal(String),
}

/// The result of anything that a user's input can make fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;
