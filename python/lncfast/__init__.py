"""Tell protein-coding transcripts from long non-coding RNAs, and name other ncRNAs."""

from importlib import import_module
from typing import TYPE_CHECKING

from lncfast._core import __version__
from lncfast.analysis.classify import classify
from lncfast.analysis.predict import iter_predict, predict
from lncfast.commands.predict import write_predictions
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
    from lncfast.analysis.evaluate import Evaluation
    from lncfast.analysis.explain import Explanation, explain
    from lncfast.analysis.features import features, spectrum
    from lncfast.analysis.fold import fold
    from lncfast.analysis.graph import graph_properties
    from lncfast.analysis.records import read_records
    from lncfast.cluster.client import on_cluster
    from lncfast.commands.classify import write_classes
    from lncfast.commands.evaluate import evaluate
    from lncfast.commands.features import write_features, write_graph_properties
    from lncfast.commands.fold import write_structures
    from lncfast.commands.train import train, train_classes
    from lncfast.training.coding.lncrnapred.fsc import fsc_scores, fsc_select
    from lncfast.training.coding.lncrnapred.som import som_clusters, som_sample
    from lncfast.training.coding.trainer import Training
    from lncfast.training.estimators import CodingClassifier, SequenceFeatures

# `lncfast predict` needs none of these, and some bring NumPy, scikit-learn or Dask.
_LAZY = {
    "analysis.evaluate": ("Evaluation",),
    "analysis.explain": ("Explanation", "explain"),
    "analysis.features": ("features", "spectrum"),
    "analysis.fold": ("fold",),
    "analysis.graph": ("graph_properties",),
    "analysis.records": ("read_records",),
    "cluster.client": ("on_cluster",),
    "commands.classify": ("write_classes",),
    "commands.evaluate": ("evaluate",),
    "commands.features": ("write_features", "write_graph_properties"),
    "commands.fold": ("write_structures",),
    "commands.train": ("train", "train_classes"),
    "training.coding.lncrnapred.fsc": ("fsc_scores", "fsc_select"),
    "training.coding.lncrnapred.som": ("som_clusters", "som_sample"),
    "training.coding.trainer": ("Training",),
    "training.estimators": ("CodingClassifier", "SequenceFeatures"),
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
