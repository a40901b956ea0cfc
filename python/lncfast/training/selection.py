"""LncRNApred's choice of features."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def fsc_scores(rows: NDArray[Any], labels: NDArray[Any]) -> NDArray[np.float64]:
    """The feature score criterion of each column (equation 13), for two classes.

    It can be the `score_func` of scikit-learn's `SelectKBest`.
    """
    first, second = (rows[labels == label].astype(np.float64) for label in np.unique(labels))
    gap = np.abs(first.mean(axis=0) - second.mean(axis=0))
    spread = first.std(axis=0) + second.std(axis=0)
    scores: NDArray[np.float64] = gap / np.maximum(spread, np.finfo(np.float32).tiny)
    return scores


def fsc_select(rows: NDArray[Any], labels: NDArray[Any], count: int = 30) -> NDArray[np.intp]:
    """The numbers of the `count` best columns, best first."""
    return np.argsort(-fsc_scores(rows, labels), kind="stable")[:count]
