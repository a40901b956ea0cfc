"""The file of `--summary`: JSON that is also MultiQC's custom content."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lncfast._core import __version__
from lncfast.engine.job import Summary
from lncfast.engine.model import Model
from lncfast.engine.sources import StrPath

_NOT_OF_A_SAMPLE = (
    r"(^|[._-])(lncfast|summary|mqc)(?=[._-]|$)"
    r"|(\.(json|fa|fasta|fna|fq|fastq|gtf|gff3?|bed|bed12|b?gz|bz2|xz|zst))+$"
)
_LABELS = ("coding", "noncoding", "unscored")


def summary_json(
    path: StrPath,
    inputs: Sequence[StrPath],
    model: Model,
    settings: Mapping[str, Any],
    summary: Summary,
) -> bytes:
    """The same bytes for the same run: there is no time in it."""
    counts = {"records": 0, "bases": 0, **dict.fromkeys(_LABELS, 0), "lncrna": 0, **summary.counts}
    threshold = settings["threshold"]
    bars = {
        "Coding": counts["coding"],
        "lncRNA": counts["lncrna"],
        "Other non-coding": counts["noncoding"] - counts["lncrna"],
        "Unscored": counts["unscored"],
    }
    warnings = [str(note) for note in summary.notes if note.is_warning]
    content = {
        "version": __version__,
        "model": {"name": model.name, "method": model.method},
        "inputs": [os.fspath(file) for file in inputs],
        "settings": {
            **settings,
            "threshold": model.header["threshold"] if threshold is None else float(threshold),
        },
        "notes": [str(note) for note in summary.notes if not note.is_warning],
        "warnings": warnings,
        "counts": counts,
        "id": "lncfast",
        "section_name": "lncfast",
        "description": " ".join(
            ["Transcripts by coding potential.", *(f"Warning: {_as_text(w)}." for w in warnings)]
        ),
        "plot_type": "bargraph",
        "pconfig": {"id": "lncfast_calls", "title": "lncfast: calls", "ylab": "Transcripts"},
        "data": {_sample_name([path, *inputs[:1]]): bars},
    }
    return (json.dumps(content, indent=2, default=str) + "\n").encode()


def _sample_name(paths: Sequence[StrPath]) -> str:
    """The first name that says something. MultiQC keeps only one sample of each name."""
    names = (re.sub(_NOT_OF_A_SAMPLE, "", Path(path).name).strip("._-") for path in paths)
    return next(filter(None, names), "transcripts")


def _as_text(words: str) -> str:
    """MultiQC reads a description as Markdown and HTML, but shows character references as text."""
    return re.sub(r"[^\w ,.:;-]|_", lambda found: f"&#{ord(found[0])};", words)
