"""Tell protein-coding transcripts from long non-coding RNAs, and name other ncRNAs."""

from importlib import import_module
from typing import TYPE_CHECKING

from lncfast._core import __version__
from lncfast.classification import classify, write_classes
from lncfast.errors import (
    ClusterError,
    InputError,
    LncfastError,
    MissingInputError,
    ModelError,
    OutputError,
    UsageError,
)
from lncfast.job import Summary
from lncfast.model import Model, load_model, shipped_models
from lncfast.notes import LncfastWarning, Note
from lncfast.prediction import iter_predict, predict, write_predictions
from lncfast.table import Table

if TYPE_CHECKING:
    from lncfast.cluster.client import on_cluster
    from lncfast.evaluation import Evaluation, evaluate
    from lncfast.explanation import Explanation, explain
    from lncfast.folding import fold, write_structures
    from lncfast.graph import graph_properties, write_graph_properties
    from lncfast.records import read_records
    from lncfast.sequence_features import features, spectrum, write_features
    from lncfast.training.class_trainer import train_classes
    from lncfast.training.estimators import CodingClassifier, SequenceFeatures
    from lncfast.training.sampling import som_clusters, som_sample
    from lncfast.training.selection import fsc_scores, fsc_select
    from lncfast.training.trainer import Training, train

# `lncfast predict` needs none of these, and some bring NumPy, scikit-learn or Dask.
_LAZY = {
    "cluster.client": ("on_cluster",),
    "evaluation": ("Evaluation", "evaluate"),
    "explanation": ("Explanation", "explain"),
    "folding": ("fold", "write_structures"),
    "graph": ("graph_properties", "write_graph_properties"),
    "records": ("read_records",),
    "sequence_features": ("features", "spectrum", "write_features"),
    "training.class_trainer": ("train_classes",),
    "training.estimators": ("CodingClassifier", "SequenceFeatures"),
    "training.sampling": ("som_clusters", "som_sample"),
    "training.selection": ("fsc_scores", "fsc_select"),
    "training.trainer": ("Training", "train"),
}

__all__ = [
    "ClusterError",
    "CodingClassifier",
    "Evaluation",
    "Explanation",
    "InputError",
    "LncfastError",
    "LncfastWarning",
    "MissingInputError",
    "Model",
    "ModelError",
    "Note",
    "OutputError",
    "SequenceFeatures",
    "Summary",
    "Table",
    "Training",
    "UsageError",
    "__version__",
    "classify",
    "evaluate",
    "explain",
    "features",
    "fold",
    "fsc_scores",
    "fsc_select",
    "graph_properties",
    "iter_predict",
    "load_model",
    "on_cluster",
    "predict",
    "read_records",
    "shipped_models",
    "som_clusters",
    "som_sample",
    "spectrum",
    "train",
    "train_classes",
    "write_classes",
    "write_features",
    "write_graph_properties",
    "write_predictions",
    "write_structures",
]


def __getattr__(name: str) -> object:
    for module, names in _LAZY.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
