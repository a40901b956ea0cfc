"""Sequence that is no transcript of a gene, which assemblies hold and annotations do not."""

import numpy as np
from numpy.typing import NDArray

_BASES = np.frombuffer(b"ACGT", np.uint8)
_LENGTHS = (200, 5000)
_GC_SHARES = (0.15, 0.85)
_LONGEST_UNIT = 12
_MOST_MUTATED = 0.1


def random_sequence(random: np.random.Generator) -> str:
    """Independent bases. Long ORFs arise by chance at high G+C, so that is drawn more often."""
    gc = random.triangular(_GC_SHARES[0], 0.75, _GC_SHARES[1])
    chances = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    return _spelt(random.choice(4, _length(random), p=chances))


def tandem_repeat(random: np.random.Generator) -> str:
    """A short unit over and over, with substitutions and sometimes with indels."""
    unit = random.integers(0, 4, random.integers(2, _LONGEST_UNIT + 1))
    codes = np.resize(unit, _length(random))
    rate = random.uniform(0, _MOST_MUTATED)
    is_mutated = random.random(len(codes)) < rate
    codes[is_mutated] = random.integers(0, 4, is_mutated.sum())
    if random.random() < 0.3:
        codes = np.repeat(codes, random.choice(3, len(codes), p=[rate / 6, 1 - rate / 3, rate / 6]))
    return _spelt(codes)


def _length(random: np.random.Generator) -> int:
    return int(np.exp(random.uniform(*np.log(_LENGTHS))))


def _spelt(codes: NDArray[np.int64]) -> str:
    return _BASES[codes].tobytes().decode()
