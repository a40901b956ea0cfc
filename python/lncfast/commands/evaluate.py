"""`lncfast evaluate`: a model's figures on labelled sets, and their report."""

from lncfast.analysis.evaluate import Evaluation, compare
from lncfast.analysis.predict import DEFAULT_MODEL, Prediction, Strand
from lncfast.engine.job import Progress
from lncfast.engine.model import ModelLike, load_model
from lncfast.engine.outputs import open_outputs
from lncfast.engine.sources import Source, Sources, StrPath


def evaluate(
    coding: Source | Sources,
    noncoding: Source | Sources,
    *,
    report: StrPath | None = None,
    model: ModelLike = DEFAULT_MODEL,
    strand: Strand = "auto",
    threshold: float | None = None,
    genetic_code: int | None = None,
    with_features: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Calls transcripts of known class, and compares. The keywords are those of `predict`.

    `with_features` keeps the features of the first transcripts of each class. `report` gets a
    page of figures and plots.
    """
    model = load_model(model)
    if report is not None:
        # Now, so that a missing library is named before the work.
        from lncfast.reports.models import evaluation_report
    mrnas, others = (Sources.of(source, shows_ids=False) for source in (coding, noncoding))
    work = Prediction(model, strand, threshold, genetic_code, with_features or report is not None)
    with open_outputs({"report": report}, [*mrnas.paths, *others.paths, *model.paths]) as outputs:
        evaluation = compare(mrnas, others, work, threads, progress)
        if report is not None:
            outputs["report"].write(evaluation_report(evaluation, model))
    return evaluation
