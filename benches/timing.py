"""Times whole commands and prints the figures side by side."""

import platform
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

LNCFAST = [sys.executable, "-m", "lncfast"]


class Timing(NamedTuple):
    """Seconds on the clock, seconds of CPU, and peak resident memory."""

    wall: float
    cpu: float
    peak_mb: float


def _run_once(command: Sequence[object], env: Mapping[str, str] | None, cwd: Path | None) -> Timing:
    # GNU time is a small parent: a child of Python would inherit Python's peak memory.
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "-o", usage.name, "-f", "%U %S %M", *map(str, command)]
        started = perf_counter()
        done = subprocess.run(
            timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=env, cwd=cwd, check=False
        )
        wall = perf_counter() - started
        if done.returncode:
            raise RuntimeError(f"{timed[5:]} failed: {done.stderr.decode()[-1000:]}")
        user, system, kilobytes = map(float, usage.read().split())
    return Timing(wall, user + system, kilobytes / 1024)


def measure(
    command: Sequence[object],
    repeats: int = 3,
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Timing:
    """The median of each figure over `repeats` runs. Standard output is thrown away."""
    runs = [_run_once(command, env, cwd) for _ in range(repeats)]
    return Timing(*map(statistics.median, zip(*runs, strict=True)))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, with three significant digits for numbers under 1,000."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}"
        return str(value)

    for row in (header, ["---"] * len(header)):
        print(f"| {' | '.join(row)} |")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
    print()


def machine() -> str:
    """A line that says where the figures come from."""
    from lncfast import _core

    return f"{platform.machine()}, {_core.SIMD}, Python {platform.python_version()}"
