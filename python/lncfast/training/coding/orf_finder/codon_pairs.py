"""Fits the codon-pair scores that every search for coding sequence rests on."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.trees import Arrays

_AMINO_ACIDS = _core.translate("".join(map("".join, product("ACGT", repeat=3))), 1)
CODONS = len(_AMINO_ACIDS)
STOPS = [codon for codon, amino_acid in enumerate(_AMINO_ACIDS) if amino_acid == "*"]
# A stop inside a stretch may be a read error, so it costs much but does not end the stretch.
_STOP_NATS = -7.0
_MOST_NATS = 3.0
_PRIOR_PAIRS = 500
_PRIOR_CODONS = 5000


def fit_pair_scores(data: Dataset, genetic_code: int, threads: int | None) -> Arrays:
    """Log-odds of each codon after each codon: in mRNAs' longest ORFs, against lncRNAs.

    There is a table for each kind of base composition.
    """
    coding = _next_codon_shares(data[data.is_coding], 0, genetic_code, threads)
    background = _next_codon_shares(data[~data.is_coding], 1, genetic_code, threads)
    nats = np.zeros((_core.PAIR_TABLES, CODONS + 1, CODONS + 1))
    nats[:, :CODONS, :CODONS] = np.log(coding / background).clip(-_MOST_NATS, _MOST_NATS)
    nats[:, STOPS, :] = 0
    nats[:, :, STOPS] = _STOP_NATS
    return {"orf.pairs": np.round(nats * _core.PAIR_SCORES_PER_NAT).astype(np.int16)}


def _next_codon_shares(
    data: Dataset, row: int, genetic_code: int, threads: int | None
) -> NDArray[np.float64]:
    """P(codon | the codon before) in each table. A large species weighs by the root of its size.

    `row` is 0 for the pairs in the longest ORFs, and 1 for the pairs at every base.
    """
    total = np.zeros((_core.PAIR_TABLES, CODONS, CODONS))
    for species in np.unique(data.species):
        task = _core.pair_count_task(genetic_code)
        rows = measure(data.sequences[data.species == species], task, threads).matrix
        by_batch = rows.reshape(-1, 2, _core.PAIR_TABLES, CODONS + 1, CODONS + 1)
        counts = by_batch[:, row, :, :-1, :-1].sum(axis=0, dtype=np.float64)
        total += counts * min(1, np.sqrt(1e6 / max(counts.sum(), 1)))
    # A table's prior for a pair is its share in all tables, adjusted to this table's codon usage.
    usage = _shares(total.sum(axis=(0, 1)) + 1)
    pooled = _shares(total.sum(axis=0) + _PRIOR_PAIRS * usage)
    own_usage = _shares(total.sum(axis=1) + _PRIOR_CODONS * usage)
    return _shares(total + _PRIOR_PAIRS * _shares(pooled * (own_usage / usage)[:, None, :]))


def _shares(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = counts / counts.sum(axis=-1, keepdims=True)
    return shares
