"""All that the class model's perceptron reads of an RNA."""

import math
import re

import numpy as np

import lncfast
from reference.class_descriptors import descriptors, windows
from reference.pair_probabilities import pair_probabilities
from rnas import pairs


class Fold:
    """The chosen structure and its graph come from lncfast, and have tests of their own."""

    def __init__(self, model, rna):
        self.structure = lncfast.fold([rna])["structure"][0]
        self.nested = sorted(pairs(re.sub(r"[][]", ".", self.structure)))
        graph = lncfast.graph_properties([rna])
        self.graph = {name: graph[name][0] for name in graph.columns[1:]}
        self.log_z, probabilities = pair_probabilities(model, rna)
        self.probabilities = {pair: p for pair, p in probabilities.items() if p >= 0.001}
        self.opening, self.closing = np.zeros((2, len(rna)))
        for (i, j), probability in self.probabilities.items():
            self.opening[i] += probability
            self.closing[j] += probability
        self.unpaired = 1 - self.opening - self.closing

    def branches(self, i, j):
        """The outermost pairs between two bases."""
        within = [(p, q) for p, q in self.nested if i < p and q < j]
        return [(p, q) for p, q in within if not any(a < p and q < b for a, b in within)]

    def stems(self):
        """For each hairpin from 5' to 3', the pairs of its unbranched stem, outermost first."""
        stems = [[pair] for pair in self.nested if not self.branches(*pair)]
        for stem in stems:
            for pair in reversed(self.nested):
                if self.branches(*pair) == stem[:1]:
                    stem.insert(0, pair)
        return stems


def number(word):
    return int(word.translate(str.maketrans("ACGU", "0123")), 4)


def sequence_words(rna):
    def first(k):
        return 1 + sum(4**shorter for shorter in range(3, k))

    return {0} | {first(k) + number(word) for k in range(3, 8) for _, word in windows(rna, k)}


def size_bin(length):
    """Four bins for each doubling, numbered as in the bits of a 32-bit float."""
    fraction, exponent = math.frexp(length)
    return 4 * (exponent + 126) + int(8 * fraction) - 4 if length else 0


def motifs(rna, fold):
    """Each motif's kind, place and word."""
    n = len(rna)
    for k in (3, 4):
        for at, word in windows(rna, k):
            for side, distance in ((0, at), (32, n - k - at)):
                if distance < 32:
                    yield k, side + distance // 8 * 2, number(word)
                    yield k, side + (distance + 4) // 8 * 2 + 1, number(word)
                if k == 3 and distance < 10:
                    yield 5, side + distance, number(word)
    for place in range(4):
        yield 6, place, size_bin(n * (8 + place))
    if fold is None:
        return
    states = fold.structure.translate(str.maketrans(".[]()", "00012"))
    for at, word in windows(rna, 3):
        yield 7, int(states[at : at + 3], 3), number(word)
        yield 8, at * 12 // n, int(states[at : at + 3], 3)
    for k in (4, 5):
        for at, word in windows(rna, k):
            if fold.unpaired[at : at + k].mean() > 0.65:
                yield 9, k, number(word)
    for stem in fold.stems():
        i, j = stem[-1]
        yield 10, len(stem) // 3, size_bin(j - i)
        yield 11, len(stem) // 4, i * 6 // n
        for at, word in windows(rna[i + 1 : j], 4)[:4]:
            yield 12, at * 16 + min(j - i, 10), number(word)
        for at, word in windows(rna[stem[0][1] + 1 :], 3)[:4]:
            yield 13, at, number(word)


def hashed(kind, place, word):
    key = kind << 48 | place << 32 | word
    for _ in range(2):
        key = (key ^ key >> 29) * 0x9E37_79B9_7F4A_7C15 % 2**64
    return (key >> 32) % 2**14


def class_evidence(model, rna):
    """By name, in the order of the perceptron's inputs."""
    rna, arrays = re.sub("A{12,}$", "", rna), model.arrays()
    classes = [*model.header["classes"], "other"]
    fold = Fold(model, rna) if len(rna) <= model.header["longest_folded"] else None

    def svm(name, words):
        weights = arrays[name].reshape(-1, len(classes))[sorted(words)] / 2048
        return weights.sum(axis=0) / math.sqrt(len(words))

    highs = np.repeat(np.arange(2**16), np.diff(arrays["seeds.starts"]))
    seeds, of_class = np.divmod(highs << 16 | arrays["seeds.lows"].view(np.uint16), 256)
    is_hit = np.isin(seeds, [number(word) for _, word in windows(rna, 12)])
    hits = np.bincount(of_class[is_hit], minlength=len(classes))
    by_class = {
        "sequence_svm": svm("svm.sequence", sequence_words(rna)),
        "motif_svm": svm("svm.motifs", {0} | {hashed(*motif) for motif in motifs(rna, fold)}),
        "log_hits": np.log1p(hits) - np.log1p(hits).mean(),
        "hit_share": hits / (hits.sum() + 3),
    }
    return descriptors(rna, fold) | {
        f"{kind} {name}": value
        for kind, values in by_class.items()
        for name, value in zip(classes, values, strict=True)
    }
