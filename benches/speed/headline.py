"""`lncfast predict` beside reading the file, and beside other classifiers."""

import filecmp
import os
import subprocess
import sys
from pathlib import Path

import lncfast
from inputs import Inputs
from timing import LNCFAST, Timing, measure, print_table

PEER_RECORDS = 10_000
# Adds up each thread's CPU time, start-up included, shortly before the threads end.
SERIAL_SHARE = """
import os, sys, lncfast
from pathlib import Path

def near_the_end(done, total):
    if done > 0.95 * total:
        threads = Path("/proc/self/task").iterdir()
        ns = {t: int((t / "schedstat").read_text().split()[0]) for t in threads}
        serial = sum(ns[t] for t in ns if "worker" not in (t / "comm").read_text())
        print(serial / sum(ns.values()), flush=True)
        raise SystemExit

lncfast.write_predictions(sys.argv[1], sys.argv[2], threads=2, progress=near_the_end)
"""


def predict(path: Path, output: Path, *options: object, simd: str = "", repeats: int = 3) -> Timing:
    output.unlink(missing_ok=True)
    command = [*LNCFAST, "predict", path, "-o", output, "--threads", 2, *options]
    return measure(command, repeats, env=os.environ | {"LNCFAST_SIMD": simd})


def read(path: Path, repeats: int = 5) -> Timing:
    return measure(["seqkit", "stats", "--threads", 2, path], repeats)


def against_reading(inputs: Inputs) -> None:
    """Each run on the best instruction set and on AVX2, which must give the same bytes."""
    million, reads = inputs.million(), inputs.short_reads(1_000_000)
    best, other = inputs.work / "first.tsv", inputs.work / "other.tsv"
    runs = {
        "`predict`": (million, []),
        "`--threads 1`": (million, ["--threads", 1]),
        "`--model lncrnapred`": (million, ["-m", "lncrnapred"]),
        "`--strand both`": (million, ["--strand", "both"]),
        "`--with-features`": (million, ["--with-features"]),
        "A million reads of 150 nt": (reads, []),
        "gzip": (inputs.compressed(million, "gzip"), []),
        "bgzip": (inputs.compressed(million, "bgzip"), []),
    }
    baselines = {path: read(path, 3).wall for path in {path for path, _ in runs.values()}}
    rows = []
    for name, (path, options) in runs.items():
        timing, avx2 = predict(path, best, *options), predict(path, other, *options, simd="avx2")
        if not filecmp.cmp(best, other, shallow=False):
            raise RuntimeError(f"{name} gave other bytes with AVX2")
        rows.append([name, *timing, timing.wall / baselines[path], avx2.wall / baselines[path]])
    print_table(
        ["Run", "Seconds", "CPU seconds", "Peak MB", "Over `seqkit stats`", "With AVX2"], rows
    )
    for name in ("`predict`", "gzip"):
        probe = [sys.executable, "-c", SERIAL_SHARE, runs[name][0], other]
        share = float(subprocess.check_output(probe, text=True))
        print(f"{name}: {share:.1%} of the CPU time is outside the workers.\n")


def against_peers(inputs: Inputs, peers: Path) -> None:
    """The peers get a hundredth of the input, which takes them longer than all of it takes us."""
    million, some, out = inputs.million(), inputs.first(PEER_RECORDS), inputs.work / "peer"
    models = [
        "-x",
        peers / "models/Human_Hexamer.tsv",
        "-d",
        peers / "models/Human_logitModel.RData",
    ]
    runs = {
        "CPC2": (some, measure([peers / "bin/cpc2", "-i", some, "-o", out], 1, cwd=inputs.work)),
        "CPAT": (
            some,
            measure([peers / "bin/cpat", "-g", some, *models, "-o", out], 1, cwd=inputs.work),
        ),
        **{
            f"`{m}`": (million, predict(million, out, "-m", m)) for m in ("universal", "lncrnapred")
        },
    }
    speeds = {
        name: lncfast.predict(path).length.sum() / 1e6 / timing.cpu
        for name, (path, timing) in runs.items()
    }
    print_table(
        ["Tool", "Million nt a CPU second", "Over CPC2"],
        [[name, float(speed), float(speed / speeds["CPC2"])] for name, speed in speeds.items()],
    )


def shapes(inputs: Inputs) -> None:
    """Inputs that nothing was tuned on, and ten times the usual size."""
    files = {
        "10 million reads of 150 nt": [inputs.short_reads(10_000_000)],
        "1,700 transcripts of 100 kb": [inputs.long_transcripts()],
        "100,000 simple repeats": [inputs.low_complexity()],
        "186,000 yeast contigs": [inputs.yeast_assembly()],
        "10 million transcripts": 10 * [inputs.million()],
    }
    rows = []
    for name, paths in files.items():
        repeats = 1 if "10 million" in name else 3
        baseline = measure(["seqkit", "stats", "--threads", 1, *paths], repeats)
        timing = measure([*LNCFAST, "predict", *paths, "--threads", 2], repeats)
        rows.append([name, *timing, timing.wall / baseline.wall])
    print_table(["Input", "Seconds", "CPU seconds", "Peak MB", "Over `seqkit stats`"], rows)
