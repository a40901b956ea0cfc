"""LncRNApred's features, straight from their definitions."""

import cmath
import re
from itertools import product


def max_orf(sequence, stops=("TAA", "TAG", "TGA")):
    orfs = re.finditer(rf"(?=(ATG(?:...)*?(?:{'|'.join(stops)})))", sequence)
    return max((len(orf[1]) for orf in orfs), default=0)


def power(sequence, frequency):
    waves = [cmath.exp(-2j * cmath.pi * frequency * at) for at in range(len(sequence))]
    sums = (sum(w for w, s in zip(waves, sequence, strict=True) if s == base) for base in "ACGT")
    return sum(abs(total) ** 2 for total in sums)


def paper_features(sequence):
    bases = max(sum(map(sequence.count, "ACGT")), 1)
    row = {
        "max_orf": max_orf(sequence),
        "rmax_orf": max_orf(sequence) / max(len(sequence), 1),
        "snr": power(sequence, 1 / 3) / bases,
        "length": len(sequence),
        "gc": (sequence.count("G") + sequence.count("C")) / bases,
    }
    for k in (1, 2, 3):
        words = ["".join(letters) for letters in product("ACGT", repeat=k)]
        windows = [sequence[at : at + k] for at in range(len(sequence) - k + 1)]
        total = max(sum(map(windows.count, words)), 1)
        row |= {word: windows.count(word) / total for word in words}
    return row
