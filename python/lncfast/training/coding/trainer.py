"""Trains a model that tells coding from non-coding."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
from numpy.typing import NDArray

from lncfast.analysis.evaluate import SAMPLE_ROWS, Evaluation, FeatureSample
from lncfast.analysis.predict import Prediction
from lncfast.engine.annotation import Annotation
from lncfast.engine.model import Model
from lncfast.engine.sources import Sources
from lncfast.training.coding.card import expectation, write_card
from lncfast.training.coding.cutoffs import Cutoffs, choose_cutoffs
from lncfast.training.coding.fitting import Fit
from lncfast.training.coding.lncrnapred.fsc import fsc_scores
from lncfast.training.coding.methods import METHODS
from lncfast.training.data.biotypes import read_annotation
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.data.sets import prepare, read_set, without_short
from lncfast.training.data.synthetic import LOOK_ALIKE_MARGIN
from lncfast.training.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """A trained model, and what was learnt about it. `str()` gives its expected accuracy."""

    model: Model
    evaluation: Evaluation
    """Every transcript's label and held-out probability, and a sample of the features."""
    fsc: Mapping[str, float]
    """Each candidate feature's score by the feature score criterion."""
    importance: Mapping[str, float]
    """By out-of-bag permutation for `lncrnapred`, and by share of splits for `universal`."""
    som_counts: Mapping[str, NDArray[np.intp]]
    """For `coding` and `noncoding`, the transcripts at each neuron, if the method has a map."""
    notes: Sequence[str]
    """What was done to the sets."""
    made_up_noncoding: bool

    def __str__(self) -> str:
        return expectation(self.model, self.evaluation, self.made_up_noncoding)

    def __repr__(self) -> str:
        return f"<lncfast.Training of {self.model!r}>"


def train_on_sets(
    coding: Sources,
    noncoding: Sources | None,
    settings: Settings,
    method: str,
    variant: str | None = None,
    name: str = "custom",
) -> Training:
    """Reads, checks and groups the sets, and fits a model. `coding` may be an `Annotation`."""
    settings.step("reading the transcripts")
    notes: list[str] = []
    if isinstance(coding, Annotation):
        mrnas, others = read_annotation(coding, settings.threads, notes)
    else:
        mrnas, others = read_set(coding, "coding", settings.threads), None
    if noncoding is not None:
        others = read_set(noncoding, "non-coding", settings.threads)
        if not METHODS[method].keeps_short_rnas:
            others = without_short(others, notes)
    data = prepare(mrnas, others, settings, notes)
    fit = fit_method(data, settings, method, variant)
    return finish(fit, data, settings, name, notes, made_up_noncoding=others is None)


def fit_method(data: Dataset, settings: Settings, method: str, variant: str | None = None) -> Fit:
    """Fits and cross-validates one of `METHODS`."""
    fit: Callable[..., Fit] = resolve_name(f"{__package__}.{METHODS[method].fit}")
    return fit(data, settings) if variant is None else fit(data, settings, variant=variant)


def finish(
    fit: Fit,
    data: Dataset,
    settings: Settings,
    name: str,
    notes: Sequence[str] = (),
    made_up_noncoding: bool = False,
    cutoffs: Cutoffs | None = None,
) -> Training:
    """Gives a fitted model its cutoffs, its name and its card. Cutoffs are chosen unless given."""
    settings.step("choosing the cutoff")
    margin = LOOK_ALIKE_MARGIN if made_up_noncoding else 0
    cutoffs = cutoffs or choose_cutoffs(data.is_coding, fit.held_out, margin=margin)
    model = fit.model.changed(
        **cutoffs._asdict(), name=name, genetic_code=settings.genetic_code, seed=settings.seed
    )
    some = data[data.sample(SAMPLE_ROWS, settings.seed)]
    work = Prediction(model, "forward", genetic_code=settings.genetic_code, with_features=True)
    rows = measure(some.sequences, work.task(), settings.threads).matrix
    sample = FeatureSample(model.header["features"], rows, some.is_coding)
    threshold = model.header["threshold"]
    held_out = Evaluation(data.is_coding, fit.held_out, threshold, name, features=sample)
    card = write_card(model, data, notes, expectation(model, held_out, made_up_noncoding))
    fsc = fit.fsc or dict(zip(sample.names, fsc_scores(rows, some.is_coding).tolist(), strict=True))
    return Training(
        model.changed(card=card),
        held_out,
        fsc,
        fit.importance,
        fit.som_counts,
        notes,
        made_up_noncoding,
    )
