"""Reads labelled transcripts: `<species>.<coding|lncrna>.fa.gz`, with `group=` in each title."""

import csv
import gzip
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import lncfast
from lncfast.training.data.dataset import Dataset
from lncfast.training.data.grouping import find_groups
from lncfast.training.data.synthetic import add_utrs, is_bare_cds


def read_transcripts(folder: Path, species: str = "*") -> tuple[Dataset, NDArray[np.object_]]:
    """The data set, and each transcript's id."""
    files = sorted(folder.glob(f"{species}.*.fa.gz"))
    tables = [lncfast.read_records(file) for file in files]
    sizes = [len(table) for table in tables]
    names, kinds = zip(*(file.name.split(".")[:2] for file in files), strict=True)
    groups = [re.findall(r"group=(\S+)", title)[0] for t in tables for title in t["title"]]
    data = Dataset(
        sequences=np.concatenate([table["sequence"] for table in tables]),
        is_coding=np.repeat([kind == "coding" for kind in kinds], sizes),
        groups=np.unique(groups, return_inverse=True)[1],
        species=np.repeat(np.unique(names, return_inverse=True)[1], sizes),
    )
    return data, np.concatenate([table["id"] for table in tables])


def read_cds(file: Path, split: str, ids: NDArray[np.object_]) -> NDArray[np.intp]:
    """The 1-based start and end of each id's annotated CDS, or zeros."""
    with gzip.open(file, "rt") as text:
        rows = [row for row in csv.DictReader(text, delimiter="\t") if row["split"] == split]
    spans = {row["id"]: (int(row["cds_start"]), int(row["cds_end"])) for row in rows}
    return np.array([spans.get(name, (0, 0)) for name in ids])


def with_more_species(data: Dataset, folder: Path) -> Dataset:
    """`data`, then the bare CDSs and the lncRNAs of `folder`: fungi, a protist and plants.

    Other classifiers chose those lncRNAs, and the CDSs get made-up UTRs, so each class counts only
    as one more species.
    """
    cdss, lncrnas = (
        lncfast.read_records(sorted(folder.glob(f"*.{kind}.fa.gz")))["sequence"]
        for kind in ("cds", "lncrna")
    )
    mrnas = add_utrs(cdss, is_bare_cds(cdss, 1), lncrnas, np.random.default_rng(0), 1)
    is_coding = np.repeat([True, False], [len(cdss), len(lncrnas)])
    groups = find_groups(np.concatenate([cdss, lncrnas]))
    return Dataset(
        sequences=np.concatenate([data.sequences, mrnas, lncrnas]),
        is_coding=np.concatenate([data.is_coding, is_coding]),
        groups=np.concatenate([data.groups, data.groups.max() + 1 + groups]),
        species=np.concatenate([data.species, data.species.max() + 1 + is_coding]),
    )
