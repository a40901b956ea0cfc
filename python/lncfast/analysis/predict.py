"""Coding or non-coding."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

from lncfast import _core
from lncfast.analysis.classify import DEFAULT_MODEL as DEFAULT_CLASS_MODEL
from lncfast.analysis.genes import FastaGenes, find_coding_genes
from lncfast.analysis.lncrnas import LncrnaRules, RuleOptions
from lncfast.engine.annotation import Annotation, genome_of
from lncfast.engine.job import Job, Progress, Work
from lncfast.engine.model import Model, ModelLike, ShippedName, load_model
from lncfast.engine.sources import Source, Sources, StrPath
from lncfast.engine.table import Table
from lncfast.errors import UsageError

DEFAULT_MODEL = ShippedName("universal")
type Strand = Literal["auto", "forward", "both"]
type Format = Literal["lncfast", "cpc2", "cpat"]


class CallingOptions(TypedDict, total=False):
    """The keywords of every function that calls records coding or non-coding."""

    model: ModelLike
    """A shipped model's name, a model file, or a loaded model."""
    strand: Strand
    """`auto` follows the orientation of each input, or trusts an annotation's strands."""
    threshold: float | None
    """The least probability that is called coding; by default, the model's."""
    genetic_code: int | None
    """An NCBI table for every record; by default, it is found or taken from the annotation."""
    genome: StrPath | None
    """A FASTA or 2bit file. With it, the source is the path of a GTF, GFF3 or BED file."""
    any_splice_sites: bool
    """Whether to accept a genome in which hardly any intron has canonical ends."""


class CatalogueOptions(CallingOptions, RuleOptions, total=False):
    """The further keywords that `catalogue` shares with `predict`."""

    reference: StrPath | None
    """An annotation of the known genes, with which transcripts are compared."""
    classify: bool
    """Whether to name the class of each non-coding record."""
    class_model: ModelLike | None
    """The model that names them, which implies `classify`; by default, `rna-classes`."""


