"""Reads RNAcon's first-stage data: Rfam's ncRNAs against the mRNAs of `transcripts/`."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import lncfast
from lncfast.training.data.dataset import Dataset
from transcripts import read_transcripts

_INSIDE_MRNAS = re.compile(
    r"class=(IRES|LEADER|RIBOSWITCH|SECIS|T-box)|type=(Cis-reg|frameshift_element|thermoregulator)"
)


def read_ncrnas(file: Path) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """The ncRNAs that do not lie inside mRNAs, and the number of each one's cluster."""
    table = lncfast.read_records(file)
    kept = np.array([not _INSIDE_MRNAS.search(title) for title in table["title"]])
    clusters = [re.findall(r"cluster=(\S+)", title)[0] for title in table["title"][kept]]
    return table["sequence"][kept], np.unique(clusters, return_inverse=True)[1]


def read_rfam_and_mrnas(data: Path) -> Dataset:
    """The training part of both."""
    transcripts, _ = read_transcripts(data / "transcripts" / "train")
    mrnas = transcripts[transcripts.is_coding]
    ncrnas, clusters = read_ncrnas(data / "rna_classes" / "train.fa.gz")
    sequences = np.concatenate([mrnas.sequences, ncrnas])
    return Dataset(
        sequences,
        is_coding=np.arange(len(sequences)) < len(mrnas),
        groups=np.concatenate([mrnas.groups, mrnas.groups.max() + 1 + clusters]),
        species=np.zeros(len(sequences), np.intp),
    )
