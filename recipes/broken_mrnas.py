"""mRNAs with a known CDS, and copies of them as assemblers and sequencers break them."""

from typing import NamedTuple

import numpy as np

from lncfast._core import reverse_complement


class Mrna(NamedTuple):
    """A sequence and its runs of codons, which are 0-based and half-open, with the stops."""

    sequence: str
    pieces: tuple[tuple[int, int], ...]


def cut(mrna: Mrna, random: np.random.Generator) -> Mrna:
    """Without its 5' end, up to a place in the first half of its CDS."""
    ((start, end),) = mrna.pieces
    at = int(random.integers(start + 1, (start + end) // 2))
    return Mrna(mrna.sequence[at:], (((start - at) % 3, end - at),))


def window(mrna: Mrna, random: np.random.Generator) -> Mrna:
    """A contig that holds part of its CDS."""
    ((start, end),) = mrna.pieces
    size = int(random.integers(250, 1200))
    first = max(0, int(random.integers(start + 150 - size, max(start, end - 150) + 1)))
    start = start - first if start >= first else (start - first) % 3
    return Mrna(mrna.sequence[first : first + size], ((start, min(end - first, size)),))


def with_indel(mrna: Mrna, random: np.random.Generator, margin: float = 0.05) -> Mrna:
    """With one base more or less in its last piece, but not in the `margin` at either end."""
    *earlier, (start, end) = mrna.pieces
    at = start + int((end - start) * random.uniform(margin, 1 - margin))
    change = int(random.choice([-1, 1]))
    added = str(random.choice(list("ACGT"))) if change > 0 else ""
    sequence = mrna.sequence[:at] + added + mrna.sequence[at + (change < 0) :]
    codon = at - (at - start) % 3
    return Mrna(sequence, (*earlier, (start, codon), (codon + 3 + change, end + change)))


def with_stop(mrna: Mrna, random: np.random.Generator) -> Mrna:
    """With a stop in the place of one codon."""
    ((start, end),) = mrna.pieces
    at = start + 3 * int(random.integers(5, (end - start) // 3 - 5))
    stop = str(random.choice(["TGA", "TGA", "TAA", "TAG"]))
    return mrna._replace(sequence=mrna.sequence[:at] + stop + mrna.sequence[at + 3 :])


def fused(first: Mrna, second: Mrna) -> Mrna:
    """One after the other."""
    offset = len(first.sequence)
    moved = tuple((start + offset, end + offset) for start, end in second.pieces)
    return Mrna(first.sequence + second.sequence, first.pieces + moved)


def backwards(mrna: Mrna) -> Mrna:
    """Its other strand, on which nothing codes."""
    return Mrna(reverse_complement(mrna.sequence), ())


def operon(first: Mrna, second: Mrna, random: np.random.Generator) -> Mrna:
    """Two genes with at most a few bases between them."""
    end, (start, stop) = first.pieces[0][1], second.pieces[0]
    lead = min(start, int(random.exponential(15)))
    tail = Mrna(second.sequence[start - lead :], ((lead, stop - start + lead),))
    return fused(first._replace(sequence=first.sequence[:end]), tail)
