"""The experiments of RNAcon's first stage (Panwar et al. 2014). Its positive class is ncRNA."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lncfast
from lncfast.training.coding.rnacon import SELECTED, composition, fit_machine, fit_svm, svm_scores
from lncfast.training.data.dataset import Dataset
from lncfast.training.settings import Settings
from rfam import read_ncrnas, read_rfam_and_mrnas
from shipping import SPECIES, panel
from timing import print_table

Scores = NDArray[Any]
# Both keep the paper's two ncRNAs to three mRNAs.
TRAINING_SIZES = (2000, 3000)
INDEPENDENT_SIZES = (10_000, 15_000)
THRESHOLDS = np.linspace(-1, 1, 21)
TEN_FOLDS = Settings(folds=10)
SINGLE = ("k1", "k2", "k3", "k4", "k5")
FULL_LENGTH = 500

# The MCC by cross-validation, and on the independent half.
PAPER_TABLE_1 = {
    "k1": (0.47, 0.46),
    "k2": (0.91, 0.91),
    "k3": (0.98, 0.97),
    "k4": (0.99, 0.98),
    "k5": (0.97, 0.97),
    "selected": (0.93, ""),
    "hybrid": (0.99, 0.98),
}
PAPER_RICHER_IN_NCRNA = ("CTA", "GGG", "GTA", "TAA", "TAC", "TAG")


def drawn(data: Dataset, sizes: tuple[int, int]) -> Dataset:
    random = np.random.default_rng(0)
    classes = zip((~data.is_coding, data.is_coding), sizes, strict=True)
    return data[np.concatenate([random.permutation(np.flatnonzero(c))[:n] for c, n in classes])]


def at(threshold: float, data: Dataset, scores: Scores) -> lncfast.Evaluation:
    """Thresholds are on the paper's score, which is positive for ncRNAs."""
    return lncfast.Evaluation(data.is_coding, scores, -threshold)


def scores_of_variants(seen: Dataset, new: Dataset) -> dict[str, tuple[Scores, Scores]]:
    """By ten-fold cross-validation of `seen`, and on `new`."""
    scores: dict[str, tuple[Scores, Scores]] = {}
    for name in PAPER_TABLE_1:
        if name == "hybrid":
            rows = [np.column_stack([scores[k][side] for k in SINGLE]) for side in (0, 1)]
        else:
            rows = [composition(part.sequences, name, None)[1] for part in (seen, new)]
        machine = fit_machine(name, rows[0], seen, TEN_FOLDS)
        scores[name] = machine.held_out, svm_scores(name, machine.arrays, rows[1])
    return scores


def table_1(seen: Dataset, new: Dataset) -> None:
    scores, lines = scores_of_variants(seen, new), []
    for name, (held_out, independent) in scores.items():
        best = max(THRESHOLDS, key=lambda threshold: at(threshold, seen, held_out).mcc)
        found, confirmed = at(best, seen, held_out), at(best, new, independent)
        rates = (f"{100 * rate:.1f}" for rate in (found.specificity, found.sensitivity))
        mccs = (f"{found.mcc:.3f}", f"{confirmed.mcc:.3f}")
        lines.append([name, f"{best:.1f}", *rates, *mccs, *PAPER_TABLE_1[name]])
    print("### Table 1: each variant, at the best threshold of its cross-validation\n")
    ours = ["Variant", "Threshold", "Sn", "Sp", "MCC", "Independent MCC"]
    print_table([*ours, "Paper's MCC", "Paper's independent MCC"], lines)
    for side, (title, data) in enumerate((("cross-validation", seen), ("independent half", new))):
        print(f"### MCC across thresholds: {title}\n")
        lines = [
            [f"{t:.1f}", *(f"{at(t, data, own[side]).mcc:.3f}" for own in scores.values())]
            for t in THRESHOLDS[::5]
        ]
        print_table(["Threshold", *scores], lines)


