"""Fits the tiny network that chooses among a transcript's candidate ORFs."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from lncfast import _core
from lncfast.engine.model import Model
from lncfast.training.data.dataset import measure
from lncfast.training.trees import Arrays

UNITS = _core.ORF_FINDER_UNITS
# Cut-short copies teach open ends. Their weight is the odds that an mRNA is partial.
PARTIAL_ODDS = 0.08
_CUTS = 2
_RIDGE = 1.5e-3
_ITERATIONS = 300


def fit_chooser(
    mrnas: NDArray[np.object_],
    cds: NDArray[np.intp],
    pair_scores: Arrays,
    *,
    seed: int = 0,
    threads: int | None = None,
) -> Arrays:
    """A softmax over each mRNA's candidates. `cds` has the 1-based start and end of each."""
    random = np.random.default_rng(seed)
    cut = [cut_short(m, a, b, random) for m, (a, b) in _CUTS * list(zip(mrnas, cds, strict=True))]
    sequences = np.array([*mrnas, *(sequence for sequence, _ in cut)], dtype=object)
    truth = np.vstack([cds, [span for _, span in cut]])
    task = _core.candidate_task(Model.from_parts({}, pair_scores).file, 1)
    table = measure(sequences, task, threads)
    owners = table["id"].astype(np.intp)
    is_right = (table["start"] == truth[owners, 0]) & (table["end"] == truth[owners, 1])
    usable = np.isin(owners, owners[is_right])
    weights = np.where(owners[is_right] < len(mrnas), 1, PARTIAL_ODDS / _CUTS)

    def columns(prefix: str) -> NDArray[np.float32]:
        return np.column_stack([table[name][usable] for name in table if name.startswith(prefix)])

    return _fit(
        columns("measure"), columns("site"), owners[usable], is_right[usable], weights, random
    )


def cut_short(
    mrna: str, start: int, end: int, random: np.random.Generator
) -> tuple[str, tuple[int, int]]:
    """The mRNA cut inside its CDS at one end or both, and the whole codons that are left."""
    middle, ends = (start + end) // 2, random.integers(1, 4)
    first = int(random.integers(start, middle)) if ends & 1 else 0
    last = int(random.integers(middle, end)) if ends & 2 else len(mrna)
    if random.random() < 0.5 and ends == 3:
        last = min(last, first + int(random.integers(200, 600)))
    start = start - first if first < start else 1 + (start - 1 - first) % 3
    end = min(end, last) - first
    return mrna[first:last], (start, end - (end - start + 1) % 3)


def _fit(
    measures: NDArray[np.float32],
    sites: NDArray[np.float32],
    owners: NDArray[np.intp],
    is_right: NDArray[np.bool_],
    weights: NDArray[Any],
    random: np.random.Generator,
) -> Arrays:
    _, firsts, owners = np.unique(owners, return_index=True, return_inverse=True)
    # The first measure is always 1, and takes up the others' means.
    mean, spread = measures.mean(axis=0), measures.std(axis=0)
    mean[0], spread[0] = 0, 1
    measures = (measures - mean) / spread
    weights = (weights / weights.sum())[owners]
    floor = np.where(np.arange(UNITS) == 0, -np.inf, 0).astype(np.float32)
    ends = np.cumsum([measures.shape[1] * UNITS, UNITS, sites.shape[1]])

    def unpack(flat: NDArray[np.float64]) -> list[NDArray[np.float32]]:
        layer, output, site_weights = np.split(flat.astype(np.float32), ends[:-1])
        return [layer.reshape(-1, UNITS), output, site_weights]

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        layer, output, site_weights = unpack(flat)
        units = np.maximum(measures @ layer, floor)
        scores = (units @ output + sites @ site_weights).astype(np.float64)
        shifted = np.exp(scores - np.maximum.reduceat(scores, firsts)[owners])
        shares = shifted / np.add.reduceat(shifted, firsts)[owners]
        pull = (weights * (shares - is_right)).astype(np.float32)
        at_layer = measures.T @ ((units > floor) * np.outer(pull, output))
        gradient = np.concatenate([at_layer.ravel(), pull @ units, pull @ sites])
        surprise = -weights[is_right] @ np.log(shares[is_right] + 1e-30)
        return surprise + _RIDGE * flat @ flat / 2, gradient + _RIDGE * flat

    start = random.normal(0, 0.1, ends[-1])
    # Threads would add up the products in another order, and so fit another model.
    with threadpool_limits(1, "blas"):
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    layer, output, site_weights = unpack(best.x)
    layer /= spread[:, None]
    layer[0] -= mean @ layer
    return {"orf.weights": np.vstack([layer, output]), "orf.sites": site_weights}
