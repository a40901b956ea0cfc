"""The reports of `predict` and `classify`, gathered while they run."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from lncfast import _core, plots
from lncfast.analysis.classify import readable_class
from lncfast.analysis.distributions import Distributions
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job
from lncfast.engine.model import Model, load_model
from lncfast.engine.table import Table
from lncfast.reports.catalogue import CatalogueReport
from lncfast.reports.page import MOST_LISTED, Page

_CAPTIONS = {
    "coding_probability": "Calls far from the cutoff are the surer ones.",
    "length": "Transcript lengths by call.",
    "orf_length": "With the stop codon. Records with no ORF are left out.",
    "snr": "The power at period 3 over the mean power. Codons raise it above 1.",
}
_BYTES_AT_A_TIME = 1 << 20


class PredictionReport(CatalogueReport):
    """The catalogue's report, with the distributions of all calls."""

    def __init__(self, names: Mapping[str, str] | None = None) -> None:
        super().__init__(names)
        self.readers["measures"] = self._read_measures
        self._distributions, self._waiting = Distributions(), bytearray()

    def _read_measures(self, content: bytes) -> None:
        """Takes the core's stream `measures`: a float32 of each `REPORT_MEASURES` a record."""
        self._waiting += content
        if len(self._waiting) >= _BYTES_AT_A_TIME:
            self._count_waiting()

    def _count_waiting(self) -> None:
        rows = np.frombuffer(self._waiting, np.float32).reshape(-1, len(_core.REPORT_MEASURES))
        self._waiting = bytearray()
        columns = dict(zip(_core.REPORT_MEASURES, rows.T, strict=True))
        labels = columns.pop("label")
        for label in ("coding", "noncoding"):
            self._distributions.add(label, columns, labels == _core.LABELS.index(label))

    def add_details(self, page: Page, job: Job, work: Prediction) -> None:
        self._count_waiting()
        counts = job.counts
        page.heading("Coding and non-coding transcripts")
        tiles = {name: counts[name] for name in ("records", *_core.LABELS)}
        page.counts(tiles | {"low confidence": counts["low_confidence"]})
        for measure, caption in _CAPTIONS.items():
            page.plot(caption, plots.distribution, self._distributions, measure)
        code = work.genetic_code or "auto"
        settings = {"cutoff": f"{work.cutoff:g}", "strand": work.strand, "genetic code": code}
        _add_settings(page, job, load_model(work.model), settings)


class ClassReport:
    """Observes the batches of a run of `classify`."""

    def __init__(self) -> None:
        self._distributions, self._classes = Distributions(), Counter[str]()

    def observe(self, table: Table) -> None:
        self._classes.update("unscored" if name == "." else name for name in table["class"])
        self._distributions.add_table(table)

    def to_bytes(self, job: Job, model: Model, strand: str) -> bytes:
        page = Page("Classes of non-coding RNA")
        page.warnings(job.notes)
        records, named = job.counts["records"], job.counts["named"]
        page.counts({"records": records, "named": named, "not named": records - named})
        caption = "A record that fits no class well is called other."
        classes = {readable_class(name): count for name, count in self._classes.items()}
        page.plot(caption, plots.counts, classes, wide=True)
        for measure in ("probability", "length"):
            caption = "For the five commonest classes at most."
            page.plot(caption, plots.distribution, self._distributions, measure)
        _add_settings(page, job, model, {"strand": strand})
        return page.to_bytes()


def _add_settings(page: Page, job: Job, model: Model, settings: Mapping[str, object]) -> None:
    names = [page.name_of(path) for path in job.sources.paths]
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    inputs = {"input": ", ".join(names[:MOST_LISTED]) + more} if names else {}
    page.heading("How it was run")
    page.facts({**inputs, "model": model.name, **settings})
    page.notes(job.notes)
