"""Coding or non-coding."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict, Unpack

from lncfast import _core
from lncfast.analysis.classify import DEFAULT_MODEL as DEFAULT_CLASS_MODEL
from lncfast.commands.multiqc import summary_json
from lncfast.engine.annotation import Annotation
from lncfast.engine.job import TABLE, Job, Progress, Sink, Summary, Work
from lncfast.engine.model import ModelLike, ShippedName, load_model
from lncfast.engine.outputs import open_outputs
from lncfast.engine.sources import Source, Sources, StrPath
from lncfast.engine.table import Table
from lncfast.errors import InputError, UsageError

DEFAULT_MODEL = ShippedName("universal")
MIN_LENGTH = 200
Strand: TypeAlias = Literal["auto", "forward", "both"]
Format: TypeAlias = Literal["lncfast", "cpc2", "cpat"]


class PredictOptions(TypedDict, total=False):
    """The keywords that `predict`, `iter_predict` and `write_predictions` share."""

    model: ModelLike
    """A shipped model's name, a model file, or a loaded model."""
    strand: Strand
    """`auto` follows the orientation of each input, or trusts an annotation's strands."""
    threshold: float | None
    """The least probability that is called coding; by default, the model's."""
    genetic_code: int | None
    """An NCBI table number; by default, the model's."""
    with_features: bool
    """Whether to append the model's features."""
    genome: StrPath | None
    """A FASTA file. With it, the source is the path of a GTF, GFF3 or BED file."""
    reference: StrPath | None
    """An annotation of the known genes, against which transcripts are placed."""
    any_splice_sites: bool
    """Whether to accept a genome in which hardly any intron has canonical ends."""
    format: Format
    """The table's columns: our own, or a peer's, which have no row for an unscored record."""
    classify: bool
    """Whether to name non-coding records, and keep housekeeping RNAs out of the lncRNAs."""
    class_model: ModelLike | None
    """The model that names them, which implies `classify`; by default, `rna-classes`."""


@dataclass
class Prediction(Work):
    """The work of `predict`."""

    model: ModelLike = DEFAULT_MODEL
    strand: str = "auto"
    threshold: float | None = None
    genetic_code: int | None = None
    with_features: bool = False
    genome: StrPath | None = None
    reference: StrPath | None = None
    any_splice_sites: bool = False
    format: str = "lncfast"
    classify: bool = False
    class_model: ModelLike | None = None
    min_length: int = MIN_LENGTH
    min_exons: int = 1
    streams: tuple[str, ...] = ()
    """The files to fill beside the table, by the names of their keywords."""

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"threshold must be from 0 to 1, not {self.threshold}")
        if not 0 <= self.min_length <= sys.maxsize:
            raise UsageError(f"the least length must be 0 or more, not {self.min_length}")
        if not 1 <= self.min_exons <= sys.maxsize:
            raise UsageError(f"the least number of exons must be 1 or more, not {self.min_exons}")
        if self.with_features and self.format != "lncfast":
            raise UsageError(f"the {self.format} table has no room for features; drop one option")
        if self.genome is None and (self.reference or self.min_exons > 1 or "gtf" in self.streams):
            raise UsageError(
                "--reference, --gtf and --min-exons need an annotation as the input, with --genome"
            )
        self.model = load_model(self.model)
        self.genetic_code = self.code
        self.classify = self.classify or self.class_model is not None
        if self.classify and self.format != "lncfast" and not {"lncrna", "gtf"} & {*self.streams}:
            raise UsageError(f"the {self.format} table has no room for classes; drop one option")
        if self.classify:
            self.class_model = load_model(self.class_model or DEFAULT_CLASS_MODEL)

    @property
    def classifier(self) -> _core.ClassModel | None:
        """The core's model that names classes, if any."""
        if self.class_model is None:
            return None
        return load_model(self.class_model).evaluator(_core.ClassModel)

    @property
    def code(self) -> int:
        """The genetic code that was asked for, or else the model's."""
        asked = self.genetic_code
        return load_model(self.model).genetic_code if asked is None else asked

    def task(self) -> _core.Task:
        model = load_model(self.model)
        return _core.predict_task(
            model.evaluator(_core.CodingModel),
            strand=self.strand,
            threshold=model.header["threshold"] if self.threshold is None else self.threshold,
            genetic_code=self.code,
            has_annotation=self.genome is not None,
            has_reference=self.reference is not None,
            classifier=self.classifier,
            min_length=self.min_length,
            min_exons=self.min_exons,
            format=self.format,
            with_features=self.with_features,
            files=self.streams,
        )

    @property
    def has_own_columns(self) -> bool:
        return self.format == "lncfast"

    def warning(self, counts: Counter[str]) -> str | None:
        if not counts["may_be_reversed_mrna"]:
            return None
        return (
            f"{counts['may_be_reversed_mrna']:,} of the noncoding records clearly code in reverse, "
            "and no mRNAs show whether those are antisense lncRNAs or reversed mRNAs, so they are "
            "left out of the lncRNAs; pass --strand forward if the input is oriented, or --strand "
            "both if it is not"
        )

    def header(self, columns: list[str]) -> list[str]:
        # R takes the column that has no name for the rows' names.
        return columns[1:] if self.format == "cpat" else columns

    def sources(self, source: Source | Sources) -> Source | Sources:
        """What a job reads for `source`."""
        if self.genome is None or isinstance(source, Sources):
            return source
        return Annotation(
            source, self.genome, self.reference, any_splice_sites=self.any_splice_sites
        )


