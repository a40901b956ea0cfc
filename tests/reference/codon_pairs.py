"""The table of codon-pair scores that a model uses for a sequence."""

import re
from bisect import bisect_right


def pair_scores(model, sequence):
    """In nats, by the codes of two codons."""
    # Trimming leaves room for a stop codon's two adenines.
    core = re.sub("^T*|A*$", "", sequence) + "AA"
    c, g, cg = map(core.count, ("C", "G", "CG"))
    by_gc = bisect_right([0.40, 0.45, 0.51, 0.58], (c + g) / len(core))
    by_cg = bisect_right([0.38, 0.68], cg * len(core) / (c * g + 1))
    return model.arrays()["orf.pairs"].reshape(5, 3, 65, 65)[by_gc, by_cg] / 32
