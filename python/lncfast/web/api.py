"""The JSON API. A route that is not `async` runs in a thread, so it holds up no other."""

import asyncio
import math
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

import lncfast
from lncfast import plots
from lncfast.analysis.predict import Strand
from lncfast.plots.canvas import USUAL_WIDTH
from lncfast.web.jobs import FILES, Job, Jobs
from lncfast.web.receiving import Receiver

LONGEST_FOLDED = 20_000
# Above any known transcript. The spectrum takes up to 200 bytes a base.
LONGEST_EXPLAINED = 500_000
router = APIRouter(prefix="/api")
Json = dict[str, Any]
Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for the job to end")]
Width = Annotated[int, Query(ge=260, le=2000, description="In pixels")]


async def _job(request: Request, job_id: str) -> Job:
    jobs: Jobs = request.app.state.jobs
    if job := jobs.find(job_id):
        return job
    raise HTTPException(404, "these results have expired or were deleted; run the input again")


AnyJob = Annotated[Job, Depends(_job)]


async def _done_job(job: AnyJob) -> Job:
    if job.state != "done":
        raise HTTPException(409, job.error or "the job is still running; ask again when it is done")
    return job


DoneJob = Annotated[Job, Depends(_done_job)]


def _explanation(job: DoneJob, row: int) -> lncfast.Explanation:
    if not 0 <= row < len(job.sequences):
        raise HTTPException(404, f"no such row; they go from 0 to {len(job.sequences) - 1}")
    if int(job.rows.cells(row)[job.rows.columns.index("length")]) > LONGEST_EXPLAINED:
        most = f"{LONGEST_EXPLAINED:,} nt"
        raise HTTPException(400, f"the page explains records of up to {most}; use lncfast.explain")
    return job.explanation(row)


Explained = Annotated[lncfast.Explanation, Depends(_explanation)]


async def _status(job: Job, wait: float) -> Json:
    if wait and job.work:
        await asyncio.wait([asyncio.wrap_future(job.work)], timeout=wait)
    summary = job.summary if job.state == "done" else None
    notes = summary.notes if summary else []
    return {
        "id": job.id,
        "name": job.name,
        "model": job.model.name,
        "strand": job.strand,
        "state": job.state,
        "progress": job.progress,
        "error": job.error,
        "counts": summary.counts if summary else {},
        "notes": [note.message for note in notes if not note.is_warning],
        "warnings": [note.message for note in notes if note.is_warning],
    }


def _svg(content: bytes) -> Response:
    return Response(content, media_type="image/svg+xml")


@router.get("/info")
async def info(request: Request) -> Json:
    """The version, the models (the default first) and the limits."""
    state = request.app.state
    limits = vars(state.jobs.limits)
    return {"version": lncfast.__version__, "models": list(state.models), "limits": limits}


@router.post("/jobs", status_code=201)
async def submit(
    request: Request,
    model: str | None = None,
    strand: Strand = "auto",
    name: Annotated[str, Query(max_length=255, description="What to call the input")] = "input",
    wait: Wait = 0,
) -> Json:
    """Starts on the body: a sequence file or, as `text/plain`, also a sequence without a title."""
    jobs: Jobs = request.app.state.jobs
    receiver: Receiver = request.app.state.receiver
    models: dict[str, lncfast.Model] = request.app.state.models
    if (model := model or next(iter(models))) not in models:
        raise HTTPException(400, f"no such model; choose from {', '.join(models)}")
    kind = request.headers.get("content-type", "")
    if kind.startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as curl --data-binary does")
    receiver.refuse_if_large(int(request.headers.get("content-length", 0)))
    if jobs.is_busy() and not receiver.drop_one_stalled():
        raise HTTPException(429, "the server is busy with other uploads; try again in a minute")
    job = jobs.add(name, models[model], strand)
    try:
        await receiver.receive(request.stream(), job.upload)
    except BaseException:
        jobs.delete(job)
        raise
    jobs.start(job, is_typed=kind.startswith("text/plain"))
    return await _status(job, wait)


@router.get("/jobs/{job_id}")
async def status(job: AnyJob, wait: Wait = 0) -> Json:
    """The job's state and progress, then its counts or its error."""
    return await _status(job, wait)


