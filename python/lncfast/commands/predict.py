"""`lncfast predict`: the calls, and the files that follow from them."""

from collections.abc import Callable
from typing import Annotated, Any, TypedDict, Unpack

from lncfast.analysis.predict import MIN_LENGTH, Prediction, PredictOptions
from lncfast.engine.job import TABLE, Job, Progress, Summary
from lncfast.engine.sources import Source, StrPath
from lncfast.errors import InputError


class RecordFiles(TypedDict, total=False):
    """The files that the core fills. Each line is a keyword, an option with its help, and the
    name of the core's stream."""

    lncrna: Annotated[StrPath | None, "FASTA of the long non-coding transcripts"]
    mrna: Annotated[StrPath | None, "FASTA of the coding transcripts"]
    cds: Annotated[StrPath | None, "FASTA of their coding sequences"]
    proteins: Annotated[StrPath | None, "FASTA of their proteins"]
    gtf: Annotated[
        StrPath | None, "the annotation's transcripts with their calls, and the CDS of coding ones"
    ]


class WriteOptions(PredictOptions, RecordFiles):
    """The further keywords of `write_predictions`."""


RECORD_FILES = {name: hint.__metadata__[0] for name, hint in RecordFiles.__annotations__.items()}


def write_predictions(
    source: Source,
    output: StrPath | None = None,
    *,
    summary: StrPath | None = None,
    report: StrPath | None = None,
    min_length: int = MIN_LENGTH,
    min_exons: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[WriteOptions],
) -> Summary:
    """Like `predict`, into files: this is `lncfast predict`.

    `output` gets the table, and `RecordFiles` lists the keywords for FASTA and GTF files. A lncRNA
    is a non-coding record of `min_length` or more. With an annotation, it also needs `min_exons`
    and a gene with no coding isoform. `summary` gets the counts and settings, as JSON for MultiQC.
    `report` gets an HTML page of counts and plots.
    """
    settings: dict[str, Any] = dict(options)
    files = {name: path for name in RECORD_FILES if (path := settings.pop(name, None)) is not None}
    readers = {"ids": _id_checker()} if options.get("format") == "cpat" else {}
    if report is not None:
        from lncfast.reports.runs import PredictionReport

        page = PredictionReport()
        readers["measures"] = page.read_measures
    streams = (*files, *readers)
    work = Prediction(min_length=min_length, min_exons=min_exons, streams=streams, **settings)
    job = Job(work.sources(source), work, threads, progress=progress)
    paths = {TABLE: output, **files, "summary": summary, "report": report}
    with job.open_outputs(paths, *work.models) as outputs:
        done = job.write(outputs, readers)
        if summary is not None:
            from lncfast.commands.multiqc import summary_json

            outputs["summary"].write(summary_json(summary, job.sources, work, done))
        if report is not None:
            outputs["report"].write(page.to_bytes(job, work))
    return done


def _id_checker() -> Callable[[bytes], None]:
    """Takes ids, one a line, and refuses the first that R could not use as a row's name."""
    seen = {b""}

    def check(ids: bytes) -> None:
        for name in ids.splitlines():
            if name in seen:
                raise InputError(
                    f"the id {name.decode(errors='replace')!r} is empty or repeated, and CPAT's "
                    "table needs unique ids; rename the record, or choose another format"
                )
            seen.add(name)

    return check
