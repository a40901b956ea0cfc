"""What the default model owes to its table of proteins: python benches/known_proteins.py DATA"""

import csv
import gzip
import sys
from pathlib import Path

import numpy as np

import lncfast
from accuracy import PEER_ERRORS
from timing import print_table

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
from proteins import protein_table
from transcripts import read_transcripts


def figures(folder: Path, model: lncfast.Model) -> list[str]:
    """The mean error, the error on pombe, and the share of the orphans that is found."""
    with gzip.open(folder / "proteins" / "test_orphans.tsv.gz", "rt") as text:
        orphans = {(row["species"], row["id"]) for row in csv.DictReader(text, delimiter="\t")}
    errors, found = {}, []
    for panel in (*PEER_ERRORS, "pombe"):
        data, ids = read_transcripts(folder / "transcripts" / "test", panel)
        order = np.random.default_rng(0).permutation(len(data))
        is_called = lncfast.predict(data.sequences[order].tolist(), model=model).label == "coding"
        is_coding = data.is_coding[order]
        errors[panel] = 50 * (np.mean(~is_called[is_coding]) + np.mean(is_called[~is_coding]))
        found += is_called[[(panel, name) in orphans for name in ids[order]]].tolist()
    pombe = errors.pop("pombe")
    return [f"{np.mean([*errors.values()]):.2f}", f"{pombe:.2f}", f"{100 * np.mean(found):.1f}"]


def main(folder: Path) -> None:
    shipped = lncfast.load_model("universal")
    with gzip.open(folder / "proteins" / "close_to_test.txt.gz", "rt") as text:
        close = frozenset(text.read().split())
    models = {
        "As shipped": shipped,
        "Without those close to a test mRNA": shipped.with_arrays_of(protein_table(folder, close)),
    }
    print_table(
        ["Known proteins", "Mean error", "Error on S. pombe", "Orphans found"],
        [[name, *figures(folder, model)] for name, model in models.items()],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
