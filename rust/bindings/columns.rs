//! The pieces' columns, joined as NumPy arrays.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::run::Piece;
use crate::output::Column;

/// Bytes that are not UTF-8 are escaped as Python escapes file names, so none is lost.
pub fn to_string<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, bytes).or_else(|_| {
        PyString::from_encoded_object(&PyBytes::new(py, bytes), None, Some(c"surrogateescape"))
    })
}

/// The column at `index` of all `pieces`, of which there is at least one; a matrix is 2-D.
#[pyfunction]
pub fn join_column<'py>(
    py: Python<'py>,
    pieces: Vec<Bound<'py, Piece>>,
    index: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let tables = pieces.iter().map(|piece| &piece.get().0.table);
    let rows = tables.clone().map(|table| table.rows).sum();
    let parts: Vec<&Column> = tables
        .filter_map(|table| Some(&table.columns.get(index)?.1))
        .collect();
    let (mut objects, mut integers, mut floats) = (Vec::new(), Vec::new(), Vec::new());
    let mut optional = Vec::new();
    for part in &parts {
        match part {
            Column::Integer(values) => integers.push(values.as_slice()),
            Column::Optional(values) => {
                optional.extend(
                    values
                        .iter()
                        .map(|value| value.map_or(f64::NAN, |v| v as f64)),
                );
            }
            Column::Decimal(values) | Column::Matrix(values, _) | Column::Measures(values, _) => {
                floats.push(values.as_slice())
            }
            Column::Text(texts) => {
                for text in texts.iter() {
                    objects.push(to_string(py, text)?.into_any().unbind());
                }
            }
            Column::Word(words) => {
                let mut made: Vec<(&str, Bound<PyString>)> = Vec::new();
                for &word in words {
                    let place = made
                        .iter()
                        .position(|(known, _)| *known == word)
                        .unwrap_or_else(|| {
                            made.push((word, PyString::new(py, word)));
                            made.len() - 1
                        });
                    objects.push(made[place].1.clone().into_any().unbind());
                }
            }
            Column::Category(codes, names) => {
                let names: Vec<_> = names.iter().map(|name| PyString::new(py, name)).collect();
                let name = |&code: &u16| names[usize::from(code)].clone().into_any().unbind();
                objects.extend(codes.iter().map(name));
            }
        }
    }
    Ok(match parts.first() {
        Some(Column::Integer(_)) => joined(py, &integers)?.into_any(),
        Some(Column::Optional(_)) => PyArray1::from_vec(py, optional).into_any(),
        Some(Column::Decimal(_)) => joined(py, &floats)?.into_any(),
        Some(Column::Matrix(_, names) | Column::Measures(_, names)) => joined(py, &floats)?
            .reshape([rows, names.len()])?
            .into_any(),
        _ => PyArray1::from_iter(py, objects).into_any(),
    })
}

/// NumPy's own memory comes in huge pages, which fill much faster than a `Vec`.
fn joined<'py, T: numpy::Element + Copy>(
    py: Python<'py>,
    parts: &[&[T]],
) -> PyResult<Bound<'py, PyArray1<T>>> {
    let array = PyArray1::zeros(
        py,
        parts.iter().map(|part| part.len()).sum::<usize>(),
        false,
    );
    let mut writer = array.try_readwrite()?;
    let mut rest = writer.as_slice_mut()?;
    for part in parts {
        let filled;
        (filled, rest) = rest.split_at_mut(part.len());
        filled.copy_from_slice(part);
    }
    Ok(array.clone())
}