class PredictOptions(CatalogueOptions, total=False):
    """The further keywords that `predict`, `iter_predict` and `write_predictions` share."""

    with_features: bool
    """Whether to append the model's features."""
    format: Format
    """The table's columns: our own, or a peer's, which have no row for an unscored record."""
    select_lncrnas: bool
    """Whether to add the column `lncrna`, as an annotation and any of `RuleOptions` also do."""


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
    lncrnas: LncrnaRules | None = None
    """The rules, if lncRNAs are selected."""
    genes: FastaGenes | None = None
    """Set for the passes over a source whose records form genes without an annotation."""
    streams: tuple[str, ...] = ()
    """What the core is to write beside the table, such as `lncrna`."""

    @classmethod
    def of(
        cls, source: Source | Sources, options: Mapping[str, Any], streams: tuple[str, ...] = ()
    ) -> Prediction:
        """For `source`, from the keywords of `PredictOptions`."""
        own = {**options, "genome": genome_of(source, options.get("genome"))}
        rules = {name: own.pop(name, None) for name in RuleOptions.__annotations__}
        rules = {name: value for name, value in rules.items() if value is not None}
        selects = own.pop("select_lncrnas", False) or rules or own["genome"] is not None
        return cls(**own, lncrnas=LncrnaRules(**rules) if selects else None, streams=streams)

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"threshold must be from 0 to 1, not {self.threshold}")
        if self.with_features and self.format != "lncfast":
            raise UsageError(f"the {self.format} table has no room for features; drop one option")
        needs_exons = self.reference or "gtf" in self.streams
        if self.genome is None and (
            needs_exons or (self.lncrnas and self.lncrnas.needs_annotation)
        ):
            raise UsageError(
                "--reference, --gtf, --min-exons, --min-tpm and --min-coverage need an annotation "
                "as the input, with --genome"
            )
        if self.genome is not None and self.lncrnas and self.lncrnas.gene_map is not None:
            raise UsageError("an annotation names its own genes; drop --gene-map")
        self.model = load_model(self.model)
        self.classify = self.classify or self.class_model is not None
        if self.classify and self.format != "lncfast" and not {"lncrna", "gtf"} & {*self.streams}:
            raise UsageError(f"the {self.format} table has no room for classes; drop one option")
        if self.classify:
            self.class_model = load_model(self.class_model or DEFAULT_CLASS_MODEL)

    @property
    def code(self) -> int:
        """The genetic code that was asked for, or else the one that records start from."""
        asked = self.genetic_code
        return load_model(self.model).genetic_code if asked is None else asked

    @property
    def cutoff(self) -> float:
        """The threshold that was asked for, or else the model's."""
        asked = self.threshold
        return load_model(self.model).header["threshold"] if asked is None else float(asked)

    @property
    def models(self) -> list[Model]:
        """The coding model, and then the class model if there is one."""
        return [load_model(model) for model in (self.model, self.class_model) if model]

    @property
    def paths(self) -> list[StrPath]:
        return self.lncrnas.paths if self.lncrnas else []

    def prepared(self, job: Job, cleanup: ExitStack) -> Prediction:
        if self.lncrnas is None or self.genome is not None:
            return self
        has_map = self.lncrnas.gene_map is not None
        genes = find_coding_genes(job, lambda genes: replace(self, genes=genes), has_map, cleanup)
        return replace(self, genes=genes) if genes else self

    def from_input(self, number: int) -> Prediction:
        return replace(self, genes=self.genes and replace(self.genes, first_input=number))

    def task(self, orfs: _core.OrfReport | None = None) -> _core.Task:
        classes = None if self.class_model is None else load_model(self.class_model)
        if rules := self.lncrnas:
            genes = self.genes.for_core(rules.genes_of_transcripts) if self.genes else None
            lncrnas = rules.for_core(classes or load_model(DEFAULT_CLASS_MODEL), genes)
        return _core.predict_task(
            load_model(self.model).evaluator(_core.CodingModel),
            strand=self.strand,
            threshold=self.cutoff,
            genetic_code=self.code,
            is_code_forced=self.genetic_code is not None,
            has_annotation=self.genome is not None,
            has_reference=self.reference is not None,
            classifier=classes.evaluator(_core.ClassModel) if classes else None,
            lncrnas=lncrnas if rules else None,
            format=self.format,
            with_features=self.with_features,
            files=self.streams,
            orfs=orfs,
        )

    @property
    def has_own_columns(self) -> bool:
        return self.format == "lncfast"

    def warnings(self, counts: Counter[str]) -> Iterator[str]:
        if reversed_mrnas := counts["may_be_reversed_mrna"]:
            are_kept = self.lncrnas and "codes_in_reverse" in self.lncrnas.keep
            yield (
                f"{reversed_mrnas:,} of the noncoding records clearly code in reverse, and no "
                "mRNAs show whether those are antisense lncRNAs or reversed mRNAs"
                f"{'' if are_kept else ', so they are left out of the lncRNAs'}; pass --strand "
                "forward if the input is oriented, or --strand both if it is not"
            )
        if self.lncrnas:
            yield from self.lncrnas.warnings(counts)

    def header(self, columns: list[str]) -> list[str]:
        # Where a header is one field short, R reads the first column as the names of the rows.
        return columns[1:] if self.format == "cpat" else columns

    def sources(self, source: Source | Sources) -> Source | Sources:
        """What a job reads for `source`."""
        if self.genome is None or isinstance(source, Sources):
            return source
        return Annotation(
            source, self.genome, self.reference, any_splice_sites=self.any_splice_sites
        )


def predict(
    source: Source, *, threads: int | None = None, **options: Unpack[PredictOptions]
) -> Table:
    """Calls every record of `source` coding or non-coding, and finds its likeliest ORF.

    A source is a path, several paths, a sequence, a list or dict of sequences, FASTA text or
    Biopython records. `PredictOptions` lists the other keywords.
    """
    work = Prediction.of(source, options)
    return Job(work.sources(source), work, threads).table()


def iter_predict(
    source: Source | Sources,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[PredictOptions],
) -> Iterator[Table]:
    """Like `predict`, in batches: memory does not grow with the source."""
    work = Prediction.of(source, options)
    return Job(work.sources(source), work, threads, progress=progress).tables()
