"""Uploads at work in the background, and their results until they expire."""

import logging
import secrets
import shutil
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import lncfast
from lncfast import _core
from lncfast.analysis.distributions import Distributions
from lncfast.analysis.explain import explain_row
from lncfast.commands.predict import write_run
from lncfast.engine.annotation import Annotation, genome_of
from lncfast.engine.job import TABLE, Progress
from lncfast.engine.notes import renamed
from lncfast.reports.runs import PredictionReport
from lncfast.web.rows import Rows, write_spreadsheet
from lncfast.web.unpacking import Limits, Sequences, as_source, refuse_if_large, split_off

TABLE_FILE, SPREADSHEET = "calls.tsv", "calls.xlsx"
# By the core's stream that fills each.
_MADE_BY_A_RUN = {
    TABLE_FILE: TABLE,
    "lncrna.fa": "lncrna",
    "proteins.fa": "proteins",
    "genes.tsv": "genes",
    "report.html": "report",
}
_ON_A_GENOME = {"lncrna.gtf": "lncrna_gtf", "lncrna.bed": "lncrna_bed"}
# Small uploads have workers of their own, so that they never queue behind large ones.
_SMALL_UPLOAD = 200_000
_WORKERS = 2


class Attachment(NamedTuple):
    """A genome or a reference, at the end of an upload's body."""

    name: str
    size: int


class Upload:
    """One upload and its results, which the API calls a job.

    `state` goes from `running` to `done` or `failed`.
    """

    rows: Rows
    """Set once the state is `done`."""

    def __init__(self, parent: Path, name: str, model: lncfast.Model, strand: Any) -> None:
        self.id = secrets.token_hex(16)
        self.name, self.model, self.strand = name, model, strand
        self.folder = parent / self.id
        self.folder.mkdir()
        self.body = self.folder / "upload"
        self.sequences = Sequences(self.folder / "sequences.fa")
        self.attachments: dict[str, Attachment] = {}
        """By the keywords `genome` and `reference`, in the order in which they end the body."""
        self.files = [*_MADE_BY_A_RUN, SPREADSHEET]
        """The names of its downloads."""
        self._names = {str(self.body): name, str(self.sequences.path): name}
        self.state, self.progress = "running", 0.0
        self.error: str | None = None
        self.summary: lncfast.Summary | None = None
        self.work: Future[None] | None = None
        self.last_used = time.monotonic()
        self._is_deleted = False
        self._explained: tuple[int, lncfast.Explanation] | None = None
        self._distributions: Distributions | None = None
        self._counting = threading.Lock()
        self._making = {name: threading.Lock() for name in (*self.files, *_ON_A_GENOME)}

    def run(self, is_typed: bool, limits: Limits) -> None:
        try:
            self._read_and_call(is_typed, limits)
            self.state, self.progress = "done", 1.0
        except Exception as error:
            # Deleting an upload removes the folder in which it is at work, which is no fault.
            is_expected = self._is_deleted or isinstance(error, (lncfast.LncfastError, OSError))
            if not is_expected:
                logging.getLogger(__name__).exception("a job failed")
            shutil.rmtree(self.folder, ignore_errors=True)
            message = str(error) if is_expected else "an internal error; see the server's log"
            self.state, self.error = "failed", self.without_paths(message)

    def _read_and_call(self, is_typed: bool, limits: Limits) -> None:
        settings = {}
        for role, (name, size) in reversed(self.attachments.items()):
            settings[role] = split_off(self.body, size, role)
            self._names[str(settings[role])] = name
        if settings or _core.starts_as_gff3(self.body):
            self._catalogue(settings, limits)
        else:
            self.sequences.fill(as_source(self.body, is_typed), self.name, limits, self._stage(0.0))
            self.body.unlink()
            self.summary = self._write(self.sequences.path, [TABLE_FILE], {}, self._stage(0.5))
        self.rows = Rows(self.folder / TABLE_FILE)

    def _catalogue(self, attached: dict[str, Path], limits: Limits) -> None:
        """Makes every file at once, so that the genome need not be kept."""
        paths = {"annotation": self.body, **attached}
        for role, path in paths.items():
            refuse_if_large(
                path, limits.genome_bytes if role == "genome" else limits.unpacked_bytes
            )
        genome = genome_of(self.body, attached.get("genome"))
        if genome is None:
            raise lncfast.InputError(f"{self.name}: an annotation needs its genome; add that too")
        settings = attached | {"genome": genome}
        self.sequences.fill(Annotation(self.body, genome), self.name, limits, self._stage(0.0))
        self.files += _ON_A_GENOME
        self.summary = self._write(
            self.body, [*_MADE_BY_A_RUN, *_ON_A_GENOME], settings, self._stage(0.5)
        )
        for path in paths.values():
            path.unlink()

    def _write(
        self, source: Path, names: list[str], settings: dict[str, Any], progress: Progress | None
    ) -> lncfast.Summary:
        paths = {(_MADE_BY_A_RUN | _ON_A_GENOME)[name]: self.folder / name for name in names}
        settings = settings | {"model": self.model, "strand": self.strand, "select_lncrnas": True}
        page = PredictionReport(self._names) if "report" in paths else None
        return write_run(source, paths, settings, page, None, progress)

    def _stage(self, start: float) -> Progress:
        def advance(done: int, total: int | None) -> None:
            if self._is_deleted:
                raise lncfast.LncfastError("the job was deleted")
            self.progress = start + 0.5 * min(done / (total or done or 1), 1)

        return advance

    def without_paths(self, message: str) -> str:
        """With the files called as the user calls them."""
        return renamed(message, self._names | {str(self.folder): "the job's folder"})

    def distributions(self) -> Distributions:
        """Counted once, though a page asks for three plots at a time."""
        with self._counting:
            self._distributions = self._distributions or Distributions.of(self.rows)
            return self._distributions

    def file(self, name: str) -> Path:
        """One of `files`, made when it is first asked for."""
        path = self.folder / name
        with self._making[name]:
            if not path.exists() and name == SPREADSHEET:
                write_spreadsheet(self.rows, draft := path.with_stem("draft"))
                draft.rename(path)
            elif not path.exists():
                self._write(self.sequences.path, [name], {}, None)
        return path

    def explanation(self, row: int) -> lncfast.Explanation:
        """The last is kept, since a page asks for its parts one by one."""
        explained = self._explained
        if explained is None or explained[0] != row:
            explained = row, self._explain(row)
            self._explained = explained
        return explained[1]

    def _explain(self, row: int) -> lncfast.Explanation:
        _, sequence = self.sequences.record(row)
        cells, strand = self.rows.by_column(row), self.strand
        if strand == "auto" and "genome_strand" in cells:
            strand = "both" if cells["genome_strand"] == "." else "forward"
        elif strand == "auto" and self.summary and self.summary.notes:
            strand = self.summary.notes[0].decision
        return explain_row(sequence, self.model, strand, cells)

    def delete(self) -> None:
        self._is_deleted = True
        shutil.rmtree(self.folder, ignore_errors=True)


