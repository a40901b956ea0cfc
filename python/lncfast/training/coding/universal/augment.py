"""Copies of training transcripts as assemblers and sequencers really produce them."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from lncfast._core import reverse_complement
from lncfast.training.coding.universal.decoys import random_sequence, tandem_repeat
from lncfast.training.data.dataset import Dataset

FRAGMENT_LENGTHS = (200, 700)
# A fragment of an mRNA is coding only if it holds this much of the CDS.
LEAST_CDS = 130
SHORT_CODONS = (40, 120)
ERROR_RATES = (0.004, 0.022)
# The table of proteins holds those of the training genes. Without copies whose hits are hidden, a
# model would learn that no hit means non-coding, and lose new genes and remote species.
REMOTE_SHARE = 0.15
HIDDEN_SHARES = (0.6, 0.85, 1.0, 1.0)


class Kind(IntEnum):
    WHOLE = 0
    FRAGMENT = 1
    WITH_ERRORS = 2
    ANTISENSE = 3
    SHORTENED = 4
    REMOTE = 5
    """Whole, with its hits among known proteins hidden, as if from a remote species."""
    REPEAT = 6
    RANDOM = 7


@dataclass(frozen=True)
class Copies:
    """Sequences made from a data set. The first are its own, whole and in order."""

    sequences: NDArray[np.object_]
    origins: NDArray[np.intp]
    kinds: NDArray[np.intp]
    is_coding: NDArray[np.bool_]
    hidden_shares: NDArray[np.float64]
    """The share of each copy whose hits among known proteins are hidden."""


def augment(
    data: Dataset, orfs: NDArray[np.intp], counts: dict[Kind, NDArray[np.intp]], seed: int
) -> Copies:
    """Makes `counts[kind][i]` copies of transcript i, whose ORF is the half-open `orfs[i]`."""
    random = np.random.default_rng(seed)
    origins = {kind: np.repeat(np.arange(len(data)), count) for kind, count in counts.items()}
    cut, short = origins[Kind.FRAGMENT], origins[Kind.SHORTENED]
    sequences = [
        *data.sequences,
        *fragments(data[cut], orfs[cut], random),
        *(with_errors(s, random) for s in data.sequences[origins[Kind.WITH_ERRORS]]),
        *map(reverse_complement, data.sequences[origins[Kind.ANTISENSE]]),
        *shortened(data[short], orfs[short], random),
        *data.sequences[origins[Kind.REMOTE]],
        *(tandem_repeat(random) for _ in origins[Kind.REPEAT]),
        *(random_sequence(random) for _ in origins[Kind.RANDOM]),
    ]
    parts = [np.arange(len(data)), *(origins[kind] for kind in list(Kind)[1:])]
    kinds, rows = np.repeat(list(Kind), [len(part) for part in parts]), np.concatenate(parts)
    is_coding = data.is_coding[rows] & (kinds != Kind.ANTISENSE)
    is_remote = (kinds == Kind.REMOTE) | (
        (kinds != Kind.WHOLE) & (random.random(len(rows)) < REMOTE_SHARE)
    )
    hidden_shares = is_remote * random.choice(HIDDEN_SHARES, len(rows))
    return Copies(np.array(sequences, dtype=object), rows, kinds, is_coding, hidden_shares)


def fragments(data: Dataset, orfs: NDArray[np.intp], random: np.random.Generator) -> list[str]:
    """A window of each transcript; that of an mRNA holds some of its ORF."""
    whole = np.array([len(sequence) for sequence in data.sequences], dtype=np.intp)
    sizes = np.minimum(random.integers(*FRAGMENT_LENGTHS, len(data)), whole)
    needed = np.minimum(np.minimum(LEAST_CDS, orfs[:, 1] - orfs[:, 0]), sizes)
    first = np.where(data.is_coding, orfs[:, 0] + needed - sizes, 0).clip(0, whole - sizes)
    last = np.where(data.is_coding, orfs[:, 1] - needed, whole).clip(first, whole - sizes)
    starts = random.integers(first, last + 1)
    return [s[at : at + size] for s, at, size in zip(data.sequences, starts, sizes, strict=True)]


def shortened(data: Dataset, orfs: NDArray[np.intp], random: np.random.Generator) -> list[str]:
    """Each mRNA without the middle of its CDS: a short protein between real UTRs."""
    codons = random.integers(*SHORT_CODONS, len(data))
    head = 3 * (codons * random.uniform(0.3, 0.9, len(data))).astype(np.intp)
    first, rest = orfs[:, 0] + head, orfs[:, 1] - (3 * codons - head)
    cuts = zip(data.sequences, first, np.maximum(first, rest), strict=True)
    return [sequence[:start] + sequence[end:] for sequence, start, end in cuts]


def with_errors(sequence: str, random: np.random.Generator) -> str:
    """The sequence with as many deletions as insertions and substitutions, at a random rate."""
    count = random.binomial(len(sequence), random.uniform(*ERROR_RATES))
    places = np.sort(random.integers(0, max(len(sequence), 1), count)).tolist()
    parts, kept_from = [], 0
    for place, draw in zip(places, random.integers(0, 12, count).tolist(), strict=True):
        error, base = draw % 3, "ACGT"[draw // 3]
        parts += [sequence[kept_from:place], base if error else ""]
        kept_from = max(kept_from, place + (error < 2))
    return "".join([*parts, sequence[kept_from:]])
