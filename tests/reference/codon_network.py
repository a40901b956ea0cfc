"""The codon network: what it reads of a strand, and its forward pass."""

import math

import numpy as np

WINDOW = 8
SHAPES = {
    "filters": (WINDOW, 65, 32),
    "embeddings": (3, 65, 16),
    "hidden": (3 * 32 + 3 * 16 + 48, 64),
    "centres": (32,),
    "biases": (64,),
    "output": (64,),
    "means": (48,),
    "scales": (48,),
}
"""The parts of the array `network`, in order."""


def tokens(strand, orf, path_codons):
    """Three regions of codons, and three bags of the trinucleotides at every base."""
    in_orf = range(orf.start, orf.end, 3)
    head = [*range(orf.start - 12, orf.start, 3), *in_orf[:24]]
    # Its first window is the one after the head's last. Two ambiguous codons mark its end.
    rest = [*in_orf[24 + 1 - WINDOW : 180], -1, -1]
    outside = [at for at in path_codons if at not in in_orf][:180]
    before = range(orf.start)[-600:]
    within, after = range(orf.start, orf.end)[:600], range(orf.end, len(strand.bases))[:600]
    parts = [[*map(strand.codon, part)] for part in (head, rest, outside, before, within, after)]
    return parts[:3], parts[3:]


def log_odds(array, regions, bags, features):
    ends = np.cumsum([math.prod(shape) for shape in SHAPES.values()])
    parts = zip(SHAPES.items(), np.split(array.astype(float), ends[:-1]), strict=True)
    weights = {name: values.reshape(shape) for (name, shape), values in parts}

    def pooled(terms, width):
        return sum(terms, np.zeros(width)) / math.sqrt(len(terms) + 16)

    def convolved(window):
        channels = weights["filters"][range(WINDOW), window].sum(axis=0)
        return np.maximum(channels, 0) - weights["centres"]

    inputs = []
    for codons in regions:
        windows = [codons[at : at + WINDOW] for at in range(len(codons) - WINDOW + 1)]
        inputs.extend(pooled([*map(convolved, windows)], 32))
    for embedding, codons in zip(weights["embeddings"], bags, strict=True):
        inputs.extend(pooled([embedding[codon] for codon in codons], 16))
    roots = np.sign(features) * ((np.abs(features) + 1) ** 0.25 - 1)
    inputs.extend(np.clip((roots - weights["means"]) * weights["scales"], -6, 6))
    return np.maximum(inputs @ weights["hidden"] + weights["biases"], 0) @ weights["output"]
