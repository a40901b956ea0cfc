"""Uploads at work in the background, and their results until they expire."""

from __future__ import annotations

import logging
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import lncfast
from lncfast.analysis.distributions import Distributions
from lncfast.engine.job import Progress
from lncfast.web.rows import Rows, write_spreadsheet
from lncfast.web.uploads import Limits, Sequences, as_source

TABLE_FILE, SPREADSHEET = "calls.tsv", "calls.xlsx"
# By the keyword of `write_predictions` that makes each.
_MADE_BY_A_RUN = {"lncrna.fa": "lncrna", "proteins.fa": "proteins", "report.html": "report"}
FILES = (TABLE_FILE, SPREADSHEET, *_MADE_BY_A_RUN)
# Small uploads have workers of their own, so that they never queue behind large ones.
_SMALL_UPLOAD = 200_000
_WORKERS = 2


class Cancelled(Exception):
    """The job was deleted while it ran."""


class Job:
    """One upload. `state` goes from `running` to `done` or `failed`."""

    rows: Rows
    """Set once the job is done."""

    def __init__(self, parent: Path, name: str, model: lncfast.Model, strand: Any) -> None:
        self.id = secrets.token_hex(16)
        self.name, self.model, self.strand = name, model, strand
        self.folder = parent / self.id
        self.folder.mkdir()
        self.upload = self.folder / "upload"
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
            # Deleting a job takes its folder from under it, which is no fault.
            is_expected = self._is_deleted or isinstance(error, (lncfast.LncfastError, OSError))
            if not is_expected:
                logging.getLogger(__name__).exception("a job failed")
            shutil.rmtree(self.folder, ignore_errors=True)
            message = str(error) if is_expected else "an internal error; see the server's log"
            self.state, self.error = "failed", self._without_paths(message)

    def _read_and_call(self, is_typed: bool, limits: Limits) -> None:
        source = as_source(self.upload, is_typed)
        self.sequences.fill(source, self.name, limits, self._stage(0.0))
        self.upload.unlink()
        self.summary = self._write(output=self.folder / TABLE_FILE, progress=self._stage(0.5))
        self.rows = Rows(self.folder / TABLE_FILE)

    def _write(self, **keywords: Any) -> lncfast.Summary:
        return lncfast.write_predictions(
            self.sequences.path, model=self.model, strand=self.strand, **keywords
        )

    def _stage(self, start: float) -> Progress:
        def advance(done: int, total: int | None) -> None:
            if self._is_deleted:
                raise Cancelled("the job was deleted")
            self.progress = start + 0.5 * min(done / (total or done or 1), 1)

        return advance

    def _without_paths(self, message: str) -> str:
        for path in (self.upload, self.sequences.path):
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
                make: Callable[[Path], object] = (
                    partial(write_spreadsheet, self.rows)
                    if name == SPREADSHEET
                    else lambda draft: self._write(**{_MADE_BY_A_RUN[name]: draft})
                )
                make(draft := path.with_stem("draft-" + path.stem))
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
        """The run's decision holds for most rows. Any other was read in one of the other ways."""
        _, sequence = self.sequences.record(row)
        decided = [note.decision for note in self.summary.notes[:1]] if self.summary else []
        shown = dict(zip(self.rows.columns, self.rows.cells(row), strict=True))
        for strand in (*(decided or [self.strand]), "both", "oriented", "unproven", "undecided"):
            found = lncfast.explain(sequence, model=self.model, strand=strand)
            call = {**found.call, "coding_probability": f"{found.call['coding_probability']:.6f}"}
            if call["label"] == "unscored" or all(str(call[name]) == shown[name] for name in call):
                break
        return found

    def delete(self) -> None:
        self._is_deleted = True
        shutil.rmtree(self.folder, ignore_errors=True)


class Jobs:
    """A server's jobs. Only the event loop calls these methods."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder, limits
        self._jobs: dict[str, Job] = {}
        self._small, self._large = ThreadPoolExecutor(_WORKERS), ThreadPoolExecutor(_WORKERS)

    def is_busy(self) -> bool:
        running = sum(job.state == "running" for job in self._jobs.values())
        return running >= self.limits.running_jobs

    def add(self, name: str, model: lncfast.Model, strand: str) -> Job:
        job = Job(self.folder, name, model, strand)
        self._jobs[job.id] = job
        return job

    def start(self, job: Job, is_typed: bool) -> None:
        """Queues a job whose upload is complete."""
        workers = self._small if job.upload.stat().st_size <= _SMALL_UPLOAD else self._large
        job.work = workers.submit(job.run, is_typed, self.limits)

    def find(self, job_id: str) -> Job | None:
        if job := self._jobs.get(job_id):
            job.last_used = time.monotonic()
        return job

    def delete(self, job: Job) -> None:
        self._jobs.pop(job.id, None)
        job.delete()

    def sweep(self) -> None:
        """Deletes the results that have expired, or for which there is no room."""
        ended = [job for job in self._jobs.values() if job.state != "running"]
        limits, size, records, now = self.limits, 0, 0, time.monotonic()
        for place, job in enumerate(sorted(ended, key=lambda job: -job.last_used)):
            if job.state == "done":
                size, records = size + job.sequences.size, records + len(job.sequences)
            is_crowded = (
                place >= limits.kept_jobs
                or size > limits.kept_bytes
                or records > limits.kept_records
            )
            if is_crowded or now - job.last_used > limits.idle_seconds:
                self.delete(job)

    def close(self) -> None:
        for job in list(self._jobs.values()):
            self.delete(job)
        for workers in (self._small, self._large):
            workers.shutdown(cancel_futures=True)
