"""Times the web page's requests over loopback, and what a report adds to a run.

Usage: python benches/web.py DATA WORK [page|report]
"""

import argparse
import re
import statistics
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, sleep

import httpx2

import lncfast
from inputs import Inputs, as_fasta
from timing import LNCFAST, machine, measure, print_table

UPLOADS, UPLOAD_RECORDS, LARGE = 20, 2000, 200_000
Row = tuple[str, float, float | str]


@contextmanager
def served() -> Iterator[httpx2.Client]:
    with subprocess.Popen([*LNCFAST, "serve", "--port", "0"], stderr=subprocess.PIPE) as process:
        try:
            address = re.search(r"http\S+", process.stderr.readline().decode())[0]
            hooks = {"response": [httpx2.Response.raise_for_status]}
            settings = {"timeout": 600, "trust_env": False, "event_hooks": hooks}
            with httpx2.Client(base_url=f"{address}api", **settings) as api:
                api.get("info")
                yield api
        finally:
            process.terminate()


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = perf_counter()
    work(*arguments)
    return 1000 * (perf_counter() - started)


def spread(name: str, times: list[float]) -> Row:
    return name, statistics.median(times), max(times)


def submit(api: httpx2.Client, content: object) -> str:
    job = api.post("jobs?wait=600", content=content).json()
    assert job["state"] == "done", job
    return f"jobs/{job['id']}"


def answer(api: httpx2.Client, text: str) -> str:
    """The requests after which the page shows a pasted sequence's row and verdict."""
    job = submit(api, text)
    api.get(f"{job}/rows")
    api.get(f"{job}/rows/0")
    return job


def single_sequences(api: httpx2.Client, texts: list[str]) -> Iterator[Row]:
    def draw(job: str) -> None:
        for name in ("transcript", "spectrum", "weights"):
            api.get(f"{job}/rows/0/plots/{name}.svg")

    yield spread("one sequence, to its verdict", [milliseconds(answer, api, t) for t in texts])
    yield spread("its three plots", [milliseconds(draw, answer(api, t)) for t in texts[:10]])


def uploads_at_once(api: httpx2.Client, texts: list[str], work: Path) -> Iterator[Row]:
    files = ["".join(texts[n::UPLOADS]).encode() for n in range(UPLOADS)]

    def table(content: bytes) -> bytes:
        return api.get(f"{submit(api, content)}/files/calls.tsv").content

    started = perf_counter()
    with ThreadPoolExecutor(UPLOADS) as pool:
        tables = list(pool.map(table, files))
    elapsed = 1000 * (perf_counter() - started)
    for content, found in zip(files, tables, strict=True):
        lncfast.write_predictions(content, work / "calls.tsv", select_lncrnas=True)
        assert found == (work / "calls.tsv").read_bytes()
    yield f"{UPLOADS} uploads of {UPLOAD_RECORDS:,} at once, all right", elapsed, ""


def large_table(api: httpx2.Client, path: Path, text: str) -> Iterator[Row]:
    def beside(name: str, work: Callable[[], object]) -> Iterator[Row]:
        with ThreadPoolExecutor(1) as pool:
            running, times = pool.submit(milliseconds, work), []
            while not times or not running.done():
                times.append(milliseconds(answer, api, text))
                sleep(0.2)
        yield name, running.result(), ""
        yield spread("one sequence meanwhile", times)

    jobs = []
    with path.open("rb") as file:
        yield from beside(f"{LARGE:,} transcripts", lambda: jobs.append(submit(api, file)))
    for name, queries in {
        "a page of their rows": [f"offset={n * 1000}" for n in range(5)],
        "sorted": [f"sort={name}" for name in ("id", "length", "label", "coding_probability")],
        "filtered": ["label=coding", "confidence=low", "search=1", "search=enst", "search=x"],
    }.items():
        yield spread(name, [milliseconds(api.get, f"{jobs[0]}/rows?{q}") for q in queries])
    yield from beside("their spreadsheet", lambda: api.get(f"{jobs[0]}/files/calls.xlsx"))


def time_page(inputs: Inputs) -> None:
    texts = [as_fasta(*record) for record in inputs.transcripts[: UPLOADS * UPLOAD_RECORDS]]
    large = inputs.first(LARGE)
    with served() as api:
        rows = [
            *single_sequences(api, texts[:100]),
            *uploads_at_once(api, texts, inputs.work),
            *large_table(api, large, texts[0]),
        ]
    print_table(["Request", "Median ms", "Slowest ms"], rows)


def time_report(inputs: Inputs) -> None:
    command = [*LNCFAST, "predict", inputs.million(), "-t", 2, "-o", inputs.work / "calls.tsv"]
    report = inputs.work / "report.html"
    plain, reported = measure(command), measure([*command, "--report", report])
    added = [after - before for before, after in zip(plain, reported, strict=True)]
    rows = [("predict", *plain), ("with --report", *reported), ("added", *added)]
    print_table(["A million transcripts", "Wall s", "CPU s", "Peak MB"], rows)
    print(f"The report has {report.stat().st_size / 1000:.0f} kB.")


if __name__ == "__main__":
    parts = {"page": time_page, "report": time_report}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("part", nargs="?", choices=parts)
    given = parser.parse_args()
    print(f"{machine()}\n")
    for name in [given.part] if given.part else parts:
        parts[name](Inputs(given.data, given.work))
