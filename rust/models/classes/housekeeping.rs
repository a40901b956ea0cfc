//! The classes that no lncRNA catalogue should hold.

use super::{ClassCall, Classifier};

/// The shipped classes of rRNA, tRNA, snRNA, snoRNA, SRP and RNase P (a `RIBOZYME`), and the
/// plain names that a user's model may give them.
const HOUSEKEEPING: [&str; 13] = [
    "5S-rRNA",
    "5.8S-rRNA",
    "SSU-rRNA5",
    "rRNA",
    "tRNA",
    "snRNA",
    "CD-BOX",
    "HACA-BOX",
    "snoRNA",
    "SRP",
    "SRP_RNA",
    "RIBOZYME",
    "RNase_P_RNA",
];

impl Classifier {
    /// Whether a record is named as one of them.
    pub fn is_housekeeping(&self, call: &ClassCall) -> bool {
        HOUSEKEEPING.contains(&self.names[usize::from(call.class)].as_str())
    }
}
