"""Fits the ORF finder's small network, which scores each of a transcript's candidate ORFs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from lncfast import _core
from lncfast.engine.model import Model
from lncfast.training.data.dataset import measure
from lncfast.training.trees import Arrays

UNITS = _core.ORF_FINDER_UNITS
# Truncated copies of an mRNA show the network ORFs that lack a start or a stop. Together they
# weigh this much against the whole mRNA: the odds that a transcript is partial.
PARTIAL_ODDS = 0.08
_COPIES = 2
_RIDGE = 1.5e-3
_ITERATIONS = 300
# As in the core, the first hidden unit is linear and the others are rectified.
_LEAST_ACTIVATION = np.array([-np.inf] + [0] * (UNITS - 1), np.float32)


class Candidates(NamedTuple):
    """A row for each candidate ORF. `mrnas` numbers their mRNAs, which start at rows `firsts`."""

    measures: NDArray[Any]
    sites: NDArray[Any]
    mrnas: NDArray[np.intp]
    firsts: NDArray[np.intp]
    is_cds: NDArray[np.bool_]
    sample_weights: NDArray[np.float64]


def fit_orf_finder(
    mrnas: NDArray[np.object_],
    cds: NDArray[np.intp],
    pair_scores: Arrays,
    *,
    seed: int = 0,
    threads: int | None = None,
) -> Arrays:
    """The network's arrays. `cds` has the 1-based start and end of each mRNA's annotated CDS."""
    random = np.random.default_rng(seed)
    cut = [truncated(m, a, b, random) for m, (a, b) in _COPIES * list(zip(mrnas, cds, strict=True))]
    sequences = np.array([*mrnas, *(sequence for sequence, _ in cut)], dtype=object)
    truth = np.vstack([cds, [span for _, span in cut]])
    task = _core.candidate_task(Model.from_parts({}, pair_scores).file, 1)
    table = measure(sequences, task, threads)
    origins = table["id"].astype(np.intp)
    is_cds = (table["start"] == truth[origins, 0]) & (table["end"] == truth[origins, 1])
    usable = np.isin(origins, origins[is_cds])
    weights = np.where(origins[is_cds] < len(mrnas), 1, PARTIAL_ODDS / _COPIES)

    def columns(prefix: str) -> NDArray[np.float32]:
        return np.column_stack([table[name][usable] for name in table if name.startswith(prefix)])

    _, firsts, numbers = np.unique(origins[usable], return_index=True, return_inverse=True)
    weights = (weights / weights.sum())[numbers]
    found = Candidates(
        columns("measure"), columns("site"), numbers, firsts, is_cds[usable], weights
    )
    return _fit(found, random)


def truncated(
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


def cross_entropy(
    parameters: NDArray[np.float64], candidates: Candidates
) -> tuple[float, NDArray[np.float64]]:
    """The loss of a softmax over each mRNA's candidates, with a ridge penalty, and its gradient."""
    measures, sites, mrnas, firsts, is_cds, sample_weights = candidates
    hidden, output, site_weights = _split(parameters.astype(measures.dtype), candidates)
    units = np.maximum(measures @ hidden, _LEAST_ACTIVATION)
    scores = (units @ output + sites @ site_weights).astype(np.float64)
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[mrnas])
    probabilities = odds / np.add.reduceat(odds, firsts)[mrnas]
    loss = -sample_weights[is_cds] @ np.log(probabilities[is_cds] + 1e-30)
    by_score = (sample_weights * (probabilities - is_cds)).astype(measures.dtype)
    by_hidden = measures.T @ ((units > _LEAST_ACTIVATION) * np.outer(by_score, output))
    gradient = np.concatenate([by_hidden.ravel(), by_score @ units, by_score @ sites])
    return loss + _RIDGE * parameters @ parameters / 2, gradient + _RIDGE * parameters


def _split(parameters: NDArray[Any], candidates: Candidates) -> list[NDArray[Any]]:
    """The weights of the hidden layer, of the output, and of the bases around the start codon."""
    hidden, output, sites = np.split(
        parameters, candidates.measures.shape[1] * UNITS + np.array([0, UNITS])
    )
    return [hidden.reshape(-1, UNITS), output, sites]


def _fit(candidates: Candidates, random: np.random.Generator) -> Arrays:
    # The first measure is always 1, so its weights are the biases.
    mean, spread = candidates.measures.mean(axis=0), candidates.measures.std(axis=0)
    mean[0], spread[0] = 0, 1
    scaled = candidates._replace(measures=(candidates.measures - mean) / spread)
    start = random.normal(0, 0.1, (len(mean) + 1) * UNITS + scaled.sites.shape[1])
    # Threads would add up the products in another order, and so fit another model.
    with threadpool_limits(1, "blas"):
        options = {"maxiter": _ITERATIONS}
        best = minimize(cross_entropy, start, (scaled,), "L-BFGS-B", jac=True, options=options)
    hidden, output, site_weights = _split(best.x.astype(np.float32), scaled)
    hidden /= spread[:, None]
    hidden[0] -= mean @ hidden
    return {"orf.weights": np.vstack([hidden, output]), "orf.sites": site_weights}
