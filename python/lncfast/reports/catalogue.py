"""The report of a lncRNA catalogue. Its bars are plain HTML, so it needs no plotting library."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job
from lncfast.reports.methods import methods_paragraph, references
from lncfast.reports.page import Page

_NOVELTY = {
    "known_lncrna": "known transcripts",
    "novel_isoform_lncrna": "novel isoforms of known genes",
    "novel_gene_lncrna": "from novel genes",
}
# Each measure's title, and the values at which its bins start.
_COMPARED: dict[str, tuple[str, Sequence[float]]] = {
    "length": ("Length in nt", (0, 300, 500, 1000, 2000, 4000, 8000)),
    "exons": ("Exons", (1, 2, 3, 4, 6, 10, 20)),
    "tpm": ("Expression in TPM", (0, 0.1, 0.5, 1, 5, 20, 100)),
    "coverage": ("Coverage by reads", (0, 1, 2.5, 5, 10, 50, 250)),
}


class CatalogueReport:
    """Gathers the measures of a run's lncRNAs and mRNAs."""

    def __init__(self, names: Mapping[str, str] | None = None) -> None:
        self._names, self._measures = names, bytearray()
        self.readers: dict[str, Callable[[bytes], None]] = {
            "catalogue_measures": self._measures.extend
        }
        """By the name of the core's stream that each takes."""

    def to_bytes(self, job: Job, work: Prediction) -> bytes:
        counts, page = job.counts, Page("lncRNA catalogue", self._names)
        tiles = {"lncRNAs": counts["lncrna"], "lncRNA genes": counts["lncrna_genes"]}
        page.counts(tiles | {"transcripts in all": counts["records"], "coding": counts["coding"]})
        page.warnings(job.notes)
        _add_funnel(page, counts)
        if work.reference is not None:
            page.heading("The lncRNAs against the reference")
            page.bars("Known and novel", {words: counts[name] for name, words in _NOVELTY.items()})
            positions = {name: counts[name] for name in _core.POSITIONS if counts[name]}
            page.bars("Position beside the known coding genes", positions)
        self._add_comparisons(page)
        self.add_details(page, job, work)
        page.heading("Methods")
        page.quotation(methods_paragraph(job, work, page.name_of))
        for reference in references():
            page.text(reference)
        return page.to_bytes()

    def add_details(self, page: Page, job: Job, work: Prediction) -> None:
        """What stands before the methods."""
        page.notes(job.notes)

    def _add_comparisons(self, page: Page) -> None:
        rows = np.frombuffer(self._measures, np.float32).reshape(-1, len(_core.CATALOGUE_MEASURES))
        columns = dict(zip(_core.CATALOGUE_MEASURES, rows.T, strict=True))
        is_lncrna = columns["is_lncrna"] == 1
        if len(rows):
            page.heading("The lncRNAs beside the mRNAs")
        for name, (title, starts) in _COMPARED.items():
            values, has_value = columns[name], ~np.isnan(columns[name])
            if has_value.any():
                kinds = {"lncRNAs": is_lncrna, "mRNAs": ~is_lncrna}
                groups = {kind: values[own & has_value] for kind, own in kinds.items()}
                _add_histograms(page, title, groups, starts, is_whole=name in ("length", "exons"))


def _add_funnel(page: Page, counts: Counter[str]) -> None:
    left = counts["records"]
    steps = {"all transcripts": left}
    for name, count, description in _core.LNCRNA_RULES:
        if counts[count]:
            left -= counts[count]
            steps[f"less {counts[count]:,} that {description} ({name})"] = left
    page.heading("From transcripts to lncRNAs")
    page.bars("What is left after each rule that took any", steps, wide=True)


def _add_histograms(
    page: Page,
    title: str,
    groups: dict[str, NDArray[np.float32]],
    starts: Sequence[float],
    is_whole: bool,
) -> None:
    def bin_name(start: float, end: float) -> str:
        if not is_whole:
            return f"{start:g} to under {end:g}"
        return f"{start:,g}" if end == start + 1 else f"{start:,g} to {end - 1:,g}"

    bins = [*(bin_name(*edges) for edges in pairwise(starts)), f"{starts[-1]:,g} or more"]
    edges = np.array([*starts, np.inf], np.float32)
    shares = {
        kind: (np.histogram(values, edges)[0] / max(len(values), 1)).tolist()
        for kind, values in groups.items()
    }
    medians = [f"{np.median(own):,.4g} for {kind}" for kind, own in groups.items() if len(own)]
    page.paired_bars(f"{title}. The median is {' and '.join(medians)}", bins, shares)
