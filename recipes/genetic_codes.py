"""Fits the arrays `codes.*`, with which a coding model recognises mitochondrial genes."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import lncfast
from gene_motifs import AGR, AMINO_ACIDS, fit_genes
from lncfast import _core
from lncfast.training.trees import Arrays, boosting_arrays
from mitochondrial_genes import (
    CODONS,
    Gene,
    back_translated,
    diverged,
    random_dna,
    read_ants,
    read_known,
)

SEED = 0
MRNAS_OF_EACH_GENE = 400
# The shares of a protein's residues that are redrawn. At the last, no motif is left.
DIVERGENCES = (0.05, 0.15, 0.25, 0.35, 0.5, 0.8)
# The codons of the screen's window, and the mean cost of one at the limit of a long strand.
WINDOW, COST_AT_LIMIT = 64, 4.5
# The lengths from which the core applies each limit, and the share of genes that must pass it.
LIMIT_LENGTHS, PASSING = (0, 450, 800), 0.99
# How the features of the quick trees and then of the final ones may bear on the log-odds.
QUICK_TRENDS = (0, 1, 1, 1, 1, -1, 0, -1, 0, 0, 0, 0, 0, 0)
FINAL_TRENDS = (*QUICK_TRENDS, 1, 1, 1, 0)
TGA_COUNT, STANDARD_SHARE, BETTER_MOTIF, WORSE_MOTIF = 4, 7, 15, 16
# The share of the genes' stretches that the quick trees must pass on.
QUICK_PASSING = 0.99
# What all genes together weigh beside the other stretches.
GENES_WEIGHT = 0.15

Numbers = NDArray[Any]


def fit_genetic_codes(folder: Path, keeps: Callable[[Gene], bool] = lambda _: True) -> Arrays:
    """From the data `folder`. A benchmark holds out the genes that `keeps` turns down."""
    random = np.random.default_rng(SEED)
    genes = list(filter(keeps, read_known(folder) + read_ants(folder, held_out=False)))
    mrnas, middles = _mrnas(genes, random)
    others = _other_sequences(folder, genes, random)
    windows = _open_windows([others[at] for at in random.choice(len(others), 40_000)], random)
    arrays = _fit_screen(mrnas, middles, windows)
    for code in (2, 5):
        arrays |= fit_genes(genes, code, _residue_shares(windows.sum(axis=0)))
    arrays = {name: array.ravel() for name, array in arrays.items()}

    # A gene's other frames and its back must not pass for genes either.
    strands = mrnas + others
    strands += [_reversed(strand) for strand in strands]
    found = _core.mitochondrial_stretches(_core.ModelFile("{}", arrays), strands)
    (indices, starts, ends), rows = found[:, :3].T.astype(int), found[:, 3:]
    middle = np.append(middles, -1)[np.minimum(indices, len(mrnas))]
    is_gene = (starts <= middle) & (middle < ends) & ((ends - middle) % 3 == 0)
    # Whole transcriptomes hold their species' mitochondrial genes, and copies of those.
    kept = is_gene | (rows[:, TGA_COUNT] == 0) | (rows[:, WORSE_MOTIF] < 5)
    # Without a motif or a telling TGA, a gene is like any membrane protein of a genome rich in A+T.
    kept &= ~is_gene | (rows[:, STANDARD_SHARE] < 0.85) | (rows[:, BETTER_MOTIF] > 1)
    trees = _fit_trees(rows[kept], is_gene[kept])
    return arrays | {name: array.ravel() for name, array in trees.items()}


def _mrnas(genes: list[Gene], random: np.random.Generator) -> tuple[list[str], Numbers]:
    """Whole, flanked and partial mRNAs of every gene, and the place of a codon in each."""
    mrnas, middles = [], []
    for kind in sorted({(gene.name, gene.code) for gene in genes if gene.code != 1}):
        copies = [gene for gene in genes if (gene.name, gene.code) == kind]
        for _ in range(MRNAS_OF_EACH_GENE):
            gene = copies[random.integers(len(copies))]
            # The motifs have seen these proteins, so they must be made to look new.
            protein = diverged(gene.protein, random.choice(DIVERGENCES), random)
            cds, shares = back_translated(gene._replace(protein=protein), random)
            if gene.cds and random.random() < 0.3:
                cds = gene.cds
            form = random.random()
            if form < 0.2 and len(cds) > 400:
                length = random.integers(200, 400)
                start = 3 * random.integers((len(cds) - length) // 3)
                cds = cds[start : start + length]
            lengths = random.exponential(120, 2).astype(int) * (form > 0.55)
            before, after = (random_dna(n, shares / 2 + 1 / 8, random) for n in lengths)
            mrnas.append(before + cds + after)
            middles.append(len(before) + len(cds) // 6 * 3)
    return mrnas, np.array(middles)


def _other_sequences(folder: Path, genes: list[Gene], random: np.random.Generator) -> list[str]:
    """Nuclear transcripts, pieces of them, random and repeated DNA, and plant organelles' genes."""
    files = [sorted((folder / "transcripts" / part).glob("*.fa.gz")) for part in ("train", "more")]
    others: list[str] = lncfast.read_records(files[0] + files[1])["sequence"].tolist()
    # Half of the pieces are of sequences that are rich in A+T, as those come closest.
    poor = [text for text in others if text.count("G") + text.count("C") < 0.33 * len(text)]
    for whole in [pool[at] for pool in (others, poor) for at in random.choice(len(pool), 40_000)]:
        length = min(len(whole), random.integers(150, 600))
        start = random.integers(len(whole) - length + 1)
        others.append(whole[start : start + length])
    for _ in range(10_000):
        gc = random.uniform(0.12, 0.6)
        shares = random.dirichlet(20 * np.array([1 - gc, gc, gc, 1 - gc]))
        length = int(150 + random.exponential(500))
        others.append(random_dna(length, shares, random))
        unit = random_dna(random.integers(2, 40), shares, random)
        repeat = np.array(list((unit * length)[:length]))
        redrawn = random.random(length) < random.uniform(0, 0.15)
        repeat[redrawn] = random.choice(list("ACGT"), redrawn.sum())
        others.append("".join(repeat))
    relatives = [gene for gene in genes if gene.code == 1]
    return others + [back_translated(gene, random)[0] for gene in relatives * 30]


