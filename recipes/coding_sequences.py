"""Fits the arrays `cds.*`: the networks that find the coding sequences of a coding strand."""

import csv
import gzip
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from broken_mrnas import Mrna, backwards, cut, fused, operon, window, with_indel, with_stop
from lncfast import Model, _core
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.perceptron import fit_perceptron
from lncfast.training.trees import Arrays
from transcripts import read_cds, read_transcripts, with_more_species

SEED = 0
# For each whole mRNA, what the broken copies of it weigh: the odds that a contig is of that kind.
CUT_ODDS, FUSED_ODDS, INDEL_ODDS, STOP_ODDS, OPERON_ODDS = 0.045, 0.75, 0.041, 0.002, 0.01
# The table holds the proteins of the training genes, so most copies have some or all hits hidden.
HIDDEN_SHARES = (0, 0, 0.6, 1)
# Without an annotation, a complete ORF of this length is taken for the CDS.
SURE_ORF = 450
MOST_OF_A_SPECIES = 3000
RIDGE = 10.0

Numbers = NDArray[Any]


class Candidates(NamedTuple):
    """A row for each candidate. `mrnas` numbers their sequences, and spans are half-open."""

    names: list[str]
    features: Numbers
    mrnas: Numbers
    spans: Numbers
    main_spans: Numbers


def fit_cds_finder(
    folder: Path, finder: Model, keeps: Callable[[Numbers], Numbers] = lambda groups: groups >= 0
) -> Model:
    """For a model with `orf.*` and `proteins.*`, from the groups in `folder` that it `keeps`."""
    random = np.random.default_rng(SEED)
    core, ids = read_transcripts(folder / "transcripts" / "train")
    data = with_more_species(core, folder / "transcripts" / "more")
    cds = read_cds(folder / "transcripts" / "cds.tsv.gz", "train", ids) - [1, 0]
    rows = np.flatnonzero(core.is_coding & (cds[:, 1] > 0) & keeps(core.groups))
    annotated = [Mrna(core.sequences[row], (tuple(cds[row]),)) for row in rows]
    mrnas = annotated + _sure_mrnas(data[data.is_coding & keeps(data.groups)], finder, random)
    arrays = _fit_starts(annotated, finder, random)
    arrays |= _fit_joins(mrnas, finder, random)
    arrays |= _fit_coding(mrnas, core[~core.is_coding & keeps(core.groups)], finder, random)
    arrays |= _fit_translation(folder, core[keeps(core.groups)], ids[keeps(core.groups)], finder)
    return Model.from_parts({}, arrays)


def _sure_mrnas(data: Dataset, finder: Model, random: np.random.Generator) -> list[Mrna]:
    """Some mRNAs of every species, whose likeliest ORF is long and complete."""
    task = _core.universal_feature_task(finder.file, 1, False, 0)
    found = measure(data.sequences, task, None)
    is_sure = (found["orf_length"] >= SURE_ORF) & (
        found["orf_has_start"] * found["orf_has_stop"] > 0
    )
    rows = [
        random.permutation(np.flatnonzero(is_sure & (data.species == own)))
        for own in np.unique(data.species)
    ]
    sequences = data.sequences[np.concatenate([own[:MOST_OF_A_SPECIES] for own in rows])]
    starts = _candidates("starts", sequences, finder, [0])
    numbers, firsts = np.unique(starts.mrnas, return_index=True)
    spans = starts.main_spans[firsts].tolist()
    return [Mrna(sequences[at], (tuple(span),)) for at, span in zip(numbers, spans, strict=True)]


def _candidates(
    kind: str,
    sequences: Sequence[str] | Numbers,
    finder: Model,
    hidden: Sequence[float] = HIDDEN_SHARES,
) -> Candidates:
    """The sequences take the `hidden` shares in turn."""
    parts = []
    for turn, share in enumerate(hidden):
        numbers = np.arange(turn, len(sequences), len(hidden))
        task = _core.cds_candidate_task(finder.file, kind, share)
        table = measure(np.array(sequences, object)[numbers], task, None)
        spans = [
            np.column_stack([table[f"{own}start"], table[f"{own}end"]]) for own in ("", "main_")
        ]
        parts.append((table.matrix, numbers[table["id"].astype(np.intp)], *spans))
    return Candidates(table.matrix_columns, *map(np.concatenate, zip(*parts, strict=True)))


