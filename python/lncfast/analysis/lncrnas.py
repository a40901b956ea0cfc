"""The user's settings of the rules that make a transcript a lncRNA. The core has the rules."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from lncfast import _core
from lncfast.engine.model import Model, ShippedName, load_model
from lncfast.engine.sources import StrPath, is_pipe, require_files
from lncfast.errors import UsageError

MIN_LENGTH = 200
SCREEN = ShippedName("housekeeping")
OPTIONAL_RULES = [name for name, _, _ in _core.LNCRNA_RULES[_core.FIXED_LNCRNA_RULES :]]


class RuleOptions(TypedDict, total=False):
    """The keywords that set the rules for a lncRNA. Each adds the column `lncrna`."""

    min_length: int | None
    """The shortest lncRNA; by default, 200 nt."""
    min_exons: int | None
    """The fewest exons of an annotated lncRNA."""
    min_tpm: float | None
    """The least TPM, from the assembler's attributes."""
    min_coverage: float | None
    """The least coverage by reads, from those too."""
    homologs: StrPath | None
    """A table of hits from BLAST, DIAMOND, MMseqs2 or HMMER. A transcript with one is left out."""
    gene_map: StrPath | None
    """A table of genes and their transcripts, for a source whose ids do not name the genes."""
    keep: str | Sequence[str] | None
    """The rules to turn off."""
    confident_only: bool | None
    """Whether to leave out the non-coding calls of low confidence."""


@dataclass
class LncrnaRules:
    """`RuleOptions`, checked."""

    min_length: int = MIN_LENGTH
    min_exons: int = 1
    min_tpm: float | None = None
    min_coverage: float | None = None
    homologs: StrPath | None = None
    gene_map: StrPath | None = None
    keep: Sequence[str] = ()
    confident_only: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_length <= sys.maxsize:
            raise UsageError(f"the least length must be 0 or more, not {self.min_length}")
        if not 1 <= self.min_exons <= sys.maxsize:
            raise UsageError(f"the least number of exons must be 1 or more, not {self.min_exons}")
        for least in (self.min_tpm, self.min_coverage):
            if least is not None and not least >= 0:
                raise UsageError(f"the least expression must be 0 or more, not {least}")
        lists = [self.keep] if isinstance(self.keep, str) else self.keep
        self.keep = [name.strip().replace("-", "_") for names in lists for name in names.split(",")]
        require_files(self.paths)

    @property
    def paths(self) -> list[StrPath]:
        """The tables that they consult."""
        return [path for path in (self.homologs, self.gene_map) if path is not None]

    @property
    def needs_annotation(self) -> bool:
        return self.min_exons > 1 or (self.min_tpm, self.min_coverage) != (None, None)

    @cached_property
    def _hits(self) -> _core.Homologs | None:
        return None if self.homologs is None else _core.Homologs(self.homologs)

    @cached_property
    def genes_of_transcripts(self) -> _core.GeneMap | None:
        return None if self.gene_map is None else _core.GeneMap(self.gene_map)

    def __getstate__(self) -> dict[str, Any]:
        """A cluster's workers start in other folders, and read the tables themselves."""
        if any(map(is_pipe, self.paths)):
            raise UsageError("workers cannot read a table from a pipe; save it to a file first")
        settings = asdict(self)
        tables = (name for name in ("homologs", "gene_map") if settings[name] is not None)
        return settings | {name: Path(settings[name]).absolute() for name in tables}

    def for_core(self, classes: Model, genes: _core.FastaGenes | None) -> _core.LncrnaRules:
        return _core.LncrnaRules(
            keep=self.keep,
            min_length=self.min_length,
            min_exons=self.min_exons,
            min_tpm=self.min_tpm,
            min_coverage=self.min_coverage,
            confident_only=self.confident_only,
            screen=load_model(SCREEN).evaluator(_core.Screen),
            classifier=classes.evaluator(_core.ClassModel),
            homologs=self._hits,
            genes=genes,
        )

    def warnings(self, counts: Counter[str]) -> Iterator[str]:
        """Of the settings that could not do what the user meant."""
        if unmeasured := counts["lncrna_without_expression"]:
            yield (
                f"{unmeasured:,} of the lncRNAs have no attribute for --min-tpm or --min-coverage, "
                "and are kept; stringtie -e adds both to a merged assembly"
            )
        if not counts["records"]:
            return
        if self._hits and not self._hits.is_empty and not counts["records_with_hits"]:
            yield f"no hit of {self.homologs} is on any of its records; search with these ones"
        if self.gene_map and (lacking := counts["records"] - counts["records_with_genes"]):
            yield (
                f"{self.gene_map} lacks {lacking:,} of its {counts['records']:,} records, and each "
                "of those is taken for a gene of its own"
            )