def learning_curve(half: Dataset, new: Dataset) -> None:
    print("### k3 on the independent half, by the size of the training set, at threshold 0\n")
    rows, lines = composition(new.sequences, "k3", None)[1], []
    is_kept = ~new.is_coding | np.array([len(s) >= FULL_LENGTH for s in new.sequences])
    for sizes in (TRAINING_SIZES, (6000, 9000), (len(half), len(half))):
        seen = drawn(half, sizes)
        arrays = fit_svm("k3", composition(seen.sequences, "k3", None)[1], seen.is_coding)
        scores = svm_scores("k3", arrays, rows)
        found = at(0, new, scores), at(0, new[is_kept], scores[is_kept])
        lines.append([f"{len(seen):,}", *(f"{own.mcc:.3f}" for own in found)])
    print_table(["Sequences", "MCC", f"Without mRNAs under {FULL_LENGTH} nt"], lines)
    print(f"Those are {(~is_kept).sum() / new.is_coding.sum():.1%} of the mRNAs.\n")


def shipped(data: Path) -> None:
    print("### The shipped model on the test sets, at the paper's two ncRNAs to three mRNAs\n")
    mrnas, lncrnas = (
        lncfast.read_records(files)["sequence"]
        for files in zip(*(panel(data, species) for species in SPECIES), strict=True)
    )
    known, new = (
        read_ncrnas(data / "rna_classes" / f"test_{kind}_families.fa.gz")[0]
        for kind in ("known", "new")
    )
    rfam, long = np.concatenate([known, new]), [s for s in mrnas if len(s) >= FULL_LENGTH]
    sets = {
        "Rfam": (mrnas, rfam),
        "Rfam, known families": (mrnas, known),
        "Rfam, new families": (mrnas, new),
        f"Rfam, and mRNAs of {FULL_LENGTH} nt or more": (long, rfam),
        "lncRNAs": (mrnas, lncrnas),
    }
    lines = []
    for name, (coding, others) in sets.items():
        found = lncfast.evaluate(list(coding), list(others), model="rnacon", strand="forward")
        # The rates come from every sequence; only the classes' proportions are changed.
        wrong = 1 - found.specificity, 1 - found.sensitivity
        called = 0.4 * found.specificity + 0.6 * wrong[1]
        mcc = (1 - sum(wrong)) * np.sqrt(0.4 * 0.6 / (called * (1 - called)))
        rates = (f"{100 * rate:.1f}" for rate in (found.specificity, found.sensitivity))
        lines.append([name, *rates, f"{mcc:.3f}"])
    print_table(["Non-coding set", "Sn", "Sp", "MCC"], lines)


def figure_1(data: Dataset) -> None:
    print("### Fig 1: log2 of each 3-mer's mean share in ncRNAs over that in mRNAs\n")
    names, rows = composition(data.sequences, "k3", None)
    logs = np.log2(rows[~data.is_coding].mean(axis=0) / rows[data.is_coding].mean(axis=0))
    ratios = dict(zip(names, logs, strict=True))
    lines = [
        [f"{pair}·", *(f"{ratios[pair + last]:+.2f}" for last in "ACGT")]
        for pair in (name[:2] for name in names[::4])
    ]
    print_table(["3-mer", "A", "C", "G", "T"], lines)
    agree = [name for name in SELECTED if (ratios[name] > 0) == (name in PAPER_RICHER_IN_NCRNA)]
    print("Of the paper's 14, in its direction:", *agree)
    print("In the other:", *(name for name in SELECTED if name not in agree), "\n")


def main(data: Path) -> None:
    print("## RNAcon, first stage\n")
    whole = read_rfam_and_mrnas(data)
    halves = whole.folds(2, seed=1)
    half, new = whole[halves == 0], drawn(whole[halves == 1], INDEPENDENT_SIZES)
    table_1(drawn(half, TRAINING_SIZES), new)
    learning_curve(half, new)
    shipped(data)
    figure_1(whole)
