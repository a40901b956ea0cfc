"""Trains the `universal` method. Each learnt feature is measured out of fold, or the trees
above it would learn to trust it too much."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from lncfast import _core
from lncfast.analysis.predict import DEFAULT_MODEL
from lncfast.engine.model import Model, load_model
from lncfast.engine.table import Table
from lncfast.training.coding.orf_finder.codon_pairs import fit_pair_scores
from lncfast.training.coding.universal.augment import Copies, Kind, augment
from lncfast.training.coding.universal.sample_weights import copy_weights
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.interrupts import interruptible_map
from lncfast.training.settings import Settings
from lncfast.training.trees import Arrays, binned, boosting_arrays, weighted_cuts

FOLDS = 3
UNCLEAR = (-2.7, 2.7)
"""The quick log-odds between which a strand gets the closer look."""
QUICK_TREES = {"max_iter": 100, "max_leaf_nodes": 32, "learning_rate": 0.16}
FINAL_TREES = {"max_iter": 70, "max_leaf_nodes": 8, "learning_rate": 0.12, "max_features": 0.7}
NETWORK_PASSES = 4
# Training looks a little beyond the unclear band, and at a sample of the rest.
_BAND_MARGIN = 0.5
_SAMPLE_OF_CLEAR = 0.5
# Up to this many weighted rows, scikit-learn sorts each feature once for every edge of its bins,
# which takes far longer than the fit. It bins more rows quickly, from a sample.
_MOST_BINNED_HERE = 200_000
# On fewer rows, OpenMP's threads mostly spin while they wait for each other.
_FEWEST_ROWS_FOR_THREADS = 100_000


class _Rows(NamedTuple):
    """Labels, weights and folds of some copies."""

    is_coding: NDArray[np.bool_]
    weights: NDArray[np.float64]
    folds: NDArray[np.intp]


def fit_universal(
    data: Dataset, settings: Settings, chooser: Arrays | None = None
) -> tuple[Model, NDArray[np.float64]]:
    """The model, and each transcript's probability from the folds that lack its group.

    `chooser` has the ORF finder's weights, by default the shipped ones: they need annotated CDSs.
    """
    genetic_code, seed, threads = settings.genetic_code, settings.seed, settings.threads
    chooser = chooser or load_model(DEFAULT_MODEL).arrays("orf.")
    folds = data.folds(FOLDS, seed)

    settings.step("counting codon pairs")
    finders = [chooser | fit_pair_scores(data[folds != k], genetic_code, threads) for k in _fits()]

    def look(sequences: NDArray[np.object_], fit: int, in_detail: bool) -> Table:
        finder = Model.from_parts({}, finders[fit]).file
        return measure(
            sequences, _core.universal_feature_task(finder, genetic_code, in_detail), threads
        )

    settings.step("making fragments and copies with read errors")
    whole = look(data.sequences, FOLDS, in_detail=False)
    copies = _copies(data, whole, seed)
    weights = copy_weights(data, copies, whole["longest_complete"])
    folds = folds[copies.origins]

    settings.step("fitting the quick trees")
    features = np.zeros((len(folds), len(whole.columns)), np.float32)
    for k in range(FOLDS):
        features[folds == k] = look(copies.sequences[folds == k], k, in_detail=False).matrix
    rows = _Rows(copies.is_coding, weights, folds)
    quick, log_odds = _boost("quick", features, rows, QUICK_TREES, seed, threads)

    settings.step("fitting the codon network")
    is_near = (log_odds > UNCLEAR[0] - _BAND_MARGIN) & (log_odds < UNCLEAR[1] + _BAND_MARGIN)
    chance = np.where(is_near, 1, max(_SAMPLE_OF_CLEAR, min(1, 20_000 / len(folds))))
    kept = np.flatnonzero(np.random.default_rng(seed).random(len(folds)) < chance)
    kept = kept[np.argsort(folds[kept], kind="stable")]
    rows = _Rows(copies.is_coding[kept], (weights / chance)[kept], folds[kept])
    tables = [
        look(copies.sequences[kept[rows.folds == k]], k, in_detail=True) for k in range(FOLDS)
    ]
    network, scores = _fit_networks(tables, rows, seed, threads)

    settings.step("fitting the final trees")
    features = np.column_stack([np.vstack([table.matrix for table in tables]), scores])
    final, final_log_odds = _boost("final", features, rows, FINAL_TREES, seed, threads)
    is_unclear = (log_odds[kept] >= UNCLEAR[0]) & (log_odds[kept] < UNCLEAR[1])
    log_odds[kept[is_unclear]] = final_log_odds[is_unclear]

    header = {
        "name": "universal",
        "method": "universal",
        "features": [name for name, _ in _core.UNIVERSAL_FEATURES],
        "descriptions": dict(_core.UNIVERSAL_FEATURES),
        "unclear": UNCLEAR,
        "threshold": 0.5,
        "confident": [0.1, 0.9],
        "both_strands_odds": 0.5,
    }
    typical = np.median(features[copies.kinds[kept] == Kind.WHOLE], axis=0)
    arrays = finders[FOLDS] | quick | final
    model = Model.from_parts(header, arrays | {"network": network, "typical": typical})
    return model, expit(log_odds[: len(data)])


def _fits() -> range:
    """Fit k leaves out fold k, and so the last leaves out nothing."""
    return range(FOLDS + 1)


def _copies(data: Dataset, whole: Table, seed: int) -> Copies:
    starts = whole["utr5_length"].astype(np.intp)
    orfs = np.column_stack([starts, starts + whole["orf_length"].astype(np.intp)])
    every_other = np.random.default_rng(seed).random(len(data)) < 0.5
    counts = {
        Kind.FRAGMENT: np.clip(
            np.where(data.is_coding, whole["orf_length"] + 300, whole["trimmed_length"]) // 350,
            1,
            6,
        ).astype(np.intp),
        Kind.WITH_ERRORS: np.full(len(data), 2),
        Kind.SHORTENED: 2 * (data.is_coding & (whole["orf_length"] > 400)),
        Kind.ANTISENSE: (data.is_coding & every_other).astype(np.intp),
    }
    return augment(data, orfs, counts, seed)


def _boost(
    name: str,
    features: NDArray[np.float32],
    rows: _Rows,
    size: dict[str, Any],
    seed: int,
    threads: int | None,
) -> tuple[Arrays, NDArray[np.float64]]:
    """Trees fitted on all rows, and each row's log-odds from trees that did not see its fold."""
    log_odds = np.zeros(len(features))
    settings = {
        "min_samples_leaf": min(200, 5 + len(features) // 300),
        "l2_regularization": 20.0,
        "max_features": 0.4,
    } | size
    if len(features) < _FEWEST_ROWS_FOR_THREADS:
        threads = 1
    for k in _fits():
        seen, cuts, inputs = rows.folds != k, None, features
        if seen.sum() <= _MOST_BINNED_HERE:
            cuts = weighted_cuts(features[seen], rows.weights[seen])
            inputs = binned(features, cuts)
        trees = HistGradientBoostingClassifier(early_stopping=False, random_state=seed, **settings)
        with threadpool_limits(threads, "openmp"):
            trees.fit(inputs[seen], rows.is_coding[seen], rows.weights[seen])
            if not seen.all():
                log_odds[~seen] = trees.decision_function(inputs[~seen])
    return boosting_arrays(name, trees, cuts), log_odds


def _fit_networks(
    tables: list[Table], rows: _Rows, seed: int, threads: int | None
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The network fitted on all rows, and each row's score from one that did not see its fold."""
    pieces = [piece for table in tables for piece in table.pieces]
    # Flattened weights show the network more of the many light copies; the trees recalibrate.
    chances = rows.weights**0.4

    def fit(k: int) -> NDArray[np.float32]:
        seen = np.flatnonzero(rows.folds != k)
        share = chances[seen] / chances[seen].sum()
        order = np.random.default_rng(seed).choice(seen, int(NETWORK_PASSES * len(seen)), p=share)
        return _core.fit_network(pieces, order, rows.is_coding, seed)

    networks = interruptible_map(fit, _fits(), threads)
    scores = np.zeros(len(chances), np.float32)
    for k in range(FOLDS):
        file = Model.from_parts({}, {"network": networks[k]}).file
        scores[rows.folds == k] = _core.network_scores(
            file, pieces, np.flatnonzero(rows.folds == k)
        )
    return networks[FOLDS], scores
