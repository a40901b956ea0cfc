"""The arrays that describe the 13 mitochondrial genes in one genetic code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mitochondrial_genes import GENES, Gene

# The layout that the core reads. After the amino acids come AGA or AGG, and an ambiguous codon.
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
AGR, RESIDUES = 20, 22
LANES, WIDTH, UNITS_PER_NAT = 16, 20, 16
# A motif lies within this many residues of its end of the protein.
REACH = 60
# The sequences' worth of pseudocounts in each column of a motif.
PSEUDOCOUNTS = 8
AGR_SHARE_OF_SERINE = 0.25
# The least spreads of a distance, in codons: few species are known, and invertebrates vary more.
LEAST_SPREAD = {2: 0.6, 5: 2.0}

Numbers = NDArray[Any]


def encoded(protein: str) -> Numbers:
    """Each residue's place among `AMINO_ACIDS`."""
    return np.array([AMINO_ACIDS.index(letter) for letter in protein if letter in AMINO_ACIDS])


def fit_genes(genes: list[Gene], code: int, background: Numbers) -> dict[str, Numbers]:
    """`background` has the shares of the amino acids and of AGR in stretches that are no gene."""
    composition = np.zeros((RESIDUES, LANES))
    motifs = np.zeros((WIDTH, RESIDUES, 2, LANES))
    shapes = []
    for lane, name in enumerate(GENES):
        proteins = [encoded(g.protein) for g in genes if (g.name, g.code) == (name, code)]
        weights = _weights(proteins)
        shares = weights @ [np.bincount(p, minlength=20) / len(p) for p in proteins]
        shares = 0.9 * shares / weights.sum() + 0.1 * background[:AGR] / background[:AGR].sum()
        agr = AGR_SHARE_OF_SERINE * shares[AMINO_ACIDS.index("S")] if code == 5 else 1e-6
        with_agr = np.append(shares - agr * (np.arange(AGR) == AMINO_ACIDS.index("S")), agr)
        composition[: AGR + 1, lane] = np.log(with_agr / background)
        distances = []
        for end, step in enumerate((1, -1)):
            scores, places = _motif([p[::step][:REACH] for p in proteins], weights, shares)
            motifs[:, :AGR, end, lane] = scores[::step]
            distances.append(places + end * WIDTH)
        distances.append(np.array([len(protein) for protein in proteins]))
        shapes.append([_middle_and_spread(d, weights, LEAST_SPREAD[code]) for d in distances])
    motifs[:, AGR] = motifs[:, AMINO_ACIDS.index("S")]
    return {
        f"codes.{code}.composition": composition.astype(np.float32),
        f"codes.{code}.motifs": np.round(motifs * UNITS_PER_NAT).astype(np.int16),
        f"codes.{code}.shapes": np.array(shapes, np.float32),
    }


def _weights(proteins: list[Numbers]) -> Numbers:
    """Close relatives share one weight, so that a well-studied group does not speak for all."""
    words = [set(zip(p, p[1:], p[2:], p[3:], strict=False)) for p in proteins]
    return np.array([1 / sum(len(own & other) / len(own) for other in words) for own in words])


def _motif(ends: list[Numbers], weights: Numbers, shares: Numbers) -> tuple[Numbers, Numbers]:
    """The log-odds of the best-conserved window, and its place in each of `ends`."""
    windows = [np.lib.stride_tricks.sliding_window_view(end, WIDTH) for end in ends]
    columns, fits = np.arange(WIDTH), []
    for first in range(0, min(map(len, windows)), 8):
        places = np.full(len(ends), first)
        for _ in range(5):
            chosen = np.eye(20)[[own[at] for own, at in zip(windows, places, strict=True)]]
            counts = np.tensordot(weights, chosen, 1)
            # Each is placed by the others alone, or it would stay where it is.
            others = _log_odds(counts - weights[:, None, None] * chosen, shares)
            sums = [o[columns, own].sum(axis=1) for o, own in zip(others, windows, strict=True)]
            places = np.array([own.argmax() for own in sums])
        # A motif near the end places it better, as fewer indels lie between.
        worth = np.average([own.max() for own in sums], weights=weights) - 0.15 * first
        fits.append((worth, _log_odds(counts, shares), places))
    return max(fits, key=lambda fit: fit[0])[1:]


def _log_odds(counts: Numbers, shares: Numbers) -> Numbers:
    """Pseudocounts go half to the gene's usual residues, and half to those like the column's."""
    groups = ("ILMVF", "AGST", "DEN", "KRQH", "FYW", "STN", "P", "C")
    members = np.array([[letter in group for letter in AMINO_ACIDS] for group in groups], float)
    alike = (members.T @ members) * shares
    total = counts.sum(axis=-1, keepdims=True)
    expected = (counts / total @ (alike / alike.sum(axis=1, keepdims=True)) + shares) / 2
    return np.log((counts + PSEUDOCOUNTS * expected) / (total + PSEUDOCOUNTS) / shares)


def _middle_and_spread(values: Numbers, weights: Numbers, least: float) -> tuple[float, float]:
    middle = np.quantile(values, 0.5, weights=weights, method="inverted_cdf")
    spread = np.quantile(abs(values - middle), 0.6, weights=weights, method="inverted_cdf")
    return float(middle), max(least, float(spread))
