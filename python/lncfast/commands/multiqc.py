"""The file of `--summary`: JSON that is also MultiQC's custom content."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from lncfast._core import LABELS, __version__
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Summary
from lncfast.engine.notes import notes_and_warnings
from lncfast.engine.sources import Sources, StrPath

_NOT_OF_A_SAMPLE = (
    r"(^|[._-])(lncfast|summary|mqc)(?=[._-]|$)"
    r"|(\.(json|fa|fasta|fna|fq|fastq|gtf|gff3?|bed|bed12|b?gz|bz2|xz|zst))+$"
)
_NO_SETTINGS = ("model", "streams", "lncrnas", "genes")


def summary_json(path: StrPath, sources: Sources, work: Prediction, summary: Summary) -> bytes:
    """The same bytes for the same run: there is no time in it."""
    counts = {**dict.fromkeys(("records", "bases", *LABELS, "lncrna"), 0), **summary.counts}
    model, *classes = work.models
    # An annotation's genome and reference are listed among the settings.
    inputs = sources.paths if work.genome is None else sources.paths[:1]
    settings = {name: value for name, value in vars(work).items() if name not in _NO_SETTINGS}
    settings |= asdict(work.lncrnas) if work.lncrnas else {}
    settings |= {"threshold": work.cutoff, "class_model": classes[0].name if classes else None}
    settings |= {"genetic_code": work.code, "genetic_code_forced": work.genetic_code is not None}
    bars = {
        "Coding": counts["coding"],
        "lncRNA": counts["lncrna"],
        "Other non-coding": counts["noncoding"] - counts["lncrna"],
        "Unscored": counts["unscored"],
    }
    notes = notes_and_warnings(summary.notes)
    warnings = [f"Warning: {_as_text(warning)}." for warning in notes["warnings"]]
    content = {
        "version": __version__,
        "model": {"name": model.name, "method": model.method},
        "inputs": [os.fspath(file) for file in inputs],
        "settings": settings,
        **notes,
        "counts": counts,
        "id": "lncfast",
        "section_name": "lncfast",
        "description": " ".join(["Transcripts by coding potential.", *warnings]),
        "plot_type": "bargraph",
        "pconfig": {"id": "lncfast_calls", "title": "lncfast: calls", "ylab": "Transcripts"},
        "data": {_sample_name([path, *inputs[:1]]): bars},
    }
    return (json.dumps(content, indent=2, default=str) + "\n").encode()


def _sample_name(paths: Sequence[StrPath]) -> str:
    """The first file name that is more than `summary.json` or the like.

    MultiQC keeps only one sample of each name.
    """
    names = (re.sub(_NOT_OF_A_SAMPLE, "", Path(path).name).strip("._-") for path in paths)
    return next(filter(None, names), "transcripts")


def _as_text(words: str) -> str:
    """MultiQC reads a description as Markdown and HTML, but shows character references as text."""
    return re.sub(r"[^\w ,.:;-]|_", lambda found: f"&#{ord(found[0])};", words)
