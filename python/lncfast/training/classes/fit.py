"""Trains models that name ncRNA classes from sequence and structure together.

Three base learners in the core score each RNA, and a perceptron weighs their scores. It is fitted
on scores from learners that saw none of the RNA's cluster, and on others from learners that saw
none of its family, so that it learns how far to trust them on a new family.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.analysis.fold import DEFAULT_MODEL as FOLD_MODEL
from lncfast.engine.model import Model, load_model
from lncfast.training.classes.labelled_rnas import OTHER, LabelledRna
from lncfast.training.data.dataset import measure
from lncfast.training.interrupts import interruptible
from lncfast.training.perceptron import fit_perceptron

LONGEST_FOLDED = 400
# A model takes the first threshold that names few enough of its held-out decoys.
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_MOST_DECOYS_NAMED = 0.01
_FOLDS = 6
# Only a class of many families can be expected to have new ones.
_MANY_FAMILIES = 10
_OTHER_WEIGHT = 4.0
_DECOY_WEIGHT = 3.0


def class_features(rnas: Sequence[LabelledRna], threads: int | None = None) -> list[_core.Piece]:
    """Pieces that hold the RNAs' features, for the core's fitting functions."""
    task = _core.class_feature_task(
        load_model(FOLD_MODEL).evaluator(_core.FoldModel), LONGEST_FOLDED
    )
    return measure(np.array([rna.sequence for rna in rnas], object), task, threads).pieces


def fit_class_model(
    rnas: Sequence[LabelledRna], features: list[_core.Piece], further: Sequence[str], seed: int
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
    fit = partial(
        _core.fit_base_learners,
        labels=classes,
        sequence_costs=_balanced(by_cluster, classes, 0.5),
        motif_costs=0.3 * _balanced(by_family, classes, 0.5),
        classes=len(names),
    )

    def base_learners(rows: NDArray[np.intp]) -> _core.ModelFile:
        return interruptible(fit, features, rng.permutation(rows))

    def held_out(folds: NDArray[np.intp]) -> NDArray[np.float32]:
        evidence = []
        for fold in range(_FOLDS):
            learners, rows = (
                base_learners(np.flatnonzero(folds != fold)),
                np.flatnonzero(folds == fold),
            )
            evidence.append(_core.class_evidence(learners, features, rows, len(names)))
        return np.concatenate(evidence)[np.argsort(np.argsort(folds, kind="stable"))]

    is_other = classes == len(names) - 1
    emphasis = np.where(is_other, _OTHER_WEIGHT, 1)
    # Holding out a cluster tests a known family only if that family has another cluster.
    has_known_family = ~has_family | (_distinct(clusters, families) > 1) | is_other
    may_be_new_family = _distinct(families, classes) >= _MANY_FAMILIES
    is_decoy = np.array([rna.is_decoy for rna in rnas])
    boost = np.where(is_decoy, _DECOY_WEIGHT, 1)
    folds = _stratified_folds(clusters, classes, rng)
    rows = [held_out(folds)]
    weights = [
        _balanced(by_cluster * boost * (has_known_family | ~may_be_new_family), classes, 0.7)
        * emphasis
    ]
    if (may_be_new_family & ~is_other).any():
        groups = np.where(has_family, families, families.max() + 1 + clusters)
        rows.append(held_out(_stratified_folds(groups, classes, rng)))
        new = _balanced(by_family * boost * (may_be_new_family | is_other), classes, 1) * emphasis
        weights.append(new * weights[0].sum() / new.sum())
    labels, folds = np.tile(classes, len(rows)), np.tile(folds, len(rows))
    perceptron, probabilities = fit_perceptron(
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
    arrays = base_learners(np.arange(len(rnas))).arrays() | load_model(FOLD_MODEL).arrays()
    return Model.from_parts(header, arrays | perceptron), probabilities[: len(rnas)]


def _numbered(keys: Sequence[str]) -> NDArray[np.intp]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _distinct(parts: NDArray[np.intp], wholes: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each RNA, how many `parts` (such as clusters) its whole (such as its family) has."""
    pairs = np.unique(np.column_stack([wholes, parts]), axis=0)
    return np.bincount(pairs[:, 0])[wholes]


def _balanced(weights: NDArray[Any], classes: NDArray[np.intp], power: float) -> NDArray[Any]:
    """Weights with a mean of 1 among those above 0. A power of 1 makes all classes weigh alike."""
    totals = np.bincount(classes, weights)[classes]
    balanced: NDArray[Any] = weights / np.where(totals > 0, totals, 1) ** power
    balanced /= balanced[balanced > 0].mean()
    return balanced


def _stratified_folds(
    groups: NDArray[np.intp], classes: NDArray[np.intp], rng: np.random.Generator
) -> NDArray[np.intp]:
    """A fold for each RNA: a group shares one, and each class is spread over all.

    `StratifiedGroupKFold` would deal the groups differently, and so change every trained model.
    """
    folds = np.zeros(groups.max() + 1, dtype=np.intp)
    for number in range(classes.max() + 1):
        members = rng.permutation(np.unique(groups[classes == number]))
        folds[members] = (np.arange(len(members)) + number) % _FOLDS
    return folds[groups]
