"""`lncfast predict`: the calls, and the files that follow from them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, Unpack

from lncfast.analysis.predict import Prediction, PredictOptions
from lncfast.commands.genes import GeneTable, LncrnaGenes
from lncfast.engine.job import TABLE, Job, Progress, Summary
from lncfast.engine.sources import Source, Sources, StrPath
from lncfast.errors import InputError

if TYPE_CHECKING:
    from lncfast.reports.catalogue import CatalogueReport


class RecordFiles(TypedDict, total=False):
    """The keywords of `write_predictions` that each take the path of a further file."""

    # Each line also gives the command line its option and help, and names the core's stream.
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
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[WriteOptions],
) -> Summary:
    """Like `predict`, into files: this is `lncfast predict`.

    `output` gets the table, and `RecordFiles` lists the keywords for FASTA and GTF files.
    `summary` gets the counts and settings, as JSON for MultiQC. `report` gets an HTML page of
    counts and plots.
    """
    settings: dict[str, Any] = dict(options)
    files = {name: settings.pop(name, None) for name in RECORD_FILES}
    paths = {TABLE: output, **files, "summary": summary, "report": report}
    page = None
    if report is not None:
        from lncfast.reports.runs import PredictionReport

        page = PredictionReport()
    return write_run(source, paths, settings, page, threads, progress)


def write_run(
    source: Source | Sources,
    paths: Mapping[str, StrPath | None],
    settings: dict[str, Any],
    page: CatalogueReport | None,
    threads: int | None,
    progress: Progress | None,
) -> Summary:
    """Fills `paths`, which are named after the core's streams, or `summary` and `report`."""
    wanted = [name for name, path in paths.items() if path is not None]
    readers = dict(page.readers) if page else {}
    if settings.get("format") == "cpat":
        readers["ids"] = _id_checker()
    if {"lncrna", "summary", "report"}.intersection(wanted):
        settings = settings | {"select_lncrnas": True}
    lncrna_genes = LncrnaGenes()
    readers["lncrna_gene_numbers"] = lncrna_genes.read
    files = [name for name in wanted if name not in (TABLE, "summary", "report")]
    work = Prediction.of(source, settings, streams=(*files, *readers))
    job = Job(work.sources(source), work, threads, progress=progress)
    with job.open_outputs(paths, *work.models) as opened:
        outputs = dict(opened)
        if genes := "genes" in outputs and GeneTable(outputs.pop("genes"), work):
            readers["genes"] = lambda rows: genes.read(rows, "records_with_genes" in job.counts)
        done = job.write(outputs, readers)
        if genes:
            genes.finish()
        if "records_with_genes" in done.counts:
            done.counts["lncrna_genes"] = len(lncrna_genes)
        if summary := paths.get("summary"):
            from lncfast.commands.multiqc import summary_json

            outputs["summary"].write(summary_json(summary, job.sources, work, done))
        if page:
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
