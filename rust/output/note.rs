//! What a run tells its user about an input.

/// A decision and its reason, or a warning.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// The input's name.
    pub input: String,
    /// The option value that would force the same decision, such as `forward`; or `warning`.
    pub decision: &'static str,
    /// A sentence for the user.
    pub message: String,
    /// Whether it covers only the start of a long input, so that a later note replaces it.
    pub is_provisional: bool,
}

impl Note {
    /// A note on the whole of an input.
    pub fn new(input: &str, decision: &'static str, message: String) -> Self {
        Self {
            input: input.into(),
            decision,
            message,
            is_provisional: false,
        }
    }

    /// A note that must reach every user, even one who asked for quiet.
    pub fn warning(input: &str, message: String) -> Self {
        Self::new(input, "warning", message)
    }
}
