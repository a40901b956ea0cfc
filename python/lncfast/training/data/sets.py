"""Reads the sets that a user trains on, checks them, and makes a data set of them."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lncfast._core import reverse_complement
from lncfast.analysis.evaluate import labels_of
from lncfast.analysis.lncrnas import MIN_LENGTH
from lncfast.analysis.predict import Prediction
from lncfast.analysis.records import read_records
from lncfast.engine.job import Job
from lncfast.engine.sources import Sources, StrPath
from lncfast.errors import InputError
from lncfast.training.data.dataset import Dataset
from lncfast.training.data.grouping import find_groups, gene_of
from lncfast.training.data.synthetic import (
    add_utrs,
    is_bare_cds,
    make_noncoding,
)
from lncfast.training.settings import Settings

FEWEST_GROUPS = 50
MOST_OVERLAP = 0.05
_LEAST_CODING_SHARE = 0.25
_MOST_CODING_SHARE = 0.75
_GAP_IF_SWAPPED = 0.25
_PLAIN = str.maketrans("acgtuU", "ACGTTT")


class Transcripts(NamedTuple):
    """The transcripts of one class. `origin` names them in messages."""

    origin: str
    sequences: NDArray[np.object_]
    genes: NDArray[np.object_]

    def only(self, rows: NDArray[Any]) -> Transcripts:
        return Transcripts(self.origin, self.sequences[rows], self.genes[rows])


def file_name(path: StrPath) -> str:
    """What a card may say of a file: models get shared, so no folders, and only valid text."""
    return Path(path).name.encode(errors="replace").decode()


def read_set(sources: Sources, kind: str, threads: int | None) -> Transcripts:
    """The records of one class, with the genes that their titles name."""
    table = read_records(sources, threads=threads)
    more = " and others" if len(sources.paths) > 1 else ""
    place = f" ({file_name(sources.paths[0])}{more})" if sources.paths else ""
    genes = np.array([gene_of(title) for title in table["title"]], object)
    return Transcripts(f"the {kind} set{place}", table["sequence"], genes)


def without_short(noncoding: Transcripts, notes: list[str]) -> Transcripts:
    """Databases file tRNAs and the like with lncRNAs, and those would flatter a model."""
    is_long = np.array([len(sequence) >= MIN_LENGTH for sequence in noncoding.sequences], bool)
    if is_long.all() or is_long.sum() < 2 * FEWEST_GROUPS:
        return noncoding
    short = (~is_long).sum()
    notes.append(f"{noncoding.origin}: {short:,} records under {MIN_LENGTH} nt were left out")
    return noncoding.only(is_long)


def prepare(
    coding: Transcripts, noncoding: Transcripts | None, settings: Settings, notes: list[str]
) -> Dataset:
    """Cleans, checks and groups the sets, and makes up what they lack. Changes go to `notes`."""
    settings.step("checking the sets")
    coding, share = _cleaned(coding, "auto", settings, notes)
    other_share = 0.0
    if noncoding is not None:
        noncoding, other_share = _cleaned(noncoding, "forward", settings, notes)
        coding, noncoding = _without_overlap(coding, noncoding, notes)
    _check_kinds(coding, share, noncoding, other_share)

    settings.step("grouping isoforms and near-duplicates")
    given = [coding] if noncoding is None else [coding, noncoding]
    sequences = np.concatenate([part.sequences for part in given])
    groups = find_groups(sequences, (g for part in given for g in part.genes), settings.threads)
    for part, own in zip(given, np.split(groups, [len(coding.sequences)]), strict=False):
        require_groups(part.origin, own)

    mrnas, random = coding.sequences, np.random.default_rng(settings.seed)
    if noncoding is None:
        settings.step("making non-coding transcripts")
        others, parents = make_noncoding(mrnas, random, settings)
        groups = np.concatenate([groups, groups[parents]])
        notes.append(f"{len(others):,} non-coding transcripts were made from the mRNAs")
    else:
        others = noncoding.sequences
    is_bare = is_bare_cds(mrnas, settings.genetic_code)
    if is_bare.mean() > 0.5:
        mrnas = add_utrs(mrnas, is_bare, others, random, settings.genetic_code)
        notes.append(f"{is_bare.sum():,} coding records are bare CDSs, so UTRs were made for them")
    sequences = np.concatenate([mrnas, others])
    return Dataset(sequences, labels_of(mrnas, others), groups, np.zeros(len(groups), np.intp))


def require_groups(origin: str, groups: NDArray[Any]) -> None:
    """Refuses a class with too few unrelated transcripts to learn from and to test on."""
    count = len(np.unique(groups))
    if count < FEWEST_GROUPS:
        found = f"{len(groups):,} usable transcripts"
        if count < len(groups):
            found += f" in {count} groups of isoforms and near-duplicates"
        raise InputError(
            f"{origin} is too small: {found}; give at least {FEWEST_GROUPS} unrelated ones, "
            "or use a shipped model"
        )


def _cleaned(
    given: Transcripts, strand: str, settings: Settings, notes: list[str]
) -> tuple[Transcripts, float]:
    """Distinct, oriented, upper-case DNA, and the share that the default model calls coding."""
    work = Prediction(strand=strand, genetic_code=settings.genetic_code)
    calls = Job(
        Sources.of_sequences(given.sequences.tolist()), work, settings.threads, is_subjob=True
    ).table()
    sequences = [sequence.upper().translate(_PLAIN) for sequence in given.sequences]
    is_coding = calls["label"] == "coding"
    backwards = np.flatnonzero(is_coding & (calls["strand"] == "-"))
    for row in backwards:
        sequences[row] = reverse_complement(sequences[row])
    usable = np.flatnonzero(calls["label"] != "unscored")
    firsts = {sequences[row]: row for row in usable[::-1]}
    kept = np.sort(np.fromiter(firsts.values(), np.intp))
    for count, what in (
        (len(backwards), "that code in reverse were turned round"),
        (len(sequences) - len(usable), "that are empty or mostly ambiguous were left out"),
        (len(usable) - len(kept), "that repeat another were left out"),
    ):
        if count:
            notes.append(f"{given.origin}: {count:,} records {what}")
    require_groups(given.origin, kept)
    cleaned = given._replace(sequences=np.array(sequences, object)).only(kept)
    return cleaned, float(is_coding[kept].mean())


def _without_overlap(
    coding: Transcripts, noncoding: Transcripts, notes: list[str]
) -> tuple[Transcripts, Transcripts]:
    common = set(coding.sequences) & set(noncoding.sequences)
    if len(common) > MOST_OVERLAP * min(len(coding.sequences), len(noncoding.sequences)):
        raise InputError(
            f"the sets overlap: {len(common):,} sequences are in both {coding.origin} and "
            f"{noncoding.origin}; keep each in one set only"
        )
    if common:
        notes.append(f"{len(common):,} sequences that are in both sets were left out")
    first, second = (
        part.only(np.array([sequence not in common for sequence in part.sequences]))
        for part in (coding, noncoding)
    )
    return first, second


def _check_kinds(
    coding: Transcripts, share: float, noncoding: Transcripts | None, other_share: float
) -> None:
    found = f"{share:.0%} of {coding.origin} looks coding"
    if noncoding is not None:
        found += f", and {other_share:.0%} of {noncoding.origin}"
    if other_share > share + _GAP_IF_SWAPPED:
        raise InputError(f"the sets seem swapped: {found}; exchange them")
    if share < _LEAST_CODING_SHARE:
        raise InputError(f"too few mRNAs: {found}; check the file and the genetic code")
    if other_share > _MOST_CODING_SHARE:
        raise InputError(f"both sets seem to be mRNAs: {found}; correct or omit the second")
