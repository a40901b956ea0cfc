"""The JSON API. A route that is not `async` runs in a thread, so it holds up no other."""

import asyncio
import math
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

import lncfast
from lncfast import _core, plots
from lncfast.analysis.classify import readable_class
from lncfast.analysis.predict import Strand
from lncfast.engine.notes import notes_and_warnings
from lncfast.plots.canvas import USUAL_WIDTH
from lncfast.web.receiving import Receiver
from lncfast.web.rows import NUMERIC
from lncfast.web.uploads import Attachment, Upload, Uploads

LONGEST_FOLDED = 20_000
# Above any known transcript. The spectrum takes up to 200 bytes a base.
LONGEST_EXPLAINED = 500_000
_MOST_OTHER_ORFS = 50
_PURPOSES = {
    "universal": "best for any eukaryote",
    "lncrnapred": "a paper's, for human",
    "rnacon": "a paper's, for small RNAs",
}
router = APIRouter(prefix="/api")
Json = dict[str, Any]
Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for the job to end")]
Name = Annotated[str, Query(max_length=255, description="What to call the file")]
Size = Annotated[int, Query(ge=0, description="Its bytes, at the end of the body")]
Width = Annotated[int, Query(ge=260, le=2000, description="In pixels")]


async def _upload(request: Request, job_id: str) -> Upload:
    uploads: Uploads = request.app.state.uploads
    if upload := uploads.find(job_id):
        return upload
    raise HTTPException(404, "these results have expired or were deleted; run the input again")


AnyUpload = Annotated[Upload, Depends(_upload)]


async def _done_upload(upload: AnyUpload) -> Upload:
    if upload.state != "done":
        message = upload.error or "the job is still running; ask again when it is done"
        raise HTTPException(409, message)
    return upload


DoneUpload = Annotated[Upload, Depends(_done_upload)]


def _explanation(upload: DoneUpload, row: int) -> lncfast.Explanation:
    if not 0 <= row < len(upload.sequences):
        raise HTTPException(404, f"no such row; they go from 0 to {len(upload.sequences) - 1}")
    if int(upload.rows.by_column(row)["length"]) > LONGEST_EXPLAINED:
        most = f"{LONGEST_EXPLAINED:,} nt"
        raise HTTPException(400, f"the page explains records of up to {most}; use lncfast.explain")
    return upload.explanation(row)


Explained = Annotated[lncfast.Explanation, Depends(_explanation)]


async def _status(upload: Upload, wait: float) -> Json:
    if wait and upload.work:
        await asyncio.wait([asyncio.wrap_future(upload.work)], timeout=wait)
    summary = upload.summary if upload.state == "done" else None
    notes, counts = (summary.notes, summary.counts) if summary else ([], {})
    return {
        "id": upload.id,
        "name": upload.name,
        "model": upload.model.name,
        "strand": upload.strand,
        "state": upload.state,
        "progress": upload.progress,
        "error": upload.error,
        "counts": counts,
        "positions": [name for name in _core.POSITIONS if name in counts],
        "files": upload.files,
        **notes_and_warnings(notes, lambda note: upload.without_paths(note.message)),
    }


def _svg(content: bytes) -> Response:
    return Response(content, media_type="image/svg+xml")


@router.get("/info")
async def info(request: Request) -> Json:
    """The version, the models (the default first) and the limits."""
    state = request.app.state
    limits = vars(state.uploads.limits)
    purposes = {name: _PURPOSES.get(name, "your own model") for name in state.models}
    offered = {"models": list(state.models), "purposes": purposes}
    return {"version": lncfast.__version__, **offered, "limits": limits}


@router.post("/jobs", status_code=201)
async def submit(
    request: Request,
    model: str | None = None,
    strand: Strand = "auto",
    name: Name = "input",
    genome_bytes: Size = 0,
    genome_name: Name = "genome",
    reference_bytes: Size = 0,
    reference_name: Name = "reference",
    wait: Wait = 0,
) -> Json:
    """Starts on the body: a sequence file or, as `text/plain`, also a sequence without a title.

    It may also be an annotation, followed by its genome and then by a reference.
    """
    uploads: Uploads = request.app.state.uploads
    receiver: Receiver = request.app.state.receiver
    models: dict[str, lncfast.Model] = request.app.state.models
    if (model := model or next(iter(models))) not in models:
        raise HTTPException(400, f"no such model; choose from {', '.join(models)}")
    kind = request.headers.get("content-type", "")
    if kind.startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as curl --data-binary does")
    receiver.refuse_if_large(int(request.headers.get("content-length", 0)))
    if uploads.is_busy() and not receiver.drop_one_stalled():
        raise HTTPException(429, "the server is busy with other uploads; try again in a minute")
    upload = uploads.add(name, models[model], strand)
    try:
        await receiver.receive(request.stream(), upload.body)
        if genome_bytes + reference_bytes > upload.body.stat().st_size:
            raise HTTPException(400, "the body is shorter than its genome and its reference")
    except BaseException:
        uploads.delete(upload)
        raise
    attached = {
        "genome": Attachment(genome_name, genome_bytes),
        "reference": Attachment(reference_name, reference_bytes),
    }
    upload.attachments = {role: file for role, file in attached.items() if file.size}
    uploads.start(upload, is_typed=kind.startswith("text/plain"))
    return await _status(upload, wait)


