"""What a command says on standard error."""

import sys
import time
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from lncfast.engine.job import Progress, Summary
from lncfast.engine.notes import LncfastWarning, Note, notes_and_warnings

_SECONDS_BEFORE_A_BAR = 0.5


def say(options: Namespace, message: str) -> None:
    if not options.quiet:
        print(f"lncfast: {message}", file=sys.stderr)


@contextmanager
def one_line_warnings() -> Iterator[None]:
    """Prints every warning of ours as it comes, whatever `--quiet` or Python's filters say."""
    with warnings.catch_warnings(action="always", category=LncfastWarning):
        warnings.showwarning = lambda message, *_, **__: print(
            f"lncfast: warning: {message}", file=sys.stderr
        )
        yield


def say_notes(options: Namespace, notes: Sequence[Note]) -> None:
    """Prints what was decided. Warnings were printed when they were raised."""
    for note in notes_and_warnings(notes)["notes"]:
        say(options, note)


def summarise(options: Namespace, summary: Summary, details: str = "") -> None:
    """Prints the notes, then the one-line summary."""
    say_notes(options, summary.notes)
    records = summary.counts["records"]
    if records:
        noun = "record" if records == 1 else "records"
        say(options, f"{records:,} {noun} in {summary.seconds:.2f} s{details}")
    else:
        say(options, "0 records: the input is empty")


@contextmanager
def progress_bar(options: Namespace) -> Iterator[Progress | None]:
    """A bar on a terminal, once a run has proved long: a short one never imports tqdm."""
    if options.quiet or not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _SECONDS_BEFORE_A_BAR
    bar: Any = None
    with ExitStack() as cleanup:

        def show(done: int, total: int | None) -> None:
            nonlocal bar
            if bar is not None:
                bar.update(done - bar.n)
            elif time.monotonic() >= due:
                from tqdm import tqdm

                bar = tqdm(initial=done, total=total, unit="B", unit_scale=True, leave=False)
                cleanup.callback(bar.close)

        yield show
