"""Fits the codon-pair scores that every search for coding sequence rests on."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.training.dataset import Dataset, measure
from lncfast.training.trees import Arrays

CODONS = 64
PER_NAT = 32
STOPS = [48, 50, 56]
# A stop inside a stretch may be a read error, so it costs much but does not end the stretch.
_STOP_NATS = -7.0
_MOST_NATS = 3.0
_PRIOR_PAIRS = 300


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
