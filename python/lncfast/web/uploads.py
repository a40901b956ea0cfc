"""Uploads at work in the background, and their results until they expire."""

import logging
import secrets
import shutil
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import lncfast
from lncfast.analysis.distributions import Distributions
from lncfast.analysis.explain import explain_row
from lncfast.engine.job import Progress
from lncfast.web.rows import Rows, write_spreadsheet
from lncfast.web.unpacking import Limits, Sequences, as_source

TABLE_FILE, SPREADSHEET = "calls.tsv", "calls.xlsx"
# By the keyword of `write_predictions` that makes each.
_MADE_BY_A_RUN = {"lncrna.fa": "lncrna", "proteins.fa": "proteins", "report.html": "report"}
FILES = (TABLE_FILE, SPREADSHEET, *_MADE_BY_A_RUN)
# Small uploads have workers of their own, so that they never queue behind large ones.
_SMALL_UPLOAD = 200_000
_WORKERS = 2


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
        self.state, self.progress = "running", 0.0
        self.error: str | None = None
        self.summary: lncfast.Summary | None = None
        self.work: Future[None] | None = None
        self.last_used = time.monotonic()
        self._is_deleted = False
        self._explained: tuple[int, lncfast.Explanation] | None = None
        self._distributions: Distributions | None = None
        self._counting = threading.Lock()
        self._making = {name: threading.Lock() for name in FILES}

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
            self.state, self.error = "failed", self._without_paths(message)

    def _read_and_call(self, is_typed: bool, limits: Limits) -> None:
        source = as_source(self.body, is_typed)
        self.sequences.fill(source, self.name, limits, self._stage(0.0))
        self.body.unlink()
        self.summary = self._write(
            output=self.folder / TABLE_FILE, select_lncrnas=True, progress=self._stage(0.5)
        )
        self.rows = Rows(self.folder / TABLE_FILE)

    def _write(self, **keywords: Any) -> lncfast.Summary:
        return lncfast.write_predictions(
            self.sequences.path, model=self.model, strand=self.strand, **keywords
        )

    def _stage(self, start: float) -> Progress:
        def advance(done: int, total: int | None) -> None:
            if self._is_deleted:
                raise lncfast.LncfastError("the job was deleted")
            self.progress = start + 0.5 * min(done / (total or done or 1), 1)

        return advance

    def _without_paths(self, message: str) -> str:
        for path in (self.body, self.sequences.path):
            message = message.replace(str(path), self.name)
        return message.replace(str(self.folder), "the job's folder")

    def distributions(self) -> Distributions:
        """Counted once, though a page asks for three plots at a time."""
        with self._counting:
            self._distributions = self._distributions or Distributions.of(self.rows)
            return self._distributions

    def file(self, name: str) -> Path:
        """One of `FILES`, made when it is first asked for."""
        path = self.folder / name
        with self._making[name]:
            if not path.exists():
                draft = path.with_stem("draft-" + path.stem)
                if name == SPREADSHEET:
                    write_spreadsheet(self.rows, draft)
                else:
                    self._write(**{_MADE_BY_A_RUN[name]: draft})
                draft.rename(path)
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
        notes = self.summary.notes if self.summary else []
        strand = notes[0].decision if notes and self.strand == "auto" else self.strand
        return explain_row(sequence, self.model, strand, self.rows.by_column(row))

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