def _of_copies(
    kind: str, copies: Sequence[tuple[float, list[Mrna]]], finder: Model
) -> tuple[Candidates, Numbers, Numbers]:
    """The candidates of sets of copies that each have a weight, their true pieces, and weights."""
    mrnas = [mrna for _, own in copies for mrna in own]
    weights = np.concatenate([np.full(len(own), weight / len(own)) for weight, own in copies])
    pieces = np.array([[*mrna.pieces, (0, 0), (0, 0), (0, 0)][:3] for mrna in mrnas])
    found = _candidates(kind, [mrna.sequence for mrna in mrnas], finder)
    return found, pieces[found.mrnas], weights[found.mrnas]


def _shared(spans: Numbers, pieces: Numbers) -> Numbers:
    """The bases of each span that lie in each of its true pieces, in the same frame."""
    starts, ends = spans[:, None, 0], spans[:, None, 1]
    shared = np.minimum(ends, pieces[..., 1]) - np.maximum(starts, pieces[..., 0])
    return shared.clip(0) * ((starts - pieces[..., 0]) % 3 == 0)


def _network(name: str, found: Candidates, labels: Numbers, weights: Numbers) -> Arrays:
    # Two perceptrons see half of the sequences each, and the core gets their mean.
    folds = found.mrnas // len(HIDDEN_SHARES) % 2
    labels = labels.astype(np.intp)
    arrays, _ = fit_perceptron(
        found.features,
        labels,
        weights,
        folds,
        SEED,
        name=name,
        units=16,
        penalty=0.01,
        steps=25_000,
    )
    return arrays | _feature_names(name, found)


def _feature_names(name: str, found: Candidates) -> Arrays:
    return {f"{name}.features": np.frombuffer(" ".join(found.names).encode(), np.uint8)}


def _pairs(mrnas: list[Mrna], random: np.random.Generator) -> zip:
    return zip(mrnas, (mrnas[at] for at in random.permutation(len(mrnas))), strict=True)


def _fit_starts(annotated: list[Mrna], finder: Model, random: np.random.Generator) -> Arrays:
    long = [mrna for mrna in annotated if np.diff(mrna.pieces[0]) >= 300]
    bare = [Mrna(s[a:b], ((0, b - a),)) for s, ((a, b),) in annotated[::5]]
    copies = [
        (1, [mrna for mrna in annotated for _ in HIDDEN_SHARES]),
        (0.02, bare),
        (CUT_ODDS, [cut(mrna, random) for mrna in long * 4]),
        (0.05, [fused(*pair) for pair in _pairs(annotated, random)]),
    ]
    found, pieces, weights = _of_copies("starts", copies, finder)
    # An open end may lose a few bases with the trimmed head.
    is_open = found.features[:, found.names.index("is_open")] > 0
    is_start = (found.spans[:, :1] == pieces[..., 0]) | (is_open[:, None] & (pieces[..., 0] < 3))
    labels = (is_start & (_shared(found.spans, pieces) > 0)).any(axis=1)
    has_one = np.bincount(found.mrnas, labels)[found.mrnas] == 1
    return _network("cds.starts", found, labels, weights * has_one)


def _fit_joins(mrnas: list[Mrna], finder: Model, random: np.random.Generator) -> Arrays:
    long = [mrna for mrna in mrnas if np.diff(mrna.pieces[0]) >= 300]
    # Near its ends, splicing changes a CDS's frame more often than an error does. An error there
    # also spoils less of the protein, so most of these lie further in.
    shifted = [with_indel(mrna, random, margin) for margin in (0.2, 0.25) for mrna in long]
    shifted += [with_indel(mrna, random) for mrna in long[::3]]
    genes = [operon(*pair, random) for pair in _pairs(long[::4], random)]
    copies = [
        (1, mrnas * 3 + [window(mrna, random) for mrna in long]),
        (INDEL_ODDS, shifted + [with_indel(mrna, random) for mrna in shifted[::4]]),
        (STOP_ODDS, [with_stop(mrna, random) for mrna in long[::3]]),
        (OPERON_ODDS, genes),
    ]
    found, pieces, weights = _of_copies("joins", copies, finder)
    is_operon = found.mrnas >= sum(len(own) for _, own in copies) - len(genes)
    is_in_cds = _shared(found.main_spans, pieces).sum(axis=1) > 0
    labels = (_shared(found.spans, pieces).sum(axis=1) >= 30) & ~is_operon
    return _network("cds.joins", found, labels, weights * is_in_cds)


