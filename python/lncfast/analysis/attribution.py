"""How much each feature moved a model's score, as Shapley values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.engine.model import Model

Rows = NDArray[np.float32]
# Random orders in which to change the features. Each is also used in reverse, which cancels most
# of the sampling error.
_PERMUTATIONS = 24
_SHUFFLED_ROWS = 500
_USUAL_WIDTH = 64
_PASSES_THE_ORF_RULE = "ATG" + "GCC" * 100 + "TGA"
_PAPER_FEATURES = {
    "max_orf": "longest complete ORF",
    "rmax_orf": "longest ORF over length",
    "snr": "period-3 signal to noise",
    "length": "length",
    "gc": "G+C content",
}


class Weight(NamedTuple):
    """One feature's part in a call. A positive `weight` speaks for coding."""

    name: str
    description: str
    value: float
    typical: float
    weight: float


class Weights(NamedTuple):
    """Every feature, weightiest first. Their weights add up to `score` less `typical_score`."""

    features: list[Weight]
    unit: str
    score: float
    typical_score: float


def describe_feature(model: Model, name: str) -> str:
    """A short plain phrase for one of the model's features."""
    fallback = f"share of {name}" if set(name) <= set("ACGT") else name
    return str(model.header.get("descriptions", _PAPER_FEATURES).get(name, fallback))


def attribute(model: Model, view: _core.StrandView, row: Rows) -> Weights:
    """Shares out the gap between the scores of `row` and of the median training transcript."""
    typical = model.arrays("typical")["typical"]
    weights, typical_score = shapley_values(view.what_if, row, typical)
    features = [
        Weight(name, describe_feature(model, name), *map(float, numbers))
        for name, *numbers in zip(model.header["features"], row, typical, weights, strict=True)
    ]
    features.sort(key=lambda feature: -abs(feature.weight))
    return Weights(features, view.score_unit, typical_score + float(weights.sum()), typical_score)


def shuffling_importance(model: Model, rows: Rows) -> tuple[dict[str, float], str]:
    """How far the score moves on average when each feature is shuffled, and the score's unit."""
    coding_model = model.evaluator(_core.CodingModel)
    view = _core.StrandView(coding_model, _PASSES_THE_ORF_RULE, False, 1)
    width = rows.shape[1]
    rows = np.random.default_rng(0).permutation(rows)[: max(_affordable(_SHUFFLED_ROWS, width), 8)]
    # Copy 0 of the rows is unchanged. In copy i + 1, each row has feature i of the row before it.
    is_taken = np.eye(width + 1, width, -1, dtype=bool)[:, None, :]
    variants = np.where(is_taken, np.roll(rows, 1, axis=0), rows)
    scores = view.what_if(variants.reshape(-1, width)).reshape(width + 1, -1)
    moves = np.abs(scores[1:] - scores[0]).mean(axis=1)
    return dict(zip(model.header["features"], moves.tolist(), strict=True)), view.score_unit


def _affordable(samples: int, width: int) -> int:
    """`samples`, or fewer for a wide model, since each sample costs their number squared."""
    return max(1, min(samples, samples * _USUAL_WIDTH**2 // width**2))


def shapley_values(
    score: Callable[[Rows], Rows], row: Rows, baseline: Rows
) -> tuple[NDArray[np.float64], float]:
    """Each feature's mean step as `baseline` turns into `row`, and the baseline's score."""
    width, random = len(row), np.random.default_rng(0)
    turns = np.array([random.permutation(width) for _ in range(_affordable(_PERMUTATIONS, width))])
    turns = np.concatenate([turns, width - 1 - turns])
    has_turned = turns[:, None, :] < np.arange(width + 1)[:, None]
    scores = score(np.where(has_turned, row, baseline).reshape(-1, width))
    steps = np.diff(scores.astype(np.float64).reshape(len(turns), width + 1))
    return np.take_along_axis(steps, turns, axis=1).mean(axis=0), float(scores[0])
