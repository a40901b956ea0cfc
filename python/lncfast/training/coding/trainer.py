"""Trains a model that tells coding from non-coding."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lncfast.analysis.evaluate import SAMPLE_ROWS, Evaluation, FeatureSample
from lncfast.analysis.predict import Prediction
from lncfast.engine.annotation import Annotation
from lncfast.engine.model import Model
from lncfast.engine.outputs import open_outputs
from lncfast.engine.sources import STANDARD_STREAM, Source, Sources, StrPath
from lncfast.errors import UsageError
from lncfast.methods import DEFAULT_METHOD, METHODS, RNACON_VARIANTS
from lncfast.training.coding.card import expectation, write_card
from lncfast.training.coding.cutoffs import Cutoffs, choose_cutoffs
from lncfast.training.coding.fitting import Fit, Settings, Step
from lncfast.training.coding.lncrnapred.fit import fit_lncrnapred
from lncfast.training.coding.lncrnapred.fsc import fsc_scores
from lncfast.training.coding.rnacon import fit_rnacon
from lncfast.training.coding.universal.fit import fit_universal
from lncfast.training.data.biotypes import read_annotation
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.data.sets import Prepared, file_name, prepare, read_set, without_short
from lncfast.training.data.synthetic import LOOK_ALIKE_MARGIN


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


def train(
    coding: Source | Sources,
    noncoding: Source | Sources | None = None,
    *,
    genome: StrPath | None = None,
    any_splice_sites: bool = False,
    output: StrPath | None = None,
    report: StrPath | None = None,
    method: str = DEFAULT_METHOD,
    variant: str | None = None,
    name: str | None = None,
    genetic_code: int = 1,
    seed: int = 0,
    threads: int | None = None,
    step: Step | None = None,
) -> Training:
    """Trains on mRNAs or bare CDSs, with or without non-coding transcripts.

    With `genome`, `coding` is the path of an annotation, whose biotypes give both sets; `noncoding`
    then replaces its lncRNAs. `any_splice_sites` is as for `predict`.

    The model is saved if `output` is given. `variant` is for the method `rnacon`. `step` is told
    each step of the work as it starts. `report` gets a page of figures and plots.
    """
    settings = Settings(genetic_code, seed, threads, step or Settings.step)
    _check_options(method, variant, seed, output)
    if genome is not None:
        source = coding.paths if isinstance(coding, Sources) else coding
        coding = Annotation(source, genome, any_splice_sites=any_splice_sites)
    sources = [Sources.of(s, shows_ids=False) for s in (coding, noncoding) if s is not None]
    if report is not None:
        # Now, so that a missing library is named before the work.
        from lncfast.reports.models import training_report
    with open_outputs(
        {"model": output, "report": report}, [p for s in sources for p in s.paths]
    ) as outputs:
        settings.step("reading the transcripts")
        data, notes, made_up = _read(sources, settings, method)
        name = name or (Path(file_name(output)).stem if output else "custom")
        fit = fit_method(data, settings, method, variant)
        training = finish(fit, data, settings, name, notes, made_up)
        if output is not None:
            outputs["model"].write(training.model.file.to_bytes())
        if report is not None:
            outputs["report"].write(training_report(training))
    return training


def _read(sources: list[Sources], settings: Settings, method: str) -> Prepared:
    notes: list[str] = []
    if isinstance(sources[0], Annotation):
        mrnas, others = read_annotation(sources[0], settings.threads, notes)
    else:
        mrnas, others = read_set(sources[0], "coding", settings.threads), None
    if len(sources) > 1:
        others = read_set(sources[1], "non-coding", settings.threads)
        if method != "rnacon":
            others = without_short(others, notes)
    prepared = prepare(mrnas, others, settings)
    return prepared._replace(notes=notes + prepared.notes)


def fit_method(data: Dataset, settings: Settings, method: str, variant: str | None = None) -> Fit:
    """Fits and cross-validates one of `METHODS`."""
    if method == "rnacon":
        return fit_rnacon(data, settings, variant or "k3")
    if method == "lncrnapred":
        return fit_lncrnapred(data, settings)
    model, held_out = fit_universal(data, settings)
    return Fit(model, held_out, importance=_shares_of_splits(model))


def _shares_of_splits(model: Model) -> dict[str, float]:
    names = model.header["features"]
    nodes = np.concatenate([a for name, a in model.arrays().items() if name.endswith(".feature")])
    counts = np.bincount(nodes[nodes >= 0], minlength=len(names))
    return dict(zip(names, (counts / max(counts.sum(), 1)).tolist(), strict=True))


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


def _check_options(method: str, variant: str | None, seed: int, output: StrPath | None) -> None:
    if method not in METHODS:
        raise UsageError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if variant is not None and (method != "rnacon" or variant not in RNACON_VARIANTS):
        raise UsageError(f"a variant needs the method rnacon, and is {', '.join(RNACON_VARIANTS)}")
    check_seed_and_output(seed, output)


def check_seed_and_output(seed: int, output: StrPath | None) -> None:
    """Refuses what no trainer can use."""
    if not 0 <= seed < 2**32:
        raise UsageError(f"seed must be from 0 to {2**32 - 1}, not {seed}")
    path = os.fspath(output or "")
    if path == STANDARD_STREAM or path.lower().endswith(".gz"):
        raise UsageError(f"{path}: a model is a plain file; give a name such as my.model")
