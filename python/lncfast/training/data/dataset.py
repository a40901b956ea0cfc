"""Labelled transcripts in memory."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.engine.job import Job, Work
from lncfast.engine.sources import Sources
from lncfast.engine.table import Table


@dataclass(frozen=True)
class Dataset:
    """Arrays of one length."""

    sequences: NDArray[np.object_]
    is_coding: NDArray[np.bool_]
    groups: NDArray[np.intp]
    """Related transcripts share a number, and stay on one side of every split."""
    species: NDArray[np.intp]
    """Species are weighted by their number, so that a large one does not drown the rest."""

    def __len__(self) -> int:
        return len(self.sequences)

    def __getitem__(self, rows: NDArray[Any]) -> Dataset:
        return Dataset(
            self.sequences[rows], self.is_coding[rows], self.groups[rows], self.species[rows]
        )

    def folds(self, count: int, seed: int) -> NDArray[np.intp]:
        """A fold from 0 to `count` - 1 for each transcript, the same within a group.

        Neither scikit-learn's splitters nor the class trainer's stratified one would give a seed
        these folds, so using them would change every trained model.
        """
        _, groups = np.unique(self.groups, return_inverse=True)
        order = np.random.default_rng(seed).permutation(int(groups.max()) + 1)
        return (order[groups] % count).astype(np.intp)

    def sample(self, most: int, seed: int) -> NDArray[np.intp]:
        """The rows of up to `most` transcripts of each class, drawn at random."""
        order = np.random.default_rng(seed).permutation(len(self))
        is_coding = self.is_coding[order]
        return np.sort(np.concatenate([order[is_coding][:most], order[~is_coding][:most]]))


class _GivenTask(Work):
    def __init__(self, task: _core.Task) -> None:
        self._task = task

    def task(self) -> _core.Task:
        return self._task


def measure(
    sequences: NDArray[np.object_] | Sources, task: _core.Task, threads: int | None
) -> Table:
    """Runs a task of the core over sequences. A record's id is its position."""
    if not isinstance(sequences, Sources):
        sequences = Sources.of_sequences(sequences.tolist())
    return Job(sequences, _GivenTask(task), threads).table()