@router.get("/jobs/{job_id}")
async def status(upload: AnyUpload, wait: Wait = 0) -> Json:
    """The job's state and progress, then its counts or its error."""
    return await _status(upload, wait)


@router.delete("/jobs/{job_id}", status_code=204)
async def delete(request: Request, upload: AnyUpload) -> None:
    """Stops the job, and deletes its sequences and results."""
    request.app.state.uploads.delete(upload)


@router.get("/jobs/{job_id}/rows")
def rows(
    upload: DoneUpload,
    label: Literal[*_core.LABELS] | None = None,  # type: ignore[valid-type]
    confidence: Literal["high", "low"] | None = None,
    lncrna: Annotated[str | None, Query(description="yes, or a rule that left rows out")] = None,
    position: Annotated[str | None, Query(description="With a reference")] = None,
    search: Annotated[
        str, Query(description="Part of an id, a gene or a flag, in either case")
    ] = "",
    sort: Annotated[str | None, Query(description="A column")] = None,
    descending: bool = False,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Json:
    """A page of the table, each cell as the command line prints it."""
    table = upload.rows
    equal = {"label": label, "confidence": confidence, "lncrna": lncrna, "position": position}
    found = table.select(equal, search, sort, descending)
    page = [{"row": row, "cells": table.cells(row)} for row in found[offset:][:limit].tolist()]
    return {"columns": table.columns, "numeric": NUMERIC, "total": len(found), "rows": page}


@router.get("/jobs/{job_id}/files/{name}")
def download(upload: DoneUpload, name: str) -> FileResponse:
    """One of the `files` of the job's status."""
    if name not in upload.files:
        raise HTTPException(404, f"no such file; choose from {', '.join(upload.files)}")
    stem = PurePosixPath(upload.name).name.partition(".")[0] or "input"
    return FileResponse(upload.file(name), filename=f"{stem}.{name}")


@router.get("/jobs/{job_id}/plots/{measure}.svg")
def run_plot(
    upload: DoneUpload,
    measure: Literal["coding_probability", "length", "orf_length"],
    width: Width = USUAL_WIDTH,
) -> Response:
    """A measure's distribution by call."""
    return _svg(plots.to_svg(plots.distribution, upload.distributions(), measure, width=width))


@router.get("/jobs/{job_id}/rows/{row}")
def explain(upload: DoneUpload, row: int, explanation: Explained) -> Json:
    """Why a record got its call. Rows count from 0, in input order."""
    cells = upload.rows.by_column(row)
    found: Json = {"title": upload.sequences.record(row)[0], "cells": cells}
    found["reasons"] = explanation.reasons
    if cells["label"] == "unscored":
        return found
    chosen, weights = explanation.chosen_orf, explanation.weights
    features = [_without_nan(feature._asdict()) for feature in weights.features]
    return found | {
        "chosen_orf": chosen and chosen._asdict(),
        "orfs": [orf._asdict() for orf in explanation.orfs],
        "protein": explanation.protein,
        "cds": explanation.cds,
        "frameshifts": explanation.frameshifts,
        "other_orfs": [*map(_without_nan, explanation.other_orfs[:_MOST_OTHER_ORFS])],
        "other_orf_count": len(explanation.other_orfs),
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
    named = {"class_name": readable_class(explanation.rna_class["class"])}
    return _without_nan(explanation.rna_class) | named | {"sequence": sequence, "structure": folded}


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
    for part in ("orfs", "frameshifts", "known_stretches") if name == "transcript" else (name,):
        getattr(explanation, part)
    return _svg(plots.to_svg(getattr(plots, name), explanation, width=width))
