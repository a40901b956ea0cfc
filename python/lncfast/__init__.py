"""Tell protein-coding transcripts from long non-coding RNAs, and name other ncRNAs."""

from lncfast._core import __version__
from lncfast.errors import (
    InputError,
    LncfastError,
    MissingInputError,
    ModelError,
    OutputError,
    UsageError,
)
from lncfast.job import Summary
from lncfast.model import Model, load_model, shipped_models
from lncfast.prediction import iter_predict, predict, write_predictions
from lncfast.records import read_records
from lncfast.sequence_features import features, spectrum, write_features
from lncfast.table import Note, Table

__all__ = [
    "InputError",
    "LncfastError",
    "MissingInputError",
    "Model",
    "ModelError",
    "Note",
    "OutputError",
    "Summary",
    "Table",
    "UsageError",
    "__version__",
    "features",
    "iter_predict",
    "load_model",
    "predict",
    "read_records",
    "shipped_models",
    "spectrum",
    "write_features",
    "write_predictions",
]
