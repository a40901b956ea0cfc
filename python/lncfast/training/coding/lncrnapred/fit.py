"""Trains LncRNApred (Pian et al. 2016)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from lncfast import _core
from lncfast.engine.table import Table
from lncfast.errors import InputError
from lncfast.training.coding.fitting import Fit, paper_model
from lncfast.training.coding.lncrnapred.fsc import fsc_scores, fsc_select, permutation_importance
from lncfast.training.coding.lncrnapred.som import SOM_SIDE, sample_clusters, som_clusters
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.settings import Settings
from lncfast.training.trees import binned, forest_arrays, quantile_cuts

MRNA_LENGTHS = (200, 20_000)
SAMPLE_SIZE = 2000
FEATURES = 30
TREES = 300
# A smaller tree is grown sooner than it is handed to a thread.
_FEWEST_ROWS_FOR_THREADS = 1000


class Forest(NamedTuple):
    """The paper's forest, on the best columns of the 89, in bins that the core reads fast."""

    columns: NDArray[np.intp]
    cuts: list[NDArray[np.float32]]
    trees: RandomForestClassifier

    def inputs(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        return binned(rows[:, self.columns], self.cuts)

    def probabilities(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        """Of coding, with the MaxORF rule."""
        votes: NDArray[np.float64] = self.trees.predict_proba(self.inputs(rows))[:, 1]
        return np.where(rows[:, 0] < _core.SHORTEST_CODING_ORF, 0, votes)


def fit_forest(
    rows: NDArray[np.float32],
    is_coding: NDArray[np.bool_],
    settings: Settings,
    features: int = FEATURES,
) -> Forest:
    """Selects features and grows the trees, on a sample that is already drawn."""
    columns = fsc_select(rows, is_coding, features)
    threads = (settings.threads or -1) if len(rows) >= _FEWEST_ROWS_FOR_THREADS else 1
    trees = RandomForestClassifier(TREES, random_state=settings.seed, n_jobs=threads)
    forest = Forest(columns, quantile_cuts(rows[:, columns]), trees)
    trees.fit(forest.inputs(rows), is_coding)
    # Threads would add up the votes in an order that varies.
    trees.set_params(n_jobs=1)
    return forest


def eligible(table: Table, is_coding: NDArray[np.bool_]) -> dict[str, NDArray[np.intp]]:
    """The rows of each class that the paper draws its sample from."""
    is_usual_length = (table["length"] >= MRNA_LENGTHS[0]) & (table["length"] <= MRNA_LENGTHS[1])
    return {
        "coding": np.flatnonzero(is_coding & is_usual_length),
        "noncoding": np.flatnonzero(~is_coding & (table["max_orf"] > _core.SHORTEST_CODING_ORF)),
    }


def fit_lncrnapred(data: Dataset, settings: Settings) -> Fit:
    """The paper's model, and a cross-validation of its sampling, selection and forest."""
    table = measure(
        data.sequences, _core.lncrnapred_feature_task(settings.genetic_code), settings.threads
    )
    rows, names, pools = table.matrix, table.columns[1:], eligible(table, data.is_coding)
    folds = data.folds(settings.folds, settings.seed)
    for kind, pool in pools.items():
        if len(np.unique(folds[pool])) < 2:
            raise InputError(
                f"too few {kind} transcripts for lncrnapred, which learns from mRNAs of 200 to "
                f"20,000 nt and non-coding ones with an ORF over {_core.SHORTEST_CODING_ORF:g} nt; "
                "choose another method"
            )
    settings.step("mapping each class with a self-organising map")
    neurons = {kind: som_clusters(rows[pool], seed=settings.seed) for kind, pool in pools.items()}

    def fit(is_allowed: NDArray[Any]) -> tuple[Forest, NDArray[np.intp]]:
        drawn = []
        for kind, pool in pools.items():
            kept = is_allowed[pool]
            drawn.append(
                pool[kept][sample_clusters(neurons[kind][kept], SAMPLE_SIZE, settings.seed)]
            )
        sample = np.concatenate(drawn)
        return fit_forest(rows[sample], data.is_coding[sample], settings), sample

    held_out = np.zeros(len(data))
    for fold in np.unique(folds):
        settings.step(f"cross-validating, fold {fold + 1} of {settings.folds}")
        held_out[folds == fold] = fit(folds != fold)[0].probabilities(rows[folds == fold])
    settings.step("growing the forest")
    forest, sample = fit(np.ones(len(data), bool))
    rows, labels = rows[sample], data.is_coding[sample]
    chosen = [names[column] for column in forest.columns]
    arrays = forest_arrays("forest", forest.trees, forest.cuts)
    importance = permutation_importance(forest.trees, forest.inputs(rows), labels, settings.seed)
    return Fit(
        paper_model("lncrnapred", chosen, rows[:, forest.columns], arrays),
        held_out,
        fsc=dict(zip(names, fsc_scores(rows, labels).tolist(), strict=True)),
        importance=dict(zip(chosen, importance.tolist(), strict=True)),
        som_counts={
            kind: np.bincount(found, minlength=SOM_SIDE**2).reshape(SOM_SIDE, SOM_SIDE)
            for kind, found in neurons.items()
        },
    )
