"""Trains a model for `classify` on the user's own RNAs and class names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.engine.model import Model
from lncfast.errors import InputError
from lncfast.training.classes.fit import class_features, fit_class_model
from lncfast.training.classes.labelled_rnas import OTHER, LabelledRna, decoys
from lncfast.training.settings import Settings, Step

MOST_CLASSES = 255
FEWEST_RNAS = 5


class ClassTraining(NamedTuple):
    """A model of classes, and the results of its cross-validation."""

    model: Model
    rnas: Sequence[LabelledRna]
    """Those that were given, and then the decoys."""
    likeliest: NDArray[np.intp]
    """For each RNA when held out, the number of its likeliest class besides `other`."""
    is_named: NDArray[np.bool_]
    """Whether that class was likely enough to be given."""


def train_on_rnas(
    rnas: Sequence[LabelledRna], name: str, settings: Settings, further: Sequence[str] = ()
) -> ClassTraining:
    """Shuffled copies join `other` as decoys, so that the model can tell when no class fits."""
    _check(rnas)
    settings.step(f"folding {len(rnas):,} RNAs and their decoys")
    rnas = [*rnas, *decoys(rnas, settings.seed)]
    features = class_features(rnas, settings.threads)
    settings.step("fitting and cross-validating")
    model, held_out = fit_class_model(rnas, features, further, settings.seed)
    classes, threshold = held_out[:, :-1], model.header["threshold"]
    training = ClassTraining(model, rnas, classes.argmax(axis=1), classes.max(axis=1) >= threshold)
    return training._replace(model=model.changed(name=name, card=_write_card(name, training)))


def fit_classes(
    rnas: Sequence[LabelledRna], name: str, further: Sequence[str], step: Step
) -> Model:
    """The model alone, with the default settings."""
    return train_on_rnas(rnas, name, Settings(step=step), further).model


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


def _write_card(name: str, training: ClassTraining) -> str:
    """Markdown. It holds no date, so the same training gives the same bytes."""
    model, rnas, likeliest, is_named = training
    names = np.array(model.header["classes"])
    labels = np.array([rna.label for rna in rnas])
    is_right = names[likeliest] == labels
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
