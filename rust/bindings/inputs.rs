//! Python's files and strings as inputs.

use std::os::fd::{BorrowedFd, RawFd};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyList, PyString};

use crate::error::Error;
use crate::input;
use crate::input::annotation::{AnnotatedGenome, SpliceSites};
use crate::input::fastx::{FileContent, FilePart, InMemory, OpenedFile, Records, SequenceFile};
use crate::output::{Texts, write_integer};

/// An input that one run will take.
#[pyclass(frozen, module = "lncfast._core")]
pub struct Input(Mutex<Option<Box<dyn input::Input>>>);

impl Input {
    pub fn new(input: impl input::Input + 'static) -> Self {
        Self(Mutex::new(Some(Box::new(input))))
    }

    pub fn take(&self) -> PyResult<Box<dyn input::Input>> {
        let taken = self.0.lock().ok().and_then(|mut input| input.take());
        Ok(taken.ok_or_else(|| Error::Usage("an input can be read only once".into()))?)
    }
}

#[pymethods]
impl Input {
    #[staticmethod]
    #[pyo3(signature = (path, part = 0, parts = 1))]
    fn file(path: PathBuf, part: u64, parts: u64) -> Self {
        let part = FilePart {
            index: part,
            count: parts.max(1),
        };
        Self::new(SequenceFile::new(path, part))
    }

    /// The input `path`, from its `head` and then from where a file `descriptor` stands.
    #[staticmethod]
    fn opened(path: PathBuf, head: Vec<u8>, descriptor: RawFd) -> PyResult<Self> {
        // SAFETY: the caller holds the file open during this call, and it is only duplicated.
        let rest = unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?;
        Ok(Self::new(OpenedFile::new(&path, head, rest.into())))
    }

    #[staticmethod]
    #[pyo3(signature = (path, genome, reference, any_splice_sites = false))]
    fn annotation(
        path: PathBuf,
        genome: PathBuf,
        reference: Option<PathBuf>,
        any_splice_sites: bool,
    ) -> Self {
        let splice_sites = match any_splice_sites {
            true => SpliceSites::Any,
            false => SpliceSites::Canonical,
        };
        Self::new(AnnotatedGenome::new(path, genome, reference, splice_sites))
    }

    #[staticmethod]
    fn content(name: String, content: &[u8]) -> Self {
        Self::new(FileContent {
            name,
            bytes: content.to_vec(),
        })
    }

    #[staticmethod]
    #[pyo3(signature = (sequences, titles = None, first_number = 0))]
    fn sequences(
        sequences: &Bound<'_, PyList>,
        titles: Option<&Bound<'_, PyList>>,
        first_number: usize,
    ) -> PyResult<Self> {
        let titles = titles.map(|titles| {
            let titles = titles.iter().map(|title| title.extract::<Text>());
            titles.collect::<PyResult<Texts>>()
        });
        let sequences = sequences.iter().map(|sequence| sequence.extract());
        Ok(Self::new(InMemory(Arc::new(Strings {
            sequences: sequences.collect::<PyResult<_>>()?,
            titles: titles.transpose()?,
            first_number,
        }))))
    }
}

/// The bytes of a `str` or `bytes`, borrowed from Python.
pub enum Text {
    Str(pyo3::pybacked::PyBackedStr),
    Bytes(PyBackedBytes),
}

impl<'a, 'py> FromPyObject<'a, 'py> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if !object.is_instance_of::<PyString>() {
            return Ok(Self::Bytes(object.extract()?));
        }
        // An id from a file that is not UTF-8 comes back with its odd bytes escaped.
        object.extract().map(Self::Str).or_else(|_: PyErr| {
            let bytes = object.call_method1("encode", ("utf-8", "surrogateescape"))?;
            Ok(Self::Bytes(bytes.extract()?))
        })
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Str(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }
}

struct Strings {
    sequences: Vec<Text>,
    /// Without them, a record's title is its position.
    titles: Option<Texts>,
    first_number: usize,
}

impl Records for Strings {
    fn count(&self) -> usize {
        self.sequences.len()
    }

    fn write_title(&self, index: usize, title: &mut Vec<u8>) {
        match &self.titles {
            Some(titles) => title.extend_from_slice(titles.get(index).trim_ascii()),
            None => write_integer(title, self.first_number + index),
        }
    }

    fn text(&self, index: usize) -> &[u8] {
        self.sequences[index].as_ref()
    }
}

#[pyclass(frozen, module = "lncfast._core")]
pub struct Homologs(pub std::sync::Arc<crate::input::Homologs>);

#[pymethods]
impl Homologs {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Ok(Self(
            py.detach(|| crate::input::Homologs::read(&path))?.into(),
        ))
    }

    #[getter]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[pyfunction]
pub fn starts_as_gff3(py: Python<'_>, path: PathBuf) -> bool {
    py.detach(|| crate::input::annotation::starts_as_gff3(&path))
}

#[pyfunction]
pub fn embeds_genome(py: Python<'_>, path: PathBuf) -> bool {
    py.detach(|| crate::input::annotation::embeds_genome(&path))
}

#[pyfunction]
pub fn text_size(py: Python<'_>, path: PathBuf, most: u64) -> PyResult<u64> {
    Ok(py.detach(|| crate::input::text_size(&path, most))?)
}
