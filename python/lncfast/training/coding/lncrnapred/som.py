"""LncRNApred's choice of representative training transcripts."""

from typing import Any

import numpy as np
from minisom import MiniSom
from numpy.typing import NDArray
from sklearn.preprocessing import scale

SOM_SIDE = 8
_SOM_STEPS = 20_000


def som_clusters(rows: NDArray[Any], side: int = SOM_SIDE, seed: int = 0) -> NDArray[np.intp]:
    """Each row's neuron, numbered row by row, in a square map of the standardised features."""
    standard = scale(np.asarray(rows, np.float64))
    som = MiniSom(side, side, standard.shape[1], sigma=side / 4, random_seed=seed)
    som.random_weights_init(standard)
    som.train(standard, _SOM_STEPS, random_order=True)
    weights = som.get_weights().reshape(side * side, -1)
    nearest: NDArray[np.intp] = ((weights**2).sum(axis=1) - 2 * standard @ weights.T).argmin(axis=1)
    return nearest


def sample_clusters(clusters: NDArray[np.intp], size: int, seed: int = 0) -> NDArray[np.intp]:
    """About `size` row numbers: from each cluster its share, rounded up (equation 4)."""
    random, chosen = np.random.default_rng(seed), []
    for cluster in np.unique(clusters):
        members = np.flatnonzero(clusters == cluster)
        chosen.append(random.permutation(members)[: -(-len(members) * size // len(clusters))])
    return np.sort(np.concatenate(chosen))


def som_sample(rows: NDArray[Any], size: int = 2000, seed: int = 0) -> NDArray[np.intp]:
    """The numbers of about `size` rows that cover an 8 by 8 self-organising map."""
    return sample_clusters(som_clusters(rows, seed=seed), size, seed)
