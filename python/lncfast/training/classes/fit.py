"""Trains models that name ncRNA classes from sequence and structure together.

Three experts in the core judge each RNA, and a small network weighs their opinions. It learns from
opinions formed without the RNA's close relatives, and from others formed without its whole family,
so it knows how far to trust the experts on a family that is new.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.analysis.fold import DEFAULT_MODEL as FOLD_MODEL
from lncfast.engine.job import Job, Work
from lncfast.engine.model import Model, load_model
from lncfast.engine.sources import Sources
from lncfast.training.classes.labelled_rnas import OTHER, LabelledRna
from lncfast.training.classes.network import fit_network
from lncfast.training.interrupts import interruptible

LONGEST_FOLDED = 400
# A model takes the first threshold that names few enough of its held-out decoys.
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_MOST_DECOYS_NAMED = 0.01
_FOLDS = 6
# Only a class of many families can be expected to have new ones.
_MANY_FAMILIES = 10
_OTHER_WEIGHT = 4.0
_DECOY_WEIGHT = 3.0


class _Describing(Work):
    def task(self) -> _core.Task:
        folder = load_model(FOLD_MODEL).evaluator(_core.FoldModel)
        return _core.describe_task(folder, LONGEST_FOLDED)


def describe(rnas: Sequence[LabelledRna], threads: int | None = None) -> _core.Descriptions:
    """What the core measures of each RNA."""
    job = Job(Sources.of_sequences([rna.sequence for rna in rnas]), _Describing(), threads)
    return _core.Descriptions(list(job.pieces()))


def fit_described(
    rnas: Sequence[LabelledRna], described: _core.Descriptions, further: Sequence[str], seed: int
) -> tuple[Model, NDArray[np.float32]]:
    """A model, and each RNA's probabilities of its classes and `other` with its cluster held out.

    The classes in `further` are named, but are never `best_class`.
    """
    main = sorted({rna.label for rna in rnas} - {*further, OTHER})
    names = [*main, *further, OTHER]
    rng = np.random.default_rng(seed)
    classes = np.array([names.index(rna.label) for rna in rnas])
    families = _numbered([f"{rna.label} {rna.family}" for rna in rnas])
    clusters = _numbered([f"{rna.label} {rna.relatives}" for rna in rnas])
    by_cluster = np.bincount(clusters)[clusters] ** -0.5
    has_family = np.array([bool(rna.family) for rna in rnas])
    by_family = np.minimum(1, 12 / np.bincount(families)[families]) ** 0.7
    by_family = np.where(has_family, by_family, by_cluster)
    costs = [_balanced(by_cluster, classes, 0.5), 0.3 * _balanced(by_family, classes, 0.5)]
    examples = list(
        zip(range(len(rnas)), classes.tolist(), np.transpose(costs).tolist(), strict=True)
    )

    def experts(places: NDArray[np.intp]) -> _core.ModelFile:
        shuffled = [examples[at] for at in rng.permutation(places)]
        return interruptible(described.fit_experts, shuffled, len(names))

    def held_out(folds: NDArray[np.intp]) -> NDArray[np.float32]:
        parts = [np.flatnonzero(folds == fold) for fold in range(_FOLDS)]
        rows = [
            described.evidence(experts(np.flatnonzero(folds != fold)), len(names), part.tolist())
            for fold, part in enumerate(parts)
        ]
        return np.concatenate(rows)[np.argsort(np.concatenate(parts))]

    is_other = classes == len(names) - 1
    emphasis = np.where(is_other, _OTHER_WEIGHT, 1)
    # Without its cluster, an RNA from a family of one cluster is of a new family.
    is_known = ~has_family | (_distinct(clusters, families) > 1) | is_other
    is_new = _distinct(families, classes) >= _MANY_FAMILIES
    is_decoy = np.array([rna.is_decoy for rna in rnas])
    boost = np.where(is_decoy, _DECOY_WEIGHT, 1)
    folds = _folds(clusters, classes, rng)
    rows = [held_out(folds)]
    weights = [_balanced(by_cluster * boost * (is_known | ~is_new), classes, 0.7) * emphasis]
    if (is_new & ~is_other).any():
        groups = np.where(has_family, families, families.max() + 1 + clusters)
        rows.append(held_out(_folds(groups, classes, rng)))
        new = _balanced(by_family * boost * (is_new | is_other), classes, 1) * emphasis
        weights.append(new * weights[0].sum() / new.sum())
    labels, folds = np.tile(classes, len(rows)), np.tile(folds, len(rows))
    network, probabilities = fit_network(
        np.concatenate(rows), labels, np.concatenate(weights), folds, seed
    )
    of_decoys = probabilities[np.flatnonzero(is_decoy), :-1].max(axis=1)
    strict = (t for t in _THRESHOLDS if np.mean(of_decoys >= t) <= _MOST_DECOYS_NAMED)
    header = {
        "method": "rna-classes",
        "features": [_core.CLASS_FEATURES],
        "classes": names[:-1],
        "main_classes": len(main),
        "threshold": next(strict, _THRESHOLDS[-1]),
        "longest_folded": LONGEST_FOLDED,
    }
    arrays = experts(np.arange(len(rnas))).arrays() | network | load_model(FOLD_MODEL).arrays()
    return Model.from_parts(header, arrays), probabilities[: len(rnas)]


def _numbered(keys: Sequence[str]) -> NDArray[np.intp]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _distinct(parts: NDArray[np.intp], wholes: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each RNA, the number of parts that its whole has."""
    pairs = np.unique(np.column_stack([wholes, parts]), axis=0)
    return np.bincount(pairs[:, 0])[wholes]


def _balanced(weights: NDArray[Any], classes: NDArray[np.intp], power: float) -> NDArray[Any]:
    """Weights with a mean of 1 among those above 0. A power of 1 makes all classes weigh alike."""
    totals = np.bincount(classes, weights)[classes]
    balanced: NDArray[Any] = weights / np.where(totals > 0, totals, 1) ** power
    balanced /= balanced[balanced > 0].mean()
    return balanced


def _folds(
    groups: NDArray[np.intp], classes: NDArray[np.intp], rng: np.random.Generator
) -> NDArray[np.intp]:
    """A fold for each RNA: a group shares one, and each class is spread over all."""
    folds = np.zeros(groups.max() + 1, dtype=np.intp)
    for number in range(classes.max() + 1):
        members = rng.permutation(np.unique(groups[classes == number]))
        folds[members] = (np.arange(len(members)) + number) % _FOLDS
    return folds[groups]
