"""A strand's ORFs, the candidates among them and the finder's choice, codon by codon."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from reference.codon_pairs import pair_scores, trim

CODON_CODES = {"".join(codon): code for code, codon in enumerate(product("ACGT", repeat=3))}
STOPS = ("TAA", "TAG", "TGA")


class Orf(NamedTuple):
    start: int = 0
    end: int = 0
    has_start: bool = False
    has_stop: bool = False

    @property
    def length(self):
        return self.end - self.start

    @property
    def sense_end(self):
        return self.end - 3 * self.has_stop


def round_up(number, step):
    return math.ceil(number / step) * step


class Strand:
    """A sequence without its tails, with its ORFs and codon-pair scores."""

    def __init__(self, model, sequence):
        self.sequence = sequence
        self.head, self.bases = trim(sequence)
        self.starts = [at for at in range(len(self.bases)) if self.bases[at : at + 3] == "ATG"]
        self.leading = [self._orf_from(frame, False) for frame in range(3)]
        by_end = {}
        for start in self.starts:
            orf = self._orf_from(start, True)
            by_end.setdefault(orf.end, orf)
        self.from_start = list(by_end.values())
        self.longest_complete = max((o.length for o in self.from_start if o.has_stop), default=0)
        longest = max(self.from_start, key=lambda orf: orf.length, default=Orf())
        self.longest = max([longest, *self.leading], key=lambda orf: orf.length)
        # Scoring ends early in a very long ORF, at the end of a block of 64 bases.
        self.scored = longest.start + 600 if longest.length >= 1000 else len(self.bases)
        table, places = pair_scores(model, sequence), range(round_up(self.scored, 64))
        self._pairs = {at: table[self.codon(at), self.codon(at + 3)] for at in places}

    def _orf_from(self, start, has_start):
        end = start
        while end + 3 <= len(self.bases):
            end += 3
            if self.bases[end - 3 : end] in STOPS:
                return Orf(start, end, has_start, True)
        return Orf(start, end, has_start, False)

    def codon(self, at):
        """The code of the codon at `at`; 64 if it is ambiguous or runs off an end."""
        return CODON_CODES.get(self.bases[at : at + 3], 64) if at >= 0 else 64

    def pair(self, at):
        """The score in nats of the codon at `at` and the next."""
        return self._pairs.get(at, 0)

    def coding(self, start, end, shift=0):
        """The score of the codons of a span, read `shift` bases further on."""
        end = min(end + shift - 3, round_up(self.scored, 3))
        return sum(map(self.pair, range(start + shift, end, 3)))

    def starts_before(self, at):
        return sum(start < at for start in self.starts)

    def next_start(self, start, end):
        return next((at for at in range(start, end, 3) if at in self.starts), None)

    def located(self, orf):
        """The 1-based span on the whole sequence. An open end runs on through the tail."""
        start, end = orf.start + self.head, orf.end + self.head - 3
        while not orf.has_start and start >= 3 and self.sequence[start - 3 : start] not in STOPS:
            start -= 3
        while end + 3 <= len(self.sequence):
            end += 3
            if self.sequence[end - 3 : end] in STOPS:
                break
        return start + 1, end


def candidates(strand):
    """Up to three ORFs, best first, with the next start of the best in second place."""

    def rank(orf):
        return strand.coding(orf.start, orf.sense_end) + orf.length / 32

    # Of equals, the later in this list wins.
    orfs = [orf for orf in strand.leading if orf.start not in strand.starts]
    orfs += sorted(strand.from_start, key=lambda o: (0, o.end) if o.has_stop else (1, o.end % 3))
    best = sorted((orf for orf in orfs if orf.length >= 30), key=rank)[::-1][:3]
    best = [orf for orf in best if rank(orf) >= rank(best[0]) - 35]
    if best and best[0].has_start:
        later = strand.next_start(best[0].start + 3, best[0].end - 29)
        if later is not None:
            best.insert(1, best[0]._replace(start=later))
    return best


def rough_log(count):
    """log2(count + 1), drawn as straight lines between the powers of two."""
    fraction, exponent = math.frexp(count + 1)
    return exponent + 2 * fraction - 2


def measures(strand, orf):
    """The finder's inputs: 8 of any candidate, 8 of an open 5' end, and 12 of a start codon."""

    def coding_and_lead(start, end):
        own, second, third = (strand.coding(start, end, shift) for shift in range(3))
        return [math.copysign(abs(x) ** 0.5, x) for x in (own, own - (second + third) / 2)]

    start, length = orf.start, len(strand.bases)
    shared = [
        1,
        *coding_and_lead(start, orf.sense_end),
        *map(rough_log, (orf.length, strand.longest.length, length, length - orf.end)),
        orf.has_stop,
    ]
    if not orf.has_start:
        first = strand.next_start(start, orf.end)
        end = orf.sense_end if first is None else first
        of_open_end = [
            1,
            *coding_and_lead(start, end),
            *coding_and_lead(start, min(end, start + 45)),
            rough_log(end - start),
            rough_log(strand.starts_before(end)),
            first is None,
        ]
        return shared + of_open_end + [0] * 12
    of_start = [
        orf not in strand.from_start,
        orf.length == strand.longest_complete,
        strand.starts_before(start) == 0,
        rough_log(strand.starts_before(start)),
        rough_log(start),
        start == 0,
        strand.leading[start % 3].end == orf.end,
        *coding_and_lead(start, min(orf.sense_end, start + 60)),
        *coding_and_lead(max(start - 60, start % 3), start),
        orf.length / length,
    ]
    return shared + [0] * 8 + of_start


def sites(strand, orf):
    """The nine bases before the start codon and the three after it, each as five flags."""
    padded = "N" * 9 + strand.bases + "N" * 3
    around = padded[orf.start : orf.start + 9] + padded[orf.start + 12 : orf.start + 15]
    return [orf.has_start and base == letter for base in around for letter in "ACGTN"]


class Choice(NamedTuple):
    orf: Orf = Orf()
    score: float = 0
    start_score: float = 0


def choose(model, strand):
    """The candidate that scores highest, and the highest that ends elsewhere."""
    arrays = model.arrays()
    *hidden, output = arrays["orf.weights"].reshape(-1, 16).astype(float)
    choices = []
    for orf in candidates(strand):
        units = np.dot(measures(strand, orf), hidden)
        units[1:] = np.maximum(units[1:], 0)
        start_score = np.dot(sites(strand, orf), arrays["orf.sites"].astype(float))
        choices.append(Choice(orf, units @ output + start_score, start_score))
    best = max(choices, key=lambda choice: choice.score, default=Choice())
    rivals = [choice for choice in choices if choice.orf.end != best.orf.end]
    return best, max(rivals, key=lambda choice: choice.score, default=Choice())
