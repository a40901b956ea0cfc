"""Made-up RNAs and their structures."""

import random

# Bases 8 to 407 of the 16S rRNA of Escherichia coli.
RRNA_PIECE = (
    "AGAGTTTGATCATGGCTCAGATTGAACGCTGGCGGCAGGCCTAACACATGCAAGTCGAACGGTAACAGGAAGAAGCTTGC"
    "TTCTTTGCTGACGAGTGGCGGACGGGTGAGTAATGTCTGGGAAACTGCCTGATGGAGGGGGATAACTACTGGAAACGGTA"
    "GCTAATACCGCATAACGTCGCAAGACCAAAGAGGGGGACCTTCGGGCCTCTTGCCATCGGATGTGCCCAGATGGGATTAG"
    "CTAGTAGGTGGGGTAACGGCTCACCTAGGCGACGATCCCTAGCTGGTCTGAGAGGATGACCAGCCACACTGGAACTGAGA"
    "CACGGTCCAGACTCCTACGGGAGGCAGCAGTGGGGAATATTGCACAATGGGCGCAAGCCTGATGCAGCCATGCCGCGTGT"
)


def without_orfs(length, seed=0):
    """Random bases that are no repeat, with a stop in all six frames every 45 nt."""
    rng = random.Random(seed)
    return "".join(random_rna(rng, 33, "ACGT") + "TTAATTAATTAA" for _ in range(length // 45 + 1))[
        :length
    ]


def random_rna(rng, length, letters="ACGU"):
    return "".join(rng.choices(letters, k=length))


def mutated(rng, sequence, rate):
    return "".join(rng.choice("ACGU") if rng.random() < rate else base for base in sequence)


def pairs(structure):
    found, waiting = set(), {")": [], "]": []}
    for at, symbol in enumerate(structure):
        if symbol in "([":
            waiting[")" if symbol == "(" else "]"].append(at)
        elif symbol != ".":
            found.add((waiting[symbol].pop(), at))
    assert not any(waiting.values())
    return found
