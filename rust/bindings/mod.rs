//! The private Python module `lncfast._core`. `python/lncfast/_core.pyi` has its types.

mod classes;
mod columns;
mod composition;
mod explain;
mod inputs;
mod models;
mod orientation;
mod run;
mod sequences;
mod structure;
mod supply;
mod tasks;
mod universal;

use pyo3::prelude::*;

use crate::error::Error;

pyo3::import_exception!(lncfast.errors, InputError);
pyo3::import_exception!(lncfast.errors, LncfastError);
pyo3::import_exception!(lncfast.errors, ModelError);
pyo3::import_exception!(lncfast.errors, UsageError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => InputError::new_err(message),
            Error::Model(message) => ModelError::new_err(message),
            Error::Usage(message) => UsageError::new_err(message),
            Error::Internal(message) => LncfastError::new_err(message),
        }
    }
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("SIMD", crate::simd::chosen().0)?;
    classes::register(module)?;
    columns::register(module)?;
    composition::register(module)?;
    explain::register(module)?;
    inputs::register(module)?;
    models::register(module)?;
    orientation::register(module)?;
    run::register(module)?;
    sequences::register(module)?;
    structure::register(module)?;
    universal::register(module)?;
    tasks::register(module)
}
