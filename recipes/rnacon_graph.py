"""Rebuilds the model `rnacon-graph`: python recipes/rnacon_graph.py DATA_FOLDER [OUTPUT]."""

import random
import sys
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier

import lncfast
from lncfast.engine.model import SHIPPED, Model
from lncfast.training.classes.labelled_rnas import OTHER, read_labelled_rnas
from lncfast.training.trees import forest_arrays
from shipping import written_card

PER_CLASS = 150
TREES = 100
LONGEST_FOLDED = 1000


def main(data: Path, output: Path = SHIPPED / "rnacon-graph.model") -> None:
    rnas = read_labelled_rnas([data / "rna_classes" / "train.fa.gz"])
    random.Random(0).shuffle(rnas)
    names = sorted({rna.label for rna in rnas} - {OTHER})
    chosen = [rna for name in names for rna in [r for r in rnas if r.label == name][:PER_CLASS]]
    print(f"{len(chosen):,} RNAs")
    table = lncfast.graph_properties([rna.sequence[:LONGEST_FOLDED] for rna in chosen])
    forest = RandomForestClassifier(TREES, random_state=0)
    forest.fit(table.matrix, [rna.label for rna in chosen])
    header = {
        "name": "rnacon-graph",
        "method": "rnacon-graph",
        "features": table.columns[1:],
        "classes": forest.classes_.tolist(),
        "main_classes": len(names),
        "threshold": 0.5,
        "longest_folded": LONGEST_FOLDED,
    }
    arrays = forest_arrays("forest", forest) | lncfast.load_model("fold").arrays()
    Model.from_parts(header | {"card": written_card("rnacon-graph")}, arrays).save(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
