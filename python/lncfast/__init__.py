"""Tell protein-coding transcripts from long non-coding RNAs, and name other ncRNAs."""

from importlib import import_module
from typing import TYPE_CHECKING

from lncfast._core import __version__ as __version__

if TYPE_CHECKING:
    from lncfast.analysis.classify import classify as classify
    from lncfast.analysis.evaluate import Evaluation as Evaluation
    from lncfast.analysis.explain import Explanation as Explanation, explain as explain
    from lncfast.analysis.features import features as features, spectrum as spectrum
    from lncfast.analysis.fold import fold as fold
    from lncfast.analysis.graph import graph_properties as graph_properties
    from lncfast.analysis.predict import iter_predict as iter_predict, predict as predict
    from lncfast.analysis.records import read_records as read_records
    from lncfast.cluster.client import on_cluster as on_cluster
    from lncfast.commands.classify import write_classes as write_classes
    from lncfast.commands.evaluate import evaluate as evaluate
    from lncfast.commands.features import (
        write_features as write_features,
        write_graph_properties as write_graph_properties,
    )
    from lncfast.commands.fold import write_structures as write_structures
    from lncfast.commands.predict import write_predictions as write_predictions
    from lncfast.commands.train import train as train, train_classes as train_classes
    from lncfast.engine.job import Summary as Summary
    from lncfast.engine.model import (
        Model as Model,
        load_model as load_model,
        shipped_models as shipped_models,
    )
    from lncfast.engine.notes import LncfastWarning as LncfastWarning, Note as Note
    from lncfast.engine.table import Table as Table
    from lncfast.errors import (
        ClusterError as ClusterError,
        InputError as InputError,
        LncfastError as LncfastError,
        MissingInputError as MissingInputError,
        ModelError as ModelError,
        OutputError as OutputError,
        UsageError as UsageError,
    )
    from lncfast.training.coding.lncrnapred.fsc import (
        fsc_scores as fsc_scores,
        fsc_select as fsc_select,
    )
    from lncfast.training.coding.lncrnapred.som import (
        som_clusters as som_clusters,
        som_sample as som_sample,
    )
    from lncfast.training.coding.trainer import Training as Training
    from lncfast.training.estimators import (
        CodingClassifier as CodingClassifier,
        SequenceFeatures as SequenceFeatures,
    )
else:
    # Each is imported when it is first used, since some bring NumPy, scikit-learn or Dask.
    _NAMES = {
        "analysis.classify": ("classify",),
        "analysis.evaluate": ("Evaluation",),
        "analysis.explain": ("Explanation", "explain"),
        "analysis.features": ("features", "spectrum"),
        "analysis.fold": ("fold",),
        "analysis.graph": ("graph_properties",),
        "analysis.predict": ("iter_predict", "predict"),
        "analysis.records": ("read_records",),
        "cluster.client": ("on_cluster",),
        "commands.classify": ("write_classes",),
        "commands.evaluate": ("evaluate",),
        "commands.features": ("write_features", "write_graph_properties"),
        "commands.fold": ("write_structures",),
        "commands.predict": ("write_predictions",),
        "commands.train": ("train", "train_classes"),
        "engine.job": ("Summary",),
        "engine.model": ("Model", "load_model", "shipped_models"),
        "engine.notes": ("LncfastWarning", "Note"),
        "engine.table": ("Table",),
        "errors": (
            "ClusterError",
            "InputError",
            "LncfastError",
            "MissingInputError",
            "ModelError",
            "OutputError",
            "UsageError",
        ),
        "training.coding.lncrnapred.fsc": ("fsc_scores", "fsc_select"),
        "training.coding.lncrnapred.som": ("som_clusters", "som_sample"),
        "training.coding.trainer": ("Training",),
        "training.estimators": ("CodingClassifier", "SequenceFeatures"),
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = ["__version__", *_MODULES]

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
