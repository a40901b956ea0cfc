"""Every ORF that codes, or every ORF."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from lncfast import _core
from lncfast.analysis.predict import DEFAULT_MODEL, CallingOptions, Prediction
from lncfast.engine.job import Job, Work
from lncfast.engine.model import load_model
from lncfast.engine.sources import Source, StrPath, require_files
from lncfast.engine.table import Table
from lncfast.errors import UsageError

MIN_LENGTH = 30


class OrfOptions(CallingOptions, total=False):
    """The further keywords that `orfs` and `write_orfs` share."""

    all: bool
    """Whether to list the ORFs that probably do not code too."""
    min_length: int | None
    """The shortest of those, in nt with the stop; by default, 30."""
    homologs: StrPath | None
    """A table of hits from BLAST, DIAMOND, MMseqs2 or HMMER. An ORF with a hit is listed."""


@dataclass
class OrfListing(Work):
    """The work of `orfs`."""

    calling: Prediction
    all: bool = False
    min_length: int | None = None
    homologs: StrPath | None = None
    genome_coordinates: bool = False
    streams: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: Source, options: Mapping[str, Any]) -> OrfListing:
        """For `source`, from the keywords of both `CallingOptions` and this class."""
        calling = dict(options)
        own = {name: calling.pop(name) for name in cls.__dataclass_fields__ if name in calling}
        if unknown := calling.keys() - CallingOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        # An annotation implies the rules for lncRNAs, of which this table shows nothing.
        return cls(replace(Prediction.of(source, calling), lncrnas=None), **own)

    def __post_init__(self) -> None:
        if self.min_length is not None and not self.all:
            raise UsageError("--min-length is for the ORFs that --all adds; give both, or neither")
        if self.min_length is not None and not 6 <= self.min_length <= sys.maxsize:
            raise UsageError(f"the least length of an ORF must be 6 or more, not {self.min_length}")
        if self.genome_coordinates and self.calling.genome is None:
            raise UsageError("--genome-coordinates needs an annotation as the input, with --genome")
        if self.homologs is not None and self.homologs != "-":
            require_files([self.homologs])
            # A cluster's workers start in other folders.
            self.homologs = Path(self.homologs).absolute()
        model = load_model(self.calling.model)
        self._model_files = model.paths
        if not model.file.has_arrays("cds."):
            self.calling.model = model.with_arrays_of(load_model(DEFAULT_MODEL), "cds.")

    @property
    def paths(self) -> list[StrPath]:
        return [*self._model_files, *filter(None, [self.homologs])]

    def task(self) -> _core.Task:
        hits = None if self.homologs is None else _core.Homologs(self.homologs)
        self._expects_hits = hits is not None and not hits.is_empty
        shortest = (self.min_length or MIN_LENGTH) if self.all else None
        report = _core.OrfReport(shortest, hits, self.genome_coordinates, self.streams)
        return self.calling.task(report)

    def warnings(self, counts: Counter[str]) -> Iterator[str]:
        if self._expects_hits and counts["records"] and not counts["orfs_with_hits"]:
            yield (
                f"no hit of {self.homologs} is in any of its ORFs; search with these transcripts, "
                "or with the proteins of lncfast orfs --all"
            )
        if reversed_mrnas := counts["may_be_reversed_mrna"]:
            yield (
                f"{reversed_mrnas:,} records code only in reverse, and those ORFs are not listed; "
                "pass --strand both if the input is not oriented, or --strand forward if it is"
            )


def orfs(source: Source, *, threads: int | None = None, **options: Unpack[OrfOptions]) -> Table:
    """A row for each ORF of `source` that probably codes, with its protein.

    The source and the keywords are those of `predict`, and `OrfOptions` lists three more.
    """
    work = OrfListing.of(source, options)
    return Job(work.calling.sources(source), work, threads).table()