def _reversed(sequence: str) -> str:
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


def _codons(sequence: str) -> Numbers:
    """The codon that starts at each base, by its place in `CODONS`."""
    bases = np.searchsorted(np.frombuffer(b"ACG", np.uint8), bytearray(sequence.encode()))
    return 16 * bases[:-2] + 4 * bases[1:-1] + bases[2:]


def _open_windows(sequences: Sequence[str], random: np.random.Generator) -> Numbers:
    """The counts of the codons in one window without TAA or TAG, for each sequence that has any."""
    open_window = re.compile(f"(?:(?!TA[AG])[ACGT]{{3}}){{{WINDOW}}}")
    counts = []
    for index, sequence in enumerate(sequences):
        strand = _reversed(sequence) if index % 2 else sequence
        if found := open_window.search(strand, random.integers(max(1, len(strand) - 300))):
            counts.append(np.bincount(_codons(found[0])[::3], minlength=64))
    return np.array(counts)


def _residue_shares(codon_counts: Numbers) -> Numbers:
    meanings = _core.translate("".join(CODONS), 2)
    residues = [AMINO_ACIDS.find(meaning) % (AGR + 1) for meaning in meanings]
    return np.bincount(residues, codon_counts) / codon_counts.sum()


def _fit_screen(mrnas: list[str], middles: Numbers, windows: Numbers) -> Arrays:
    """A cost for each codon, and for each length of strand the limit that most genes pass."""
    frames = [_codons(mrna)[at % 3 :: 3] for mrna, at in zip(mrnas, middles, strict=True)]
    own = [
        np.bincount(frame[max(0, at - WINDOW // 2) :][:WINDOW], minlength=64)
        for frame, at in zip(frames, middles // 3, strict=True)
    ]
    is_stop = np.isin(CODONS, ["TAA", "TAG"])
    rows = np.vstack([own, windows]) * ~is_stop
    rows = WINDOW * rows / rows.sum(axis=1, keepdims=True)
    is_gene = np.arange(len(rows)) < len(own)
    scores = LogisticRegression(alpha=1 / 0.003, max_iter=500).fit(rows, is_gene).coef_[0]
    costs = np.maximum(np.quantile(scores, 0.97) - scores, 0)
    costs *= COST_AT_LIMIT * WINDOW / np.quantile(rows[is_gene] @ costs, 0.9)
    costs = np.where(is_stop, 255, costs.round()).astype(np.int16)

    classes = np.searchsorted(LIMIT_LENGTHS, [len(mrna) for mrna in mrnas], "right") - 1
    least = np.zeros(len(mrnas))
    for index, frame in enumerate(frames):
        width = WINDOW if classes[index] else WINDOW // 2
        sums = np.convolve(costs[frame], np.ones(width), "valid")
        least[index] = sums.min() * (WINDOW // 2) / width
    # A gene that is shorter than the window cannot pass any limit.
    can_pass = least < 1.3 * COST_AT_LIMIT * (WINDOW // 2)
    limits = [np.quantile(least[can_pass & (classes == own)], PASSING) for own in range(3)]
    return {"codes.costs": costs, "codes.limits": np.ceil(limits).astype(np.int16)}


def _fit_trees(rows: Numbers, is_gene: Numbers) -> Arrays:
    weights = np.where(is_gene, GENES_WEIGHT * np.sum(~is_gene) / is_gene.sum(), 1)

    def fitted(trends: Sequence[int], trees: int, leaves: int, chosen: Numbers) -> Any:
        return HistGradientBoostingClassifier(
            learning_rate=0.2,
            max_iter=trees,
            max_leaf_nodes=leaves,
            l2_regularization=10,
            monotonic_cst=trends,
            early_stopping=False,
            random_state=SEED,
        ).fit(rows[chosen, : len(trends)], is_gene[chosen], weights[chosen])

    quick = fitted(QUICK_TRENDS, 24, 12, np.full(len(rows), True))
    log_odds = quick.decision_function(rows[:, : len(QUICK_TRENDS)])
    cutoff = np.quantile(log_odds[is_gene], 1 - QUICK_PASSING)
    arrays = boosting_arrays("codes.quick", quick)
    # The core passes on what scores 0 or more.
    arrays["codes.quick.base"] -= cutoff
    return arrays | boosting_arrays("codes.final", fitted(FINAL_TRENDS, 96, 12, log_odds >= cutoff))
