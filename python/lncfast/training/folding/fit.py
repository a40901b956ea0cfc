"""Fitting the folding model's weights to known structures."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.training.folding.features import design

_STEPS = 1500
_BATCH = 24
_LEARNING_RATE = 0.08
_PENALTY = 0.002


def fit_fold_scores(
    sequences: Sequence[str],
    structures: Sequence[str],
    sample_weights: Sequence[float],
    *,
    steps: int = _STEPS,
    seed: int = 0,
) -> NDArray[np.float32]:
    """The core's scores that make the structures likeliest, by Adam with a falling step.

    A sequence is drawn in proportion to its weight. Structures that the model forbids are left out.
    """
    used = [_core.used_fold_scores(*known) for known in zip(sequences, structures, strict=True)]
    chances = np.array(sample_weights, float) * [scores is not None for scores in used]
    chances /= chances.sum()
    names, expand = design()
    weights, mean, square = np.zeros((3, len(names)))
    rng = np.random.default_rng(seed)
    for step in range(1, steps + 1):
        batch = rng.choice(len(sequences), _BATCH, p=chances).tolist()
        scores = (expand @ weights).astype(np.float32)
        _, expected = _core.expected_fold_scores(scores, [sequences[at] for at in batch])
        seen = np.bincount([x for at in batch for x in used[at] or []], minlength=len(scores))
        gradient = expand.T @ (expected - seen) / _BATCH + _PENALTY * weights
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        # Adam's epsilon is large here, so that rare features do not take full steps on noise.
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 0.02)
        weights -= _LEARNING_RATE * (1 - step / steps) * direction
    # Known structures leave long loops unannotated. A reward for them would draw any long
    # unstructured stretch, such as a poly-A tail, into a hairpin.
    excess, outside = names.index("hairpin_excess"), names.index("external_unpaired")
    weights[excess] = min(weights[excess], weights[outside])
    return np.asarray(expand @ weights, dtype=np.float32)
