"""Rebuilds the model `fold`: python recipes/fold.py DATA_FOLDER [OUTPUT]."""

import csv
import gzip
import sys
from collections import Counter
from pathlib import Path

from lncfast.engine.model import SHIPPED, Model
from lncfast.training.folding.fit import fit_fold_scores
from shipping import written_card

LONGEST = 520
# A consensus structure with more unpaired bases than this omits many true pairs.
MOST_UNPAIRED = 0.55
# On the training RNAs of over 600 nt, these take 0.6 of the time and lower the mean F1 by 0.003.
LONG_RNAS = {"overlap": 3, "largest_loop": 14, "knot_window": 360}


def main(data: Path, output: Path = SHIPPED / "fold.model") -> None:
    with gzip.open(data / "structures" / "train.tsv.gz", "rt") as text:
        rows = list(csv.DictReader(text, delimiter="\t"))
    members = Counter(row["family"] for row in rows)

    def is_useful(structure: str) -> bool:
        return len(structure) <= LONGEST and structure.count(".") < MOST_UNPAIRED * len(structure)

    def share(row: dict[str, str]) -> float:
        """Less for members of large families, and for long sequences, which cost more."""
        of_family = 1 if row["family"] == "-" else min(1, 10 / members[row["family"]]) ** 0.7
        return of_family * min(1, 200 / len(row["sequence"]))

    rows = [row for row in rows if is_useful(row["structure"])]
    print(f"{len(rows):,} structures")
    scores = fit_fold_scores(
        [row["sequence"] for row in rows], [row["structure"] for row in rows], [*map(share, rows)]
    )
    header = {"name": "fold", "method": "fold", "features": [], "long_rnas": LONG_RNAS}
    model = Model.from_parts(header, {"fold_scores": scores})
    model.changed(card=written_card("fold")).save(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
