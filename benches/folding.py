"""Accuracy and speed of `lncfast fold`: python benches/folding.py DATA_FOLDER.

The speed needs ViennaRNA, from the extra `bench`.
"""

import csv
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import RNA

import lncfast
from timing import machine, print_table

SETS = {"archiveii": "ArchiveII", "bprna_new": "bpRNA-new", "pseudobase": "PseudoBase"}
OPENERS = dict(zip(")]}>", "([{<", strict=True))


def pairs(structure: str) -> set[tuple[int, int]]:
    found, waiting = set(), {opener: [] for opener in OPENERS.values()}
    for at, symbol in enumerate(structure):
        if symbol in waiting:
            waiting[symbol].append(at)
        elif symbol in OPENERS:
            found.add((waiting[OPENERS[symbol]].pop(), at))
    return found


def f1(predicted: str, known: str) -> float:
    ours, theirs = pairs(predicted), pairs(known)
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))


def cpu_ms(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def side_by_side(name: str, sequences: list[str]) -> list[object]:
    ours = cpu_ms(lambda: lncfast.fold(sequences, threads=1)) / len(sequences)
    theirs = cpu_ms(lambda: [RNA.fold(sequence) for sequence in sequences]) / len(sequences)
    return [name, ours, theirs, ours / theirs]


def main(data: Path) -> None:
    print(f"{machine()}, ViennaRNA {RNA.__version__}\n")
    accuracy, speed = [], []
    for file, name in SETS.items():
        with (data / "structures" / f"test_{file}.tsv").open() as text:
            rows = list(csv.DictReader(text, delimiter="\t"))
        sequences, known = ([row[key] for row in rows] for key in ("sequence", "structure"))
        tools = [lncfast.fold(sequences)["structure"]]
        tools += [[row[peer] for row in rows] for peer in ("ipknot", "vienna_mfe")]
        accuracy.append(
            [name, *(mean(map(f1, structures, known, strict=True)) for structures in tools)]
        )
        speed.append(side_by_side(name, sequences))
    accuracy.append(["mean", *(mean(row[at] for row in accuracy) for at in (1, 2, 3))])
    print_table(["Mean F1", "lncfast", "IPknot", "ViennaRNA MFE"], accuracy)
    rng = random.Random(0)
    for length in (600, 2000):
        speed.append(
            side_by_side(f"random, {length:,} nt", ["".join(rng.choices("ACGU", k=length))])
        )
    print_table(["CPU ms a sequence", "lncfast", "ViennaRNA MFE", "Ratio"], speed)
    long = ["".join(rng.choices("ACGU", k=length)) for length in (5000, 20_000)]
    rows = [[len(s), cpu_ms(lambda s=s: lncfast.fold(s, threads=1)) / len(s) * 1000] for s in long]
    print_table(["Length", "CPU ms for 1,000 nt"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
