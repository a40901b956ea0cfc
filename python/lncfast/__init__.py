"""Tell protein-coding transcripts from long non-coding RNAs, and name other ncRNAs."""

from importlib import import_module
from typing import TYPE_CHECKING

from lncfast._core import __version__
from lncfast.analysis.classify import classify, write_classes
from lncfast.analysis.predict import iter_predict, predict, write_predictions
from lncfast.engine.job import Summary
from lncfast.engine.model import Model, load_model, shipped_models
from lncfast.engine.notes import LncfastWarning, Note
from lncfast.engine.table import Table
from lncfast.errors import (
    ClusterError,
    InputError,
    LncfastError,
    MissingInputError,
    ModelError,
    OutputError,
    UsageError,
)

if TYPE_CHECKING:
    from lncfast.analysis.evaluate import Evaluation, evaluate
    from lncfast.analysis.explain import Explanation, explain
    from lncfast.analysis.features import features, spectrum, write_features
    from lncfast.analysis.fold import fold, write_structures
    from lncfast.analysis.graph import graph_properties, write_graph_properties
    from lncfast.analysis.records import read_records
    from lncfast.cluster.client import on_cluster
    from lncfast.training.classes.trainer import train_classes
    from lncfast.training.coding.lncrnapred.fsc import fsc_scores, fsc_select
    from lncfast.training.coding.lncrnapred.som import som_clusters, som_sample
    from lncfast.training.coding.trainer import Training, train
    from lncfast.training.estimators import CodingClassifier, SequenceFeatures

# `lncfast predict` needs none of these, and some bring NumPy, scikit-learn or Dask.
_LAZY = {
    "cluster.client": ("on_cluster",),
    "analysis.evaluate": ("Evaluation", "evaluate"),
    "analysis.explain": ("Explanation", "explain"),
    "analysis.fold": ("fold", "write_structures"),
    "analysis.graph": ("graph_properties", "write_graph_properties"),
    "analysis.records": ("read_records",),
    "analysis.features": ("features", "spectrum", "write_features"),
    "training.classes.trainer": ("train_classes",),
    "training.estimators": ("CodingClassifier", "SequenceFeatures"),
    "training.coding.lncrnapred.som": ("som_clusters", "som_sample"),
    "training.coding.lncrnapred.fsc": ("fsc_scores", "fsc_select"),
    "training.coding.trainer": ("Training", "train"),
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
