"""The class of a non-coding RNA."""

from dataclasses import dataclass
from typing import Literal

from lncfast import _core
from lncfast.engine.job import Job, Work
from lncfast.engine.model import ModelLike, ShippedName, load_model
from lncfast.engine.sources import Source
from lncfast.engine.table import Table
from lncfast.errors import UsageError

DEFAULT_MODEL = ShippedName("rna-classes")
CLASS_NAMES = {
    "5.8S-rRNA": "5.8S ribosomal RNA",
    "5S-rRNA": "5S ribosomal RNA",
    "6S-RNA": "bacterial 6S RNA",
    "CD-BOX": "C/D box snoRNA",
    "HACA-BOX": "H/ACA box snoRNA",
    "IRES": "internal ribosome entry site",
    "Intron-gp-1": "group I intron",
    "Intron-gp-2": "group II intron",
    "LEADER": "bacterial mRNA leader",
    "MIRNA": "microRNA precursor",
    "RIBOSWITCH": "riboswitch",
    "RIBOZYME": "ribozyme or RNase P RNA",
    "SECIS": "selenocysteine insertion element",
    "SRP": "signal recognition particle RNA",
    "SSU-rRNA5": "small-subunit ribosomal RNA, 16S or 18S",
    "T-box": "T-box leader",
    "tRNA": "transfer RNA",
    "tmRNA": "transfer-messenger RNA",
    "snRNA": "spliceosomal RNA",
    "rRNA": "ribosomal RNA",
}
"""What RNAcon's names of the classes stand for."""


def readable_class(name: str) -> str:
    """The class in words, with its name in the tables."""
    return f"{CLASS_NAMES[name]} ({name})" if name in CLASS_NAMES else name


@dataclass
class Classification(Work):
    """The work of `classify`."""

    model: ModelLike = DEFAULT_MODEL
    strand: str = "forward"

    def task(self) -> _core.Task:
        if self.strand not in ("forward", "both"):
            raise UsageError(f"strand must be forward or both, not {self.strand!r}")
        model = load_model(self.model).evaluator(_core.ClassModel)
        return _core.classify_task(model, self.strand == "both")


def classify(
    source: Source,
    *,
    model: ModelLike = DEFAULT_MODEL,
    strand: Literal["forward", "both"] = "forward",
    threads: int | None = None,
) -> Table:
    """The columns `id`, `length`, `class`, `probability` and `best_class`.

    `class` is `other` where no class is likely enough; `best_class` is the likeliest all the same.
    """
    return Job(source, Classification(model, strand), threads).table()
