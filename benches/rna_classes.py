"""Accuracy and speed of `lncfast classify`: python benches/rna_classes.py DATA_FOLDER."""

import random
import sys
import time
from pathlib import Path

import numpy as np

import lncfast
from lncfast.training.classes.labelled_rnas import OTHER, read_labelled_rnas, shuffled
from timing import machine, print_table


def sensitivities(labels: np.ndarray, calls: np.ndarray) -> dict[str, float]:
    return {c: float(np.mean(calls[labels == c] == c)) for c in sorted({*labels} - {OTHER})}


def mean_sensitivity(labels: np.ndarray, calls: np.ndarray) -> float:
    return float(np.mean([*sensitivities(labels, calls).values()]))


def read(file: Path) -> tuple[list[str], np.ndarray]:
    rnas = read_labelled_rnas([file])
    return [rna.sequence for rna in rnas], np.array([rna.label for rna in rnas])


def rfam(folder: Path) -> None:
    for families in ("known", "new"):
        sequences, labels = read(folder / f"test_{families}_families.fa.gz")
        table = lncfast.classify(sequences)
        calls = {"best_class": table["best_class"], "class": table["class"]}
        # With a threshold of 1, `predict` calls every record non-coding, and so gives it a class.
        chained = lncfast.predict(sequences, classify=True, strand="forward", threshold=1)
        calls["predict --classify"] = chained["class"]
        calls["rnacon-graph"] = np.full(len(labels), OTHER, dtype=object)
        named = np.flatnonzero(labels != OTHER)
        paper = lncfast.classify([sequences[at] for at in named], model="rnacon-graph")
        calls["rnacon-graph"][named] = paper["best_class"]
        columns = [sensitivities(labels, called) for called in calls.values()]
        rows = [[c, np.sum(labels == c), *(of[c] for of in columns)] for c in columns[0]]
        rows.append(["mean", len(named), *(mean_sensitivity(labels, c) for c in calls.values())])
        print_table([f"{families} families", "RNAs", *calls], rows)
        wrong = ~np.isin(table["class"][labels == OTHER], [OTHER, "snRNA", "rRNA"])
        print(f"Of other Rfam families' RNAs, {wrong.mean():.1%} get one of the 18 classes.\n")


def negatives(data: Path) -> None:
    rng, real = random.Random(1), read(data / "rna_classes" / "test_known_families.fa.gz")[0]
    files = sorted((data / "transcripts" / "test").glob("*.lncrna.fa.gz"))
    # The panels that are derived from the species' files would count transcripts twice.
    derived = ("short_orf", "fragments", "read_errors", "unstranded")
    files = [file for file in files if not file.name.startswith(derived)]
    sets = {"test lncRNAs": [*lncfast.read_records(files)["sequence"]]}
    for name, keep in (("Rfam RNAs, shuffled", False), ("the same, dinucleotides kept", True)):
        sets[name] = [shuffled(rna, rng, keep_dinucleotides=keep) for rna in real]
    rows = []
    for name, sequences in sets.items():
        started = time.process_time()
        named = np.mean(lncfast.classify(sequences)["class"] != OTHER)
        each = (time.process_time() - started) / len(sequences)
        rows.append([name, len(sequences), f"{named:.2%}", 1000 * each])
    print_table(["Sequences", "Count", "Named", "CPU ms each"], rows)


def nrc(folder: Path) -> None:
    model = lncfast.train_classes(folder / "nrc_train.fa.gz")
    sequences, labels = read(folder / "nrc_test.fa.gz")
    calls = lncfast.classify(sequences, model=model)["best_class"]
    seen = set(read(folder / "nrc_train.fa.gz")[0])
    is_new = np.array([sequence not in seen for sequence in sequences])
    rows = [
        ["all", len(labels), mean_sensitivity(labels, calls)],
        ["without duplicates", is_new.sum(), mean_sensitivity(labels[is_new], calls[is_new])],
    ]
    print_table(["nRC test set", "RNAs", "Mean sensitivity"], rows)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    print(machine(), end="\n\n")
    rfam(data / "rna_classes")
    negatives(data)
    nrc(data / "rna_classes")