class _UniqueIds:
    """Takes ids, one a line, and refuses the first that R could not use as a row's name."""

    gzipped = False

    def __init__(self) -> None:
        self._seen = {b""}

    def write(self, content: bytes) -> None:
        for name in content.splitlines():
            if name in self._seen:
                raise InputError(
                    f"the id {name.decode(errors='replace')!r} is empty or repeated, and CPAT's "
                    "table needs unique ids; rename the record, or choose another format"
                )
            self._seen.add(name)

    write_packed = write


def predict(
    source: Source, *, threads: int | None = None, **options: Unpack[PredictOptions]
) -> Table:
    """Calls every record of `source` coding or non-coding, and finds its likeliest ORF.

    A source is a path, several paths, a sequence, a list or dict of sequences, FASTA text or
    Biopython records. `PredictOptions` lists the other keywords.
    """
    work = Prediction(**options)
    return Job(work.sources(source), work, threads).table()


def iter_predict(
    source: Source | Sources,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[PredictOptions],
) -> Iterator[Table]:
    """Like `predict`, in batches: memory does not grow with the source."""
    work = Prediction(**options)
    return Job(work.sources(source), work, threads, progress=progress).tables()


def write_predictions(
    source: Source,
    output: StrPath | None = None,
    *,
    lncrna: StrPath | None = None,
    mrna: StrPath | None = None,
    cds: StrPath | None = None,
    proteins: StrPath | None = None,
    gtf: StrPath | None = None,
    summary: StrPath | None = None,
    report: StrPath | None = None,
    min_length: int = MIN_LENGTH,
    min_exons: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[PredictOptions],
) -> Summary:
    """Like `predict`, into files: this is `lncfast predict`.

    `output` gets the table. `lncrna` gets the non-coding records of `min_length` or more, `mrna`
    the coding ones, `cds` their ORFs and `proteins` the translations, all as FASTA. With an
    annotation, a lncRNA also needs `min_exons` and a gene with no coding isoform, and `gtf` gets
    the transcripts with their calls. `summary` gets the counts and settings, as JSON for MultiQC.
    `report` gets an HTML page of counts and plots.
    """
    files = {"lncrna": lncrna, "mrna": mrna, "cds": cds, "proteins": proteins, "gtf": gtf}
    checks: dict[str, Sink] = {"ids": _UniqueIds()} if options.get("format") == "cpat" else {}
    if report is not None:
        from lncfast.reports.runs import PredictionReport

        checks["measures"] = page = PredictionReport()
    streams = (*(name for name, path in files.items() if path is not None), *checks)
    work = Prediction(min_length=min_length, min_exons=min_exons, streams=streams, **options)
    job = Job(work.sources(source), work, threads, progress=progress)
    model = load_model(work.model)
    class_model = load_model(work.class_model) if work.class_model else None
    inputs = [*job.sources.paths, *model.paths, *(class_model.paths if class_model else [])]
    paths = {TABLE: output, **files, "summary": summary, "report": report}
    with open_outputs(paths, inputs) as outputs:
        done = job.write({**outputs, **checks})
        if summary is not None:
            read = job.sources.paths[: None if work.genome is None else 1]
            settings = {k: v for k, v in vars(work).items() if k not in ("model", "streams")}
            settings["class_model"] = class_model and class_model.name
            outputs["summary"].write(summary_json(summary, read, model, settings, done))
        if report is not None:
            outputs["report"].write(page.to_bytes(job, work, done))
        return done
