"""A made-up species, for tests that need more transcripts than the example has."""

import numpy as np
from Bio.Seq import Seq

import lncfast
from helpers import EXAMPLE, read_fasta


class Species:
    """Its mRNAs use the codon pairs of the example's, and all else is random bases."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        example = read_fasta(EXAMPLE)
        calls = lncfast.predict({n: s for n, s in example.items() if n.startswith("NM_")})
        spans = zip(calls.id, calls.orf_start, calls.orf_end, strict=True)
        pairs = [example[n][at : at + 6] for n, a, b in spans for at in range(a + 2, b - 9, 6)]
        self.pairs = np.array([pair for pair in pairs if "*" not in Seq(pair).translate()])

    def bases(self, shortest, longest):
        length = self.random.integers(shortest, longest)
        return "".join(self.random.choice(list("ACGT"), length, p=[0.29, 0.21, 0.21, 0.29]))

    def cdss(self, count):
        lengths = self.random.integers(50, 250, count)
        return [f"ATG{''.join(self.random.choice(self.pairs, n))}TAA" for n in lengths]

    def mrnas(self, count):
        return [self.bases(20, 200) + cds + self.bases(100, 900) for cds in self.cdss(count)]

    def lncrnas(self, count):
        return [self.bases(300, 2000) for _ in range(count)]
