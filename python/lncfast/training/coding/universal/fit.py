"""Trains the `universal` method. Each learnt feature is measured out of fold, or the trees
above it would learn to trust it too much."""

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
UNCLEAR = (-2.3, 2.0)
"""The quick log-odds between which a strand gets the closer look."""
QUICK_TREES = {"max_iter": 100, "max_leaf_nodes": 32, "learning_rate": 0.16}
FINAL_TREES = {"max_iter": 200, "max_leaf_nodes": 24, "learning_rate": 0.08}
# Fewer rows than this cannot fill so many trees, and a small training should take seconds.
_FEWEST_ROWS_FOR_ALL_TREES = 100_000
_FEW_FINAL_TREES = {"max_iter": 70, "max_leaf_nodes": 8, "learning_rate": 0.12, "max_features": 0.7}
NETWORK_PASSES = 5
_INHERITED = ("orf.", "proteins.", "codes.", "cds.")
# Training looks a little beyond the unclear band, and at a sample of the rest.
_BAND_MARGIN = 0.8
_SAMPLE_OF_CLEAR = 0.4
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
    data: Dataset,
    settings: Settings,
    given: Model | None = None,
    in_pair_tables: NDArray[np.bool_] | None = None,
) -> tuple[Model, NDArray[np.float64]]:
    """The model, and each transcript's probability from the folds that lack its group.

    `given` has what cannot be learnt from transcripts alone: the finders of ORFs and CDSs, the
    table of proteins and the detector of genetic codes.
    By default they are those of the shipped model. The
    codon pairs are counted in the transcripts that are `in_pair_tables`, by default in all.
    """
    genetic_code, seed, threads = settings.genetic_code, settings.seed, settings.threads
    given = given or load_model(DEFAULT_MODEL)
    inherited = Model.from_parts({}, {})
    for prefix in _INHERITED:
        inherited = inherited.with_arrays_of(given, prefix)
    folds = data.folds(FOLDS, seed)

    settings.step("counting codon pairs")
    counted = np.ones(len(data), bool) if in_pair_tables is None else in_pair_tables
    tables = (fit_pair_scores(data[counted & (folds != k)], genetic_code, threads) for k in _fits())
    finders = [inherited.with_arrays_of(Model.from_parts({}, table)) for table in tables]

    def features_of(
        sequences: NDArray[np.object_], fit: int, in_detail: bool = False, hidden_share: float = 0
    ) -> Table:
        file = finders[fit].file
        task = _core.universal_feature_task(file, genetic_code, in_detail, hidden_share)
        return measure(sequences, task, threads)

    def out_of_fold(chosen: NDArray[np.intp], in_detail: bool) -> list[Table]:
        """Tables whose rows are those of the `chosen` copies, which are sorted by `batches`."""
        runs = np.split(chosen, np.flatnonzero(np.diff(batches[chosen])) + 1)
        return [
            features_of(copies.sequences[run], folds[run[0]], in_detail, hidden_shares[run[0]])
            for run in runs
        ]

    settings.step("making fragments, copies with read errors, and decoys")
    whole = features_of(data.sequences, FOLDS)
    copies = _copies(data, whole, seed)
    weights = copy_weights(data, copies, whole["longest_complete"])
    folds, hidden_shares = folds[copies.origins], copies.hidden_shares
    # Copies that can be measured in one run share a number.
    batches = 2 * folds + hidden_shares
    order = np.argsort(batches, kind="stable")
    names = [name for name, _ in _core.UNIVERSAL_FEATURES]

    settings.step("fitting the quick trees")
    features = np.vstack([table.matrix for table in out_of_fold(order, in_detail=False)])
    rows = _Rows(copies.is_coding[order], weights[order], folds[order])
    log_odds = np.zeros(len(order))
    quick, log_odds[order] = _boost("quick", features, rows, QUICK_TREES, seed, threads)

    settings.step("fitting the codon network")
    is_near = (log_odds > UNCLEAR[0] - _BAND_MARGIN) & (log_odds < UNCLEAR[1] + _BAND_MARGIN)
    chance = np.where(is_near, 1, max(_SAMPLE_OF_CLEAR, min(1, 20_000 / len(folds))))
    kept = order[np.random.default_rng(seed).random(len(order)) < chance[order]]
    rows = _Rows(copies.is_coding[kept], (weights / chance)[kept], folds[kept])
    measured = out_of_fold(kept, in_detail=True)
    network, scores = _fit_networks(measured, rows, seed, threads)

    settings.step("fitting the final trees")
    columns = {name: np.concatenate([table[name] for table in measured]) for name in measured[0]}
    features = np.column_stack([(columns | {"network": scores})[name] for name in names])
    size = FINAL_TREES if len(kept) >= _FEWEST_ROWS_FOR_ALL_TREES else _FEW_FINAL_TREES
    final, final_log_odds = _boost("final", features, rows, size, seed, threads)
    is_unclear = (log_odds[kept] >= UNCLEAR[0]) & (log_odds[kept] < UNCLEAR[1])
    log_odds[kept[is_unclear]] = final_log_odds[is_unclear]

    header = {
        "name": "universal",
        "method": "universal",
        "features": names,
        "descriptions": dict(_core.UNIVERSAL_FEATURES),
        "unclear": UNCLEAR,
        "threshold": 0.5,
        "confident": [0.1, 0.9],
        "both_strands_odds": 0.5,
    }
    typical = np.median(features[copies.kinds[kept] == Kind.WHOLE], axis=0)
    model = Model.from_parts(header, quick | final | {"network": network, "typical": typical})
    return model.with_arrays_of(finders[FOLDS]), expit(log_odds[: len(data)])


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
        Kind.REMOTE: np.ones(len(data), np.intp),
        # A decoy takes only its fold and its weight from a transcript.
        Kind.REPEAT: (~data.is_coding & (np.arange(len(data)) % 5 == 0)).astype(np.intp),
        Kind.RANDOM: (~data.is_coding & every_other).astype(np.intp),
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
