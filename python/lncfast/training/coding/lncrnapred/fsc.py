"""LncRNApred's choice of features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from lncfast.errors import InputError


def fsc_scores(rows: NDArray[Any], labels: NDArray[Any]) -> NDArray[np.float64]:
    """The feature score criterion of each column (equation 13), for two classes.

    It can be the `score_func` of scikit-learn's `SelectKBest`.
    """
    rows, labels = np.asarray(rows, np.float64), np.asarray(labels)
    if len(classes := np.unique(labels)) != 2:
        raise InputError(f"the labels have {len(classes)} classes; FSC needs two")
    first, second = (rows[labels == label] for label in classes)
    gap = np.abs(first.mean(axis=0) - second.mean(axis=0))
    spread = first.std(axis=0) + second.std(axis=0)
    scores: NDArray[np.float64] = gap / np.maximum(spread, np.finfo(np.float32).tiny)
    return scores


def fsc_select(rows: NDArray[Any], labels: NDArray[Any], count: int = 30) -> NDArray[np.intp]:
    """The numbers of the `count` best columns, best first."""
    return np.argsort(-fsc_scores(rows, labels), kind="stable")[:count]


def permutation_importance(
    forest: RandomForestClassifier, rows: NDArray[np.float32], labels: NDArray[Any], seed: int = 0
) -> NDArray[np.float64]:
    """The rise in a tree's out-of-bag error when a column is shuffled, averaged over the trees.

    `rows` and `labels` are those that the forest was fitted on.
    """
    random, width = np.random.default_rng(seed), rows.shape[1]
    truth, rises = np.searchsorted(forest.classes_, labels), []
    for tree, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = np.setdiff1d(np.arange(len(rows)), bag)
        # Copy i has column i shuffled. The last copy is unchanged, and gives the baseline.
        copies = np.tile(rows[unseen], (width + 1, 1, 1))
        copies[range(width), :, range(width)] = rows[random.permutation(unseen)].T
        calls = tree.predict(copies.reshape(-1, width)).reshape(width + 1, -1)
        errors = (calls != truth[unseen]).mean(axis=1)
        rises.append(errors[:-1] - errors[-1])
    mean: NDArray[np.float64] = np.mean(rises, axis=0)
    return mean
