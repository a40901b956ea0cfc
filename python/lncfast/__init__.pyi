from ._core import __version__ as __version__
from .analysis.classify import classify as classify
from .analysis.evaluate import Evaluation as Evaluation
from .analysis.explain import Explanation as Explanation, explain as explain
from .analysis.features import features as features, spectrum as spectrum
from .analysis.fold import fold as fold
from .analysis.graph import graph_properties as graph_properties
from .analysis.orfs import orfs as orfs
from .analysis.predict import iter_predict as iter_predict, predict as predict
from .analysis.records import read_records as read_records
from .cluster.client import on_cluster as on_cluster
from .commands.catalogue import catalogue as catalogue
from .commands.classify import write_classes as write_classes
from .commands.evaluate import evaluate as evaluate
from .commands.features import (
    write_features as write_features,
    write_graph_properties as write_graph_properties,
)
from .commands.fold import write_structures as write_structures
from .commands.orfs import write_orfs as write_orfs
from .commands.predict import write_predictions as write_predictions
from .commands.train import (
    add_proteins as add_proteins,
    train as train,
    train_classes as train_classes,
)
from .engine.job import Summary as Summary
from .engine.model import (
    Model as Model,
    load_model as load_model,
    shipped_models as shipped_models,
)
from .engine.notes import LncfastWarning as LncfastWarning, Note as Note
from .engine.table import Table as Table
from .errors import (
    ClusterError as ClusterError,
    InputError as InputError,
    LncfastError as LncfastError,
    MissingInputError as MissingInputError,
    ModelError as ModelError,
    OutputError as OutputError,
    UsageError as UsageError,
)
from .training.coding.lncrnapred.fsc import (
    fsc_scores as fsc_scores,
    fsc_select as fsc_select,
)
from .training.coding.lncrnapred.som import (
    som_clusters as som_clusters,
    som_sample as som_sample,
)
from .training.coding.trainer import Training as Training
from .training.estimators import (
    CodingClassifier as CodingClassifier,
    SequenceFeatures as SequenceFeatures,
)
