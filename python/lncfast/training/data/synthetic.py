"""Makes up what a user's sets lack: non-coding transcripts, and UTRs round bare CDSs."""

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.analysis.lncrnas import MIN_LENGTH
from lncfast.analysis.predict import Prediction
from lncfast.training.data.dataset import measure
from lncfast.training.settings import Settings

# The median and the spread of the logarithm, of lengths in nucleotides.
_LEADER = (120, 0.9)
_TRAILER = (350, 1.1)
_LNCRNA = (700, 0.8)
# Annotations lack some UTRs, so a model must know such transcripts too.
_SHARE_WITHOUT_UTR = 0.12
_SHARE_WITHOUT_UPSTREAM_START = 0.6
_MANY_MRNAS = 10_000
_SHARE_FROM_UTRS = 0.65
_SHARE_OF_REST_ANTISENSE = 0.35
_WORD = 4
# Non-coding sequence has more A and T than coding, so words with them are drawn more often: each
# A or T adds up to this to the logarithm of a word's chance.
_MOST_AT_BIAS = 0.5
LOOK_ALIKE_MARGIN = 0.8
"""In log-odds, what to raise the cutoff by: real lncRNAs look more coding than made-up ones."""


def is_bare_cds(sequences: NDArray[np.object_], genetic_code: int) -> NDArray[np.bool_]:
    """Whether each runs from ATG to its end in one frame, with or without the stop codon."""
    return np.array(
        [
            sequence.startswith("ATG") and "*" not in _core.translate(sequence, genetic_code)[:-1]
            for sequence in sequences
        ]
    )


def add_utrs(
    mrnas: NDArray[np.object_],
    is_bare: NDArray[np.bool_],
    noncoding: NDArray[np.object_],
    random: np.random.Generator,
    genetic_code: int,
) -> NDArray[np.object_]:
    """Puts non-coding sequence round bare CDSs, or a model learns that mRNAs have no UTRs."""
    stops = [
        codon for codon in ("TAA", "TAG", "TGA") if _core.translate(codon, genetic_code) == "*"
    ]

    def utr(lengths: tuple[int, float]) -> str:
        wanted = _length(lengths, random) * (random.random() > _SHARE_WITHOUT_UTR)
        letters = ""
        while len(letters) < wanted:
            letters += _window(noncoding[random.integers(len(noncoding))], wanted, random)
        return letters[:wanted]

    whole = mrnas.copy()
    for row in np.flatnonzero(is_bare):
        cds, leader = mrnas[row][: len(mrnas[row]) // 3 * 3], utr(_LEADER)
        if stops and _core.translate(cds[-3:], genetic_code) != "*":
            cds += random.choice(stops)
        if random.random() < _SHARE_WITHOUT_UPSTREAM_START:
            leader = leader.replace("ATG", "AGT")
        whole[row] = leader + cds + utr(_TRAILER)
    return whole


def make_noncoding(
    mrnas: NDArray[np.object_], random: np.random.Generator, settings: Settings
) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """Transcripts that code for nothing, and the number of the mRNA that each was made from.

    UTRs are the most like real lncRNAs. Antisense and shuffled copies stand in where an mRNA has
    none, and keep a model from learning only what UTRs look like.
    """
    work = Prediction(strand="forward", genetic_code=settings.genetic_code)
    orfs = measure(mrnas, work.task(), settings.threads)
    parents = np.repeat(np.arange(len(mrnas)), 2 if len(mrnas) < _MANY_MRNAS else 1)
    made = []
    for mrna, start, end in zip(
        mrnas[parents], orfs["orf_start"][parents], orfs["orf_end"][parents], strict=True
    ):
        length = max(_length(_LNCRNA, random), MIN_LENGTH)
        # A tail is no part of the genome, and a model that counts it would learn it.
        utrs = (mrna[: start - 1] + mrna[end:]).rstrip("A") if start else ""
        antisense = _core.reverse_complement(mrna.rstrip("A"))
        if len(utrs) >= MIN_LENGTH and random.random() < _SHARE_FROM_UTRS:
            made.append(_window(utrs, length, random))
        elif len(antisense) >= MIN_LENGTH and random.random() < _SHARE_OF_REST_ANTISENSE:
            made.append(_window(antisense, length, random))
        else:
            made.append(_shuffled(mrna, length, random))
    return np.array(made, object), parents


def _length(lengths: tuple[int, float], random: np.random.Generator) -> int:
    median, spread = lengths
    return int(median * random.lognormal(0, spread))


def _window(sequence: str, length: int, random: np.random.Generator) -> str:
    start = random.integers(max(len(sequence) - length, 0) + 1)
    return sequence[start : start + length]


def _shuffled(sequence: str, length: int, random: np.random.Generator) -> str:
    """Short words from random places, which keep the composition and lose the frame."""
    letters = np.frombuffer(sequence.encode(), np.uint8)
    words = letters.take(np.arange(len(letters))[:, None] + np.arange(_WORD), mode="wrap")
    weak_bases = ((words == ord("A")) | (words == ord("T"))).sum(axis=1)
    chances = np.exp(random.uniform(0, _MOST_AT_BIAS) * weak_bases)
    return random.choice(words, length // _WORD + 1, p=chances / chances.sum()).tobytes().decode()
