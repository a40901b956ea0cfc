"""What `--strand auto` costs against the right explicit choice: python benches/strands.py DATA

With `train` as a second argument it uses the training transcripts, on which settings are chosen.
"""

import random
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import lncfast
from timing import print_table

SPECIES = ("human", "mouse", "zebrafish", "fly", "worm", "arabidopsis", "pombe")
COMPLEMENT = str.maketrans("ACGT", "TGCA")
SMALL_FILES = 300


def reverse(sequence: str) -> str:
    return sequence.translate(COMPLEMENT)[::-1]


def differing(sequences: list[str], strand: str, part: slice = slice(None)) -> float:
    auto, told = (lncfast.predict(sequences, strand=s).label[part] for s in ("auto", strand))
    return float(np.mean(auto != told))


def cases(mrnas: list[str], lncrnas: list[str]) -> Iterator[tuple[str, float]]:
    choose = random.Random(0)
    oriented = choose.sample(mrnas + lncrnas, len(mrnas + lncrnas))
    unstranded = [reverse(s) if choose.random() < 0.5 else s for s in oriented]
    yield "Oriented", differing(oriented, "forward")
    yield "Oriented, sorted by length", differing(sorted(oriented, key=len), "forward")
    yield "Oriented, lncRNAs first", differing(lncrnas + mrnas, "forward")
    yield "Oriented lncRNAs alone", differing(lncrnas, "forward")
    yield "Wholly reversed", differing([*map(reverse, oriented)], "both")
    yield "Unstranded", differing(unstranded, "both")
    yield "Unstranded, shortest first", differing(sorted(unstranded, key=len), "both")
    yield "Unstranded, longest first", differing(sorted(unstranded, key=len)[::-1], "both")
    for count in (1000, 200):
        joined, part = oriented + unstranded[:count], slice(len(oriented), None)
        yield f"{count:,} unstranded after an oriented file", differing(joined, "both", part)
    joined, part = unstranded + oriented[:1000], slice(len(unstranded), None)
    yield "1,000 oriented after an unstranded file", differing(joined, "forward", part)
    for name, records, strand in (
        ("Unstranded", unstranded, "both"),
        ("Oriented", oriented, "forward"),
    ):
        for count in (5, 50):
            small = [differing(choose.sample(records, count), strand) for _ in range(SMALL_FILES)]
            yield f"{name} files of {count} records", float(np.mean(small))


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", lncfast.LncfastWarning)
    columns = {}
    for species in SPECIES:
        paths = [folder / f"{species}.{kind}.fa.gz" for kind in ("coding", "lncrna")]
        if paths[0].exists():
            columns[species] = dict(
                cases(*(lncfast.read_records(p).sequence.tolist() for p in paths))
            )
    rows = [
        [case, *(f"{100 * column[case]:.1f}" for column in columns.values())]
        for case in columns[SPECIES[0]]
    ]
    print_table(["Input", *columns], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "transcripts" / (sys.argv[2] if sys.argv[2:] else "test"))