@router.delete("/jobs/{job_id}", status_code=204)
async def delete(request: Request, job: AnyJob) -> None:
    """Stops the job, and deletes its sequences and results."""
    request.app.state.jobs.delete(job)


@router.get("/jobs/{job_id}/rows")
def rows(
    job: DoneJob,
    label: Literal["coding", "noncoding", "unscored"] | None = None,
    confidence: Literal["high", "low"] | None = None,
    search: Annotated[str, Query(description="Part of an id, in either case")] = "",
    sort: Annotated[str | None, Query(description="A column")] = None,
    descending: bool = False,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Json:
    """A page of the table, each cell as the command line prints it."""
    table = job.rows
    found = table.select({"label": label, "confidence": confidence}, search, sort, descending)
    page = [{"row": row, "cells": table.cells(row)} for row in found[offset:][:limit].tolist()]
    return {"columns": table.columns, "total": len(found), "rows": page}


@router.get("/jobs/{job_id}/files/{name}")
def download(job: DoneJob, name: str) -> FileResponse:
    """`calls.tsv`, `calls.xlsx`, `lncrna.fa`, `proteins.fa` or `report.html`."""
    if name not in FILES:
        raise HTTPException(404, f"no such file; choose from {', '.join(FILES)}")
    stem = PurePosixPath(job.name).name.partition(".")[0] or "input"
    return FileResponse(job.file(name), filename=f"{stem}.{name}")


@router.get("/jobs/{job_id}/plots/{measure}.svg")
def run_plot(
    job: DoneJob,
    measure: Literal["coding_probability", "length", "orf_length"],
    width: Width = USUAL_WIDTH,
) -> Response:
    """A measure's distribution by call."""
    return _svg(plots.to_svg(plots.distribution, job.distributions(), measure, width=width))


@router.get("/jobs/{job_id}/rows/{row}")
def explain(job: DoneJob, row: int, explanation: Explained) -> Json:
    """Why a record got its call. Rows count from 0, in input order."""
    cells = dict(zip(job.rows.columns, job.rows.cells(row), strict=True))
    found: Json = {"title": job.sequences.record(row)[0], "cells": cells}
    if cells["label"] == "unscored":
        return found
    chosen, weights = explanation.chosen_orf, explanation.weights
    features = [_without_nan(feature._asdict()) for feature in weights.features]
    return found | {
        "chosen_orf": chosen and chosen._asdict(),
        "orfs": [orf._asdict() for orf in explanation.orfs],
        "snr": explanation.snr,
        "weights": weights._asdict() | {"features": features},
    }


def _without_nan(fields: Json) -> Json:
    return {
        name: None if isinstance(value, float) and math.isnan(value) else value
        for name, value in fields.items()
    }


@router.get("/jobs/{job_id}/rows/{row}/structure")
def structure(explanation: Explained) -> Json:
    """A record's class as a non-coding RNA, and its structure unless it is very long."""
    sequence = explanation.sequence
    folded = explanation.structure if len(sequence) <= LONGEST_FOLDED else None
    return _without_nan(explanation.rna_class) | {"sequence": sequence, "structure": folded}


@router.get("/jobs/{job_id}/rows/{row}/plots/structure.svg")
def structure_plot(explanation: Explained, width: Width = USUAL_WIDTH) -> Response:
    """That structure, drawn."""
    if len(explanation.sequence) > LONGEST_FOLDED:
        raise HTTPException(404, f"over {LONGEST_FOLDED:,} nt; run `lncfast fold` on it")
    drawn = explanation.sequence, explanation.structure
    return _svg(plots.to_svg(plots.structure, *drawn, width=width))


@router.get("/jobs/{job_id}/rows/{row}/plots/{name}.svg")
def record_plot(
    explanation: Explained,
    name: Literal["transcript", "spectrum", "weights"],
    width: Width = USUAL_WIDTH,
) -> Response:
    """One of the plots of a record."""
    # Computed here, since drawing is done by one thread at a time.
    getattr(explanation, "orfs" if name == "transcript" else name)
    return _svg(plots.to_svg(getattr(plots, name), explanation, width=width))
