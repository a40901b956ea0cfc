"""Fits the network that weighs the evidence on an RNA's class."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

_UNITS = 64
_PENALTY = 1.0
_BATCH = 256
_STEPS = 2000
_EPOCHS = (12, 200)


def fit_network(
    rows: NDArray[np.float32],
    labels: NDArray[np.intp],
    weights: NDArray[Any],
    folds: NDArray[np.intp],
    seed: int,
) -> tuple[dict[str, NDArray[Any]], NDArray[np.float32]]:
    """The core's arrays, and each row's held-out probabilities.

    One network is fitted without each fold. The arrays join them into a wide one, which takes
    raw rows and gives the mean of their logits.
    """
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + np.float32(1e-3)
    standard = (rows - mean) / spread
    held_out = np.zeros((len(rows), labels.max() + 1), dtype=np.float32)
    hidden, output, bias = [], [], 0.0
    for fold in np.unique(folds):
        used = np.flatnonzero((folds != fold) & (weights > 0))
        batch = min(_BATCH, len(used))
        network = MLPClassifier(
            (_UNITS,),
            # scikit-learn divides it by the size of a batch.
            alpha=_PENALTY * batch / _BATCH,
            batch_size=batch,
            learning_rate_init=0.002,
            max_iter=int(np.clip(_STEPS * batch // len(used), *_EPOCHS)),
            random_state=(seed + int(fold)) % 2**32,
        )
        _fit(network, standard[used], labels[used], weights[used] / weights[used].mean())
        held_out[folds == fold] = network.predict_proba(standard[folds == fold])
        first = network.coefs_[0] / spread[:, None]
        # What never varied in training must have no say when it does.
        first[np.ptp(rows, axis=0) == 0] = 0
        hidden.append(np.vstack([network.intercepts_[0] - mean @ first, first]))
        output.append(network.coefs_[1])
        bias += network.intercepts_[1]
    arrays = {
        "network.hidden": np.hstack(hidden).astype(np.float32),
        "network.output": (np.vstack([bias, *output]) / len(output)).astype(np.float32),
    }
    return arrays, held_out


def _fit(
    network: MLPClassifier, rows: NDArray[Any], labels: NDArray[np.intp], weights: NDArray[Any]
) -> None:
    # One thread is as fast on such small batches, and always gives the same bits.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        # scikit-learn turns Ctrl-C into this warning, and would hand back a half-fitted network.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            network.fit(rows, labels, weights)
        except UserWarning as warning:
            if isinstance(warning.__context__, KeyboardInterrupt):
                raise warning.__context__ from None
            raise
