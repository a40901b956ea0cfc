"""`lncfast train`: a model's file, and the report of its training."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lncfast.analysis.predict import DEFAULT_MODEL
from lncfast.analysis.records import read_records
from lncfast.engine.annotation import Annotation
from lncfast.engine.containers import unpack
from lncfast.engine.model import Model, ModelLike, load_model
from lncfast.engine.outputs import open_outputs
from lncfast.engine.sources import STANDARD_STREAM, Source, Sources, StrPath, require_files
from lncfast.errors import UsageError
from lncfast.training.classes.labelled_rnas import LabelledRna, read_labelled_rnas
from lncfast.training.classes.trainer import train_on_rnas
from lncfast.training.coding.methods import DEFAULT_METHOD, check_method
from lncfast.training.coding.trainer import Training, train_on_sets
from lncfast.training.coding.universal.proteins import own_words, with_own_words
from lncfast.training.data.sets import file_name
from lncfast.training.settings import Settings, Step


def train(
    coding: Source | Sources,
    noncoding: Source | Sources | None = None,
    *,
    genome: StrPath | None = None,
    any_splice_sites: bool = False,
    proteins: StrPath | Sequence[StrPath] = (),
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
    then replaces its lncRNAs. `any_splice_sites` is as for `predict`. `proteins` are FASTA files
    whose proteins the model is to know too.

    The model is saved if `output` is given. `variant` is for the method `rnacon`. `step` is told
    each step of the work as it starts. `report` gets a page of figures and plots.
    """
    check_method(method, variant)
    settings = Settings(genetic_code, seed, threads, step or Settings.step)
    name = _model_name(name, output)
    if genome is not None:
        coding = Annotation(coding, genome, any_splice_sites=any_splice_sites)
    mrnas = Sources.of(coding, shows_ids=False)
    others = None if noncoding is None else Sources.of(noncoding, shows_ids=False)
    if report is not None:
        # Now, so that a missing library is named before the work.
        from lncfast.reports.models import training_report
    protein_files = _files(proteins)
    if protein_files and method != DEFAULT_METHOD:
        raise UsageError(f"only the method {DEFAULT_METHOD} uses proteins; drop one option")
    paths = [*mrnas.paths, *(others.paths if others else []), *protein_files]
    with open_outputs({"model": output, "report": report}, paths) as outputs:
        words = own_words(protein_files) if protein_files else None
        training = train_on_sets(mrnas, others, settings, method, variant, name)
        if words:
            # Only now: they are likely those of the training mRNAs, which would all be known.
            training = replace(training, model=with_own_words(training.model, words))
        if output is not None:
            outputs["model"].write(training.model.file.to_bytes())
        if report is not None:
            outputs["report"].write(training_report(training))
    return training


def add_proteins(
    proteins: StrPath | Sequence[StrPath],
    *,
    model: ModelLike = DEFAULT_MODEL,
    output: StrPath | None = None,
    name: str | None = None,
) -> Model:
    """A copy of `model` that also knows the proteins of these FASTA files. Nothing is trained."""
    model, paths, name = load_model(model), _files(proteins), _model_name(name, output)
    with open_outputs({"model": output}, [*paths, *model.paths]) as outputs:
        model = with_own_words(model, own_words(paths)).changed(name=name)
        if output is not None:
            outputs["model"].write(model.file.to_bytes())
    return model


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
    settings = Settings(seed=seed, threads=threads, step=step or Settings.step)
    name = _model_name(name, output)
    if isinstance(rnas, Mapping):
        sources = {str(label): Sources(source, shows_ids=False) for label, source in rnas.items()}
        paths = [path for source in sources.values() for path in source.paths]
        known = [
            LabelledRna(sequence, label)
            for label, source in sources.items()
            for sequence in filter(None, read_records(source)["sequence"])
        ]
    else:
        paths = _files(rnas)
        known = read_labelled_rnas(paths)
    if report is not None:
        from lncfast.reports.models import class_training_report
    with open_outputs({"model": output, "report": report}, paths) as outputs:
        training = train_on_rnas(known, name, settings)
        if output is not None:
            outputs["model"].write(training.model.file.to_bytes())
        if report is not None:
            outputs["report"].write(class_training_report(training))
    return training.model


def _files(given: StrPath | Sequence[StrPath]) -> list[StrPath]:
    paths = [given] if isinstance(given, (str, os.PathLike)) else list(unpack(given)[1])
    require_files(paths)
    return paths


def _model_name(name: str | None, output: StrPath | None) -> str:
    """`name`, or else that of the file. Refuses an `output` from which no model can be loaded."""
    path = os.fspath(output or "")
    if path == STANDARD_STREAM or path.lower().endswith(".gz"):
        raise UsageError(f"{path}: a model is a plain file; give a name such as my.model")
    return name or (Path(file_name(path)).stem if path else "custom")
