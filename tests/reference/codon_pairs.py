"""The table of codon-pair scores that a model uses for a sequence."""

import re
from bisect import bisect_right


def trim(sequence):
    """The length of the poly-T head, and what is left without it and without the poly-A tail."""
    # A run goes on past one or two wrong bases if ten more right ones follow.
    head = re.match("T*(.{1,2}?T{10,})*", sequence).end()
    tail = re.match("A*(.{1,2}?A{10,})*", sequence[::-1]).end()
    # Trimming leaves room for a stop codon's two adenines.
    return head, sequence[head : len(sequence) - tail] + "AA"


def composition(core):
    """The G+C share, and CG pairs over their expected number."""
    c, g, cg = map(core.count, ("C", "G", "CG"))
    return (c + g) / len(core), cg * len(core) / (c * g + 1)


def pair_scores(model, sequence):
    """In nats, by the codes of two codons."""
    gc, cg_ratio = composition(trim(sequence)[1])
    by_gc = bisect_right([0.40, 0.45, 0.51, 0.58], gc)
    by_cg = bisect_right([0.38, 0.68], cg_ratio)
    return model.arrays()["orf.pairs"].reshape(5, 3, 65, 65)[by_gc, by_cg] / 32
