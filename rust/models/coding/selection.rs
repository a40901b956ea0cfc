//! Finds a model's features by name, so that its file still works when more features are added.

use std::collections::HashMap;

use crate::error::Result;
use crate::model_file::damaged;

/// Where each of a model's features lies among those that the code measures.
pub struct Selection(Vec<usize>);

impl Selection {
    /// Refuses a `wanted` name that is not `measured`, and a model without features.
    pub fn new(wanted: &[impl AsRef<str>], measured: &[impl AsRef<str>]) -> Result<Self> {
        let places: HashMap<&str, usize> = measured.iter().map(AsRef::as_ref).zip(0..).collect();
        let found = wanted.iter().map(|name| places.get(name.as_ref()).copied());
        let found: Option<Vec<usize>> = found.collect();
        let found = found.filter(|places| !places.is_empty());
        found
            .map(Self)
            .ok_or_else(|| damaged("it names an unknown feature"))
    }

    /// The number of the model's features.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The model's features among the `measured` ones.
    #[inline]
    pub fn of<'a>(&'a self, measured: &'a [f32]) -> impl Iterator<Item = f32> + 'a {
        self.0.iter().map(|&place| measured[place])
    }
}
