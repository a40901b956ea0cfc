"""Finds the transcripts that must stay on one side of a split: isoforms and near-duplicates."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lncfast import _core
from lncfast.training.data.dataset import measure

RELATED_SHARE = 0.2
_FEWEST_SHARED_WORDS = 2
_GENE = re.compile(
    r"\b(?:group|gene|gene_id|locus|locus_tag)[=:]([^\s\];,]+)"
    r"|\b(ENS[A-Z]*G\d+|FBgn\d+|WBGene\d+)"
)


def gene_of(title: str) -> str | None:
    """The gene that a title names, in the ways of the main databases and assemblers."""
    found = _GENE.search(title)
    return found[found.lastindex or 0] if found else _core.gene_of_id(title.partition(" ")[0])


def find_groups(
    sequences: NDArray[np.object_], genes: Iterable[str | None] = (), threads: int | None = None
) -> NDArray[np.intp]:
    """A number for each transcript, shared by those of one gene or of much common sequence."""
    firsts: dict[str, int] = {}
    named = [(at, firsts.setdefault(gene, at)) for at, gene in enumerate(genes) if gene]
    links = np.hstack([_alike(sequences, threads), np.array(named, np.intp).reshape(-1, 2).T])
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(len(sequences),) * 2)
    groups: NDArray[np.intp] = connected_components(graph, directed=False)[1].astype(np.intp)
    return groups


def _alike(sequences: NDArray[np.object_], threads: int | None) -> NDArray[np.intp]:
    """Pairs of related transcripts, found by the k-mers ("words") that the core samples of each.

    A transcript is compared only with the longest one that holds each of its words. That keeps the
    work linear, however common a repeat is.
    """
    order = np.argsort([-len(sequence) for sequence in sequences], kind="stable")
    words = measure(sequences[order], _core.sketch_task(), threads)["word"]
    is_end = words < 0
    owners, words = np.cumsum(is_end)[~is_end], words[~is_end]
    _, first, which = np.unique(words, return_index=True, return_inverse=True)
    pairs, shared = np.unique(owners * len(order) + owners[first][which], return_counts=True)
    links = np.array(np.divmod(pairs, len(order)))
    enough = np.maximum(RELATED_SHARE * np.bincount(owners)[links[0]], _FEWEST_SHARED_WORDS)
    return np.take(order, links[:, shared >= enough])