class Uploads:
    """A server's uploads. Only the event loop calls these methods."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder, limits
        self._uploads: dict[str, Upload] = {}
        self._small, self._large = ThreadPoolExecutor(_WORKERS), ThreadPoolExecutor(_WORKERS)

    def is_busy(self) -> bool:
        running = sum(upload.state == "running" for upload in self._uploads.values())
        return running >= self.limits.running_jobs

    def add(self, name: str, model: lncfast.Model, strand: str) -> Upload:
        upload = Upload(self.folder, name, model, strand)
        self._uploads[upload.id] = upload
        return upload

    def start(self, upload: Upload, is_typed: bool) -> None:
        """Queues an upload that has arrived whole."""
        workers = self._small if upload.body.stat().st_size <= _SMALL_UPLOAD else self._large
        upload.work = workers.submit(upload.run, is_typed, self.limits)

    def find(self, job_id: str) -> Upload | None:
        if upload := self._uploads.get(job_id):
            upload.last_used = time.monotonic()
        return upload

    def delete(self, upload: Upload) -> None:
        self._uploads.pop(upload.id, None)
        upload.delete()

    def sweep(self) -> None:
        """Deletes the results that have expired, or for which there is no room."""
        ended = [upload for upload in self._uploads.values() if upload.state != "running"]
        limits, size, records, now = self.limits, 0, 0, time.monotonic()
        for place, upload in enumerate(sorted(ended, key=lambda upload: -upload.last_used)):
            if upload.state == "done":
                size, records = size + upload.sequences.size, records + len(upload.sequences)
            is_crowded = (
                place >= limits.kept_jobs
                or size > limits.kept_bytes
                or records > limits.kept_records
            )
            if is_crowded or now - upload.last_used > limits.idle_seconds:
                self.delete(upload)

    def close(self) -> None:
        for upload in list(self._uploads.values()):
            self.delete(upload)
        for workers in (self._small, self._large):
            workers.shutdown(cancel_futures=True)
