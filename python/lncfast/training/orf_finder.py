"""Fits the ORF finder: codon-pair scores, and the weights that choose among candidates."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from lncfast import _core
from lncfast.model import Model
from lncfast.training.dataset import Dataset, measure
from lncfast.training.trees import Arrays

CODONS = 64
PER_NAT = 32
STOPS = [48, 50, 56]
# A stop inside a stretch may be a read error, so it costs much but does not end the stretch.
_STOP_NATS = -7.0
_MOST_NATS = 3.0
_PRIOR_PAIRS = 300
_RIDGE = 1e-4
# Cut-short copies teach open ends. Their weight is the share of partial mRNAs to expect.
_PARTIAL_WEIGHT = 0.15


def fit_pair_scores(data: Dataset, genetic_code: int, threads: int | None) -> Arrays:
    """Log-odds of each codon after each codon: in mRNAs' longest ORFs, against lncRNAs."""
    coding = _next_codon_shares(data[data.is_coding], 0, genetic_code, threads)
    background = _next_codon_shares(data[~data.is_coding], 1, genetic_code, threads)
    nats = np.zeros((CODONS + 1, CODONS + 1))
    nats[:CODONS, :CODONS] = np.log(coding / background).clip(-_MOST_NATS, _MOST_NATS)
    nats[STOPS, :] = 0
    nats[:, STOPS] = _STOP_NATS
    return {"orf.pairs": np.round(nats * PER_NAT).astype(np.int16)}


def _next_codon_shares(
    data: Dataset, row: int, genetic_code: int, threads: int | None
) -> NDArray[np.float64]:
    """Each species counts by the square root of its size."""
    total = np.zeros((CODONS, CODONS))
    for species in np.unique(data.species):
        task = _core.pair_count_task(genetic_code)
        rows = measure(data.sequences[data.species == species], task, threads).matrix
        counts = rows[row::2].sum(axis=0, dtype=np.float64).reshape(CODONS + 1, -1)[:-1, :-1]
        total += counts * min(1, np.sqrt(1e6 / max(counts.sum(), 1)))
    total += _PRIOR_PAIRS * (total.sum(axis=0) + 1) / (total.sum() + CODONS)
    shares: NDArray[np.float64] = total / total.sum(axis=1, keepdims=True)
    return shares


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
    cut = [_cut_short(mrna, a, b, random) for mrna, (a, b) in zip(mrnas, cds, strict=True)]
    sequences = np.array([*mrnas, *(sequence for sequence, _ in cut)], dtype=object)
    truth = np.vstack([cds, [span for _, span in cut]])
    task = _core.candidate_task(Model.from_parts({}, pair_scores).file, 1)
    table = measure(sequences, task, threads)
    owners = table["id"].astype(np.intp)
    is_right = (table["start"] == truth[owners, 0]) & (table["end"] == truth[owners, 1])
    usable = np.isin(owners, owners[is_right])
    weights = np.where(owners[is_right] < len(mrnas), 1, _PARTIAL_WEIGHT)
    first = table.columns.index("measure0") - 1
    fitted = _softmax_weights(
        table.matrix[usable, first:], owners[usable], is_right[usable], weights
    )
    sites = table.columns.index("site0") - 1 - first
    return {"orf.weights": fitted[:sites], "orf.sites": fitted[sites:]}


def _cut_short(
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


def _softmax_weights(
    rows: NDArray[Any], owners: NDArray[np.intp], is_right: NDArray[np.bool_], weights: NDArray[Any]
) -> NDArray[np.float32]:
    _, firsts, owners = np.unique(owners, return_index=True, return_inverse=True)
    # Only differences between an mRNA's candidates matter, and they are better conditioned.
    rows = (rows - rows[is_right][owners]).astype(np.float64)
    spread = rows.std(axis=0) + 1e-9
    rows /= spread
    weights = weights / weights.sum()

    def loss(coefficients: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = rows @ coefficients
        log_totals = np.logaddexp.reduceat(scores, firsts)
        pull = np.exp(scores - log_totals[owners]) * weights[owners]
        penalty = _RIDGE * coefficients
        return weights @ log_totals + penalty @ coefficients / 2, pull @ rows + penalty

    best = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B")
    fitted: NDArray[np.float32] = (best.x / spread).astype(np.float32)
    return fitted
