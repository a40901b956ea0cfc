"""Trains a model for `classify` on the user's own RNAs and class names."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.analysis.records import Reading
from lncfast.engine.containers import unpack
from lncfast.engine.job import Job
from lncfast.engine.model import Model
from lncfast.engine.outputs import Output, open_outputs
from lncfast.engine.sources import Source, Sources, StrPath, require_files
from lncfast.errors import InputError
from lncfast.training.classes.fit import describe, fit_described
from lncfast.training.classes.labelled_rnas import OTHER, LabelledRna, decoys, read_labelled_rnas
from lncfast.training.coding.fitting import Settings, Step
from lncfast.training.coding.trainer import check_seed_and_output

MOST_CLASSES = 255
FEWEST_RNAS = 5


def train_classes(
    rnas: StrPath | Sequence[StrPath] | Mapping[str, Source],
    *,
    output: StrPath | None = None,
    report: StrPath | None = None,
    name: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    step: Step | None = None,
) -> Model:
    """Trains on files whose titles hold `class=NAME`, on a file a class, or on a dict of sources.

    The model is saved if `output` is given, and its `card` has its cross-validated accuracy.
    `report` gets an HTML page with the confusion matrix.
    """
    check_seed_and_output(seed, output)
    if isinstance(rnas, Mapping):
        sources = {str(label): Sources(source, shows_ids=False) for label, source in rnas.items()}
        paths = [path for source in sources.values() for path in source.paths]
        known = [
            LabelledRna(sequence, label)
            for label, source in sources.items()
            for sequence in filter(None, Job(source, Reading()).table()["sequence"])
        ]
    else:
        paths = [rnas] if isinstance(rnas, (str, os.PathLike)) else list(unpack(rnas)[1])
        require_files(paths)
        known = read_labelled_rnas(paths)
    with open_outputs({"model": output, "report": report}, paths) as outputs:
        name = name or (Path(output).stem if output else "custom")
        page, step = outputs.get("report"), step or Settings.step
        model = fit_classes(known, name, seed=seed, threads=threads, step=step, report=page)
        if output is not None:
            outputs["model"].write(model.file.to_bytes())
    return model


def fit_classes(
    rnas: Sequence[LabelledRna],
    name: str,
    *,
    further: Sequence[str] = (),
    seed: int = 0,
    threads: int | None = None,
    step: Step = Settings.step,
    report: Output | None = None,
) -> Model:
    """A model with its card. Shuffled copies join `other`, so that it can tell when none fits."""
    _check(rnas)
    if report:
        # Now, so that a missing library is named before the work.
        from lncfast.reports.models import class_training_report
    step(f"folding {len(rnas):,} RNAs and their decoys")
    rnas = [*rnas, *decoys(rnas, seed)]
    described = describe(rnas, threads)
    step("fitting and cross-validating")
    model, held_out = fit_described(rnas, described, further, seed)
    if report:
        report.write(class_training_report(name, model, rnas, held_out))
    return model.changed(name=name, card=write_class_card(name, model, rnas, held_out))


def _check(rnas: Sequence[LabelledRna]) -> None:
    clusters: dict[str, set[str]] = {}
    for rna in rnas:
        clusters.setdefault(rna.label, set()).add(rna.relatives)
    clusters.pop(OTHER, None)
    if not 2 <= len(clusters) <= MOST_CLASSES:
        raise InputError(
            f"training needs 2 to {MOST_CLASSES} classes besides {OTHER}, not {len(clusters)}; "
            "check the class names"
        )
    for label, distinct in clusters.items():
        if label.strip() in ("", ".") or not label.isprintable():
            raise InputError(f"{label!r} cannot name a class; choose another name")
        if len(distinct) < FEWEST_RNAS:
            raise InputError(
                f"class {label!r} needs {FEWEST_RNAS} distinct sequences or clusters, and has "
                f"{len(distinct)}; add some, or leave it out"
            )


def write_class_card(
    name: str, model: Model, rnas: Sequence[LabelledRna], held_out: NDArray[np.float32]
) -> str:
    """Markdown. It holds no date, so the same training gives the same bytes."""
    names = np.array(model.header["classes"])
    labels = np.array([rna.label for rna in rnas])
    is_named = held_out[:, :-1].max(axis=1) >= model.header["threshold"]
    is_right = names[held_out[:, :-1].argmax(axis=1)] == labels
    rows = [
        f"| {label} | {own.sum():,} | {is_right[own].mean():.3f} | "
        f"{(is_right & is_named)[own].mean():.3f} |"
        for label in names
        for own in [labels == label]
    ]
    of_decoys = is_named[[rna.is_decoy for rna in rnas]].mean()
    parts = [
        f"# {name}",
        f"Names {len(names)} classes of RNA. Method `rna-classes`, lncfast {_core.__version__}.",
        "## Expected sensitivity",
        "From cross-validation that keeps each cluster, or else each sequence, on one side.",
        "\n".join(["| Class | RNAs | As the likeliest | As `class` |", "|---|---|---|---|", *rows]),
        f"A class is named from a probability of {model.header['threshold']:g}, which "
        f"{of_decoys:.1%} of shuffled sequences reach.",
    ]
    return "\n\n".join(parts) + "\n"
