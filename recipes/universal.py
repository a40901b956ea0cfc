"""Rebuilds the `universal` model: python recipes/universal.py DATA_FOLDER"""

import sys
from pathlib import Path

from lncfast.model import SHIPPED
from lncfast.training.orf_chooser import fit_chooser
from lncfast.training.orf_finder import fit_pair_scores
from lncfast.training.universal import fit_universal
from transcripts import read_cds, read_transcripts


def main(folder: Path) -> None:
    data, ids = read_transcripts(folder / "transcripts/train")
    cds = read_cds(folder / "transcripts/cds.tsv.gz", "train", ids)
    annotated = data.is_coding & (cds[:, 0] > 0)
    pair_scores = fit_pair_scores(data, genetic_code=1, threads=None)
    chooser = fit_chooser(data.sequences[annotated], cds[annotated], pair_scores)
    model, _ = fit_universal(data, chooser=chooser, step=print)
    model.save(SHIPPED / "universal.model")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