def _fit_coding(
    mrnas: list[Mrna], lncrnas: Dataset, finder: Model, random: np.random.Generator
) -> Arrays:
    parts = [window(mrna, random) for mrna in mrnas]
    copies = [
        (1, mrnas * 2),
        (FUSED_ODDS, [fused(*pair) for own in (mrnas, parts) for pair in _pairs(own, random)]),
        # Neighbouring genes are as often on opposite strands.
        (FUSED_ODDS / 2, [fused(one, backwards(other)) for one, other in _pairs(mrnas, random)]),
        (
            FUSED_ODDS / 2,
            [fused(backwards(one), other) for one, other in _pairs(mrnas[::2], random)],
        ),
        (OPERON_ODDS, [operon(*pair, random) for pair in _pairs(mrnas[::4], random)]),
    ]
    found, pieces, weights = _of_copies("further_orfs", copies, finder)
    labels = _shared(found.spans, pieces).sum(axis=1) >= 0.4 * np.diff(found.spans)[:, 0]
    # `orfs --all` asks about ORFs that are not promising too, and nearly none of those codes.
    plain = [mrna.sequence for mrna in mrnas[::30]], lncrnas.sequences[::30]
    others = [
        _candidates(kind, own, finder)
        for kind, own in zip(("mrna_orfs", "lncrna_orfs"), plain, strict=True)
    ]
    extra = sum(len(own.mrnas) for own in others)
    joined = (
        np.concatenate(column)
        for column in zip(*(own[1:] for own in (found, *others)), strict=True)
    )
    weights = np.append(weights, np.full(extra, 0.1 * weights.sum() / extra))
    return _network(
        "cds.coding", Candidates(found.names, *joined), np.append(labels, [False] * extra), weights
    )


def read_translated(folder: Path, split: str) -> dict[str, set[int]]:
    """For each transcript with a Ribo-seq ORF, where those end."""
    ends: dict[str, set[int]] = {}
    with gzip.open(folder / "transcripts" / "riboseq_orfs.tsv.gz", "rt") as text:
        for row in csv.DictReader(text, delimiter="\t"):
            if row["split"] == split:
                ends.setdefault(row["id"], set()).add(int(row["end"]))
    return ends


def _fit_translation(folder: Path, data: Dataset, ids: Numbers, finder: Model) -> Arrays:
    """A linear score by which a lncRNA's translated ORF outranks its others."""
    ends = read_translated(folder, "train")
    rows = np.flatnonzero(~data.is_coding & [name in ends for name in ids])
    found = _candidates("lncrna_orfs", data.sequences[rows], finder, [0])
    orfs = zip(ids[rows[found.mrnas]], found.spans[:, 1], strict=True)
    is_translated = np.array([end in ends[name] for name, end in orfs])
    # Isoforms share their ORFs, so a gene with many counts for less than they would.
    weights = np.bincount(data.groups[rows])[data.groups[rows]] ** -0.5
    weights *= np.bincount(found.mrnas, is_translated, len(rows)) > 0
    spread = found.features.std(axis=0, dtype=np.float64) + 1e-3
    features = (found.features - found.features.mean(axis=0)) / spread

    def cross_entropy(slopes: Numbers) -> tuple[float, Numbers]:
        odds = np.exp(features @ slopes)
        every, right = (
            np.bincount(found.mrnas, own, len(rows)) + 1e-12 for own in (odds, odds * is_translated)
        )
        by_orf = odds * (1 / every[found.mrnas] - is_translated / right[found.mrnas])
        loss, gradient = weights @ np.log(every / right), (weights[found.mrnas] * by_orf) @ features
        return loss + RIDGE * slopes @ slopes / 2, gradient + RIDGE * slopes

    slopes = minimize(cross_entropy, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x / spread
    # Two rectified units of opposite sign make a linear one. Each layer starts with its biases.
    layers = {"hidden": np.outer([0, *slopes], [1, -1]), "output": np.array([0, 1, -1])}
    arrays = {f"cds.translation.{name}": own.astype(np.float32) for name, own in layers.items()}
    return arrays | _feature_names("cds.translation", found)
