"""Fits the perceptrons that the core applies."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from lncfast.training.trees import Arrays

_BATCH = 256
_EPOCHS = (12, 200)


def fit_perceptron(
    rows: NDArray[np.float32],
    labels: NDArray[np.intp],
    weights: NDArray[Any],
    folds: NDArray[np.intp],
    seed: int,
    *,
    name: str = "network",
    units: int = 64,
    penalty: float = 1.0,
    steps: int = 2000,
) -> tuple[Arrays, NDArray[np.float32]]:
    """The core's arrays, and each row's held-out probabilities.

    One perceptron is fitted without each fold. Their hidden units are then put side by side in a
    single one, which takes unscaled rows and gives the mean of their logits.
    """
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + np.float32(1e-3)
    standard = (rows - mean) / spread
    held_out = np.zeros((len(rows), labels.max() + 1), dtype=np.float32)
    hidden, hidden_biases, output, output_biases = [], [], [], []
    for fold in np.unique(folds):
        used = np.flatnonzero((folds != fold) & (weights > 0))
        batch = min(_BATCH, len(used))
        perceptron = MLPClassifier(
            (units,),
            # scikit-learn divides it by the size of a batch.
            alpha=penalty * batch / _BATCH,
            batch_size=batch,
            learning_rate_init=0.002,
            max_iter=int(np.clip(steps * batch // len(used), *_EPOCHS)),
            random_state=(seed + int(fold)) % 2**32,
        )
        _fit(perceptron, standard[used], labels[used], weights[used] / weights[used].mean())
        held_out[folds == fold] = perceptron.predict_proba(standard[folds == fold])
        first = perceptron.coefs_[0] / spread[:, None]
        # An input that was constant in training still has its random starting weights.
        first[np.ptp(rows, axis=0) == 0] = 0
        hidden.append(first)
        hidden_biases.append(perceptron.intercepts_[0] - mean @ first)
        output.append(perceptron.coefs_[1])
        output_biases.append(perceptron.intercepts_[1])
    # The core reads a layer as its biases, and then a row of weights for each input.
    layers = {
        f"{name}.hidden": [np.hstack(hidden_biases), np.hstack(hidden)],
        f"{name}.output": [np.mean(output_biases, axis=0), np.vstack(output) / len(output)],
    }
    return {key: np.vstack(layer).astype(np.float32) for key, layer in layers.items()}, held_out


def _fit(
    perceptron: MLPClassifier, rows: NDArray[Any], labels: NDArray[np.intp], weights: NDArray[Any]
) -> None:
    # One thread is as fast on such small batches, and always gives the same bits.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        # scikit-learn turns Ctrl-C into this warning, and would hand back a half-fitted perceptron.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            perceptron.fit(rows, labels, weights)
        except UserWarning as warning:
            if isinstance(warning.__context__, KeyboardInterrupt):
                raise warning.__context__ from None
            raise
