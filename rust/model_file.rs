//! The container of every model: safetensors arrays, one JSON header and a checksum.

use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};

/// The format that this release writes, and the newest that it reads. Format 2 adds arrays and
/// features and changes none, so a file of format 1 is read as it is.
pub const FORMAT: u64 = 2;
const HEADER_KEY: &str = "lncfast";
const CHECKSUM_ARRAY: &str = "checksum";

/// A number type that a model's arrays may hold.
pub trait Element: bytemuck::Pod {
    /// Its safetensors type.
    const DTYPE: Dtype;
}
impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}
impl Element for i16 {
    const DTYPE: Dtype = Dtype::I16;
}
impl Element for i32 {
    const DTYPE: Dtype = Dtype::I32;
}
impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

/// A model's settings and flat arrays, whole but not yet checked for sense.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ModelFile {
    /// Everything that is not an array: the method, the feature names, the card.
    pub header: Map<String, Value>,
    arrays: BTreeMap<String, (Dtype, Bytes)>,
}

/// The error for a model whose content makes no sense.
pub fn damaged(what: impl std::fmt::Display) -> Error {
    Error::Model(format!(
        "damaged, or not an lncfast model ({what}); copy it again or retrain it"
    ))
}

/// Whether all are numbers from `-largest` to `largest`.
pub fn are_within(values: &[f32], largest: f32) -> bool {
    values.iter().all(|value| value.abs() <= largest)
}

impl ModelFile {
    /// Reads a file's bytes, refusing damage and newer formats.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::sharing(&Bytes::copy_from_slice(bytes))
    }

    /// The same without a copy, which for a table of proteins would double a small run's time.
    pub fn sharing(bytes: &Bytes) -> Result<Self> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let text = metadata.metadata().as_ref().and_then(|m| m.get(HEADER_KEY));
        let text = text.ok_or_else(|| damaged("no header"))?;
        let mut file = Self {
            header: serde_json::from_str(text).map_err(damaged)?,
            arrays: BTreeMap::new(),
        };
        let format: u64 = file.setting("format")?;
        if format > FORMAT {
            return Err(Error::Model(format!(
                "model format {format} is newer than this release reads ({FORMAT}); upgrade lncfast"
            )));
        }
        for (name, view) in SafeTensors::deserialize(bytes).map_err(damaged)?.iter() {
            let array = (view.dtype(), bytes.slice_ref(view.data()));
            file.arrays.insert(name.to_owned(), array);
        }
        let stored = file.arrays.remove(CHECKSUM_ARRAY);
        if stored.is_none_or(|(_, sum)| sum[..] != file.checksum(text)) {
            return Err(damaged("wrong checksum"));
        }
        Ok(file)
    }

    /// The file's bytes: the same for the same content.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut header = self.header.clone();
        header.entry("format").or_insert(FORMAT.into());
        let text = Value::Object(header).to_string();
        let checksum = (Dtype::U8, Bytes::copy_from_slice(&self.checksum(&text)));
        let arrays = self.arrays.iter().map(|(name, a)| (name.as_str(), a));
        let mut views = Vec::new();
        for (name, (dtype, data)) in arrays.chain([(CHECKSUM_ARRAY, &checksum)]) {
            let shape = vec![data.len() * 8 / dtype.bitsize()];
            views.push((name, TensorView::new(*dtype, shape, data).map_err(damaged)?));
        }
        let metadata = HashMap::from([(HEADER_KEY.to_owned(), text)]);
        safetensors::serialize(views, Some(metadata)).map_err(damaged)
    }

    /// One entry of the header.
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(self.header.get(name).unwrap_or(&Value::Null))
            .map_err(|_| damaged(format!("bad or missing setting {name}")))
    }

    /// Every array's name and type.
    pub fn contents(&self) -> impl Iterator<Item = (&str, Dtype)> {
        self.arrays.iter().map(|(name, a)| (name.as_str(), a.0))
    }

    /// A copy of one array.
    pub fn array<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        match self.arrays.get(name) {
            Some((dtype, data)) if *dtype == T::DTYPE => Ok(bytemuck::pod_collect_to_vec(data)),
            _ => Err(damaged(format!("bad or missing array {name}"))),
        }
    }

    /// An array of bytes, if the file has it, in the file's own memory.
    pub fn bytes(&self, name: &str) -> Option<Bytes> {
        let (dtype, data) = self.arrays.get(name)?;
        (*dtype == Dtype::U8).then(|| data.clone())
    }

    /// Takes over the arrays of `other` whose names start with `prefix`, without a copy.
    pub fn borrow_arrays(&mut self, other: &Self, prefix: &str) {
        let chosen = other
            .arrays
            .iter()
            .filter(|(name, _)| name.starts_with(prefix));
        self.arrays
            .extend(chosen.map(|(name, array)| (name.clone(), array.clone())));
    }

    /// A copy of an array that must hold exactly `N` values.
    pub fn sized<T: Element, const N: usize>(&self, name: &str) -> Result<Box<[T; N]>> {
        let values = self.array::<T>(name)?.into_boxed_slice().try_into();
        values.map_err(|_| damaged(format!("array {name} does not hold {N} values")))
    }

    /// Adds or replaces an array.
    pub fn insert<T: Element>(&mut self, name: &str, values: &[T]) {
        let array = (
            T::DTYPE,
            Bytes::copy_from_slice(bytemuck::cast_slice(values)),
        );
        self.arrays.insert(name.to_owned(), array);
    }

    fn checksum(&self, header_text: &str) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(header_text.as_bytes());
        for (name, (_, data)) in &self.arrays {
            hasher.update(name.as_bytes());
            hasher.update(data);
        }
        hasher.finalize().to_le_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> ModelFile {
        let mut file = ModelFile::default();
        file.header.insert("format".into(), FORMAT.into());
        file.insert("weights", &[1.5f32, -2.0]);
        file.insert("table", &[7i16; 5]);
        file
    }

    #[test]
    fn no_flipped_bit_or_cut_changes_a_model_unnoticed() {
        let bytes = sample().to_bytes().unwrap();
        assert_eq!(ModelFile::from_bytes(&bytes).unwrap(), sample());
        for at in 0..bytes.len() {
            assert!(ModelFile::from_bytes(&bytes[..at]).is_err());
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            assert!(ModelFile::from_bytes(&flipped).is_err(), "byte {at}");
        }
    }

    #[test]
    fn a_newer_format_asks_for_an_upgrade() {
        let mut file = sample();
        file.header.insert("format".into(), (FORMAT + 1).into());
        let error = ModelFile::from_bytes(&file.to_bytes().unwrap()).unwrap_err();
        assert!(error.to_string().contains("upgrade lncfast"));
    }
}
