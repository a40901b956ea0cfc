"""Runs on a real Dask cluster on loopback, compared with local runs."""

import gzip
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

import lncfast
from helpers import EXAMPLE, ROOT, cli, fasta, refusal, reverse_complement
from lncfast.analysis.predict import Prediction
from lncfast.cluster import worker
from lncfast.cluster.parts import parts_of
from lncfast.engine.sources import Sources

EXAMPLES = ROOT / "examples"
NCRNAS = EXAMPLES / "ncrnas.fa"
NOWHERE = "never connected to"


@pytest.fixture(scope="module")
def client():
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_kwargs=quiet
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def elsewhere(client, tmp_path, monkeypatch):
    """A working directory that the workers do not share."""
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {
        path.name: gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for path in folder.iterdir()
    }


def both_ways(tmp_path, client, write, piece_bytes=None):
    """Checks that `write(folder)` does the same here and on the cluster, and gives its summary."""
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    there.mkdir()
    local = write(here)
    with lncfast.on_cluster(client, piece_bytes=piece_bytes):
        remote = write(there)
    assert contents(there) == contents(here)
    assert all(contents(here).values())
    assert (remote.counts, remote.notes) == (local.counts, local.notes)
    return remote


def test_every_output_and_strand_decision_is_the_local_one(tmp_path, client, example):
    # No piece of this file, taken alone, has the orientations that the whole has.
    flipped = [(f"{name}-r", reverse_complement(letters)) for name, letters in example.items()]
    (tmp_path / "joined.fa").write_text(fasta(5 * [*example.items()] + 3 * flipped))
    (tmp_path / "empty.fa").touch()
    (tmp_path / "reads.fq").write_text("@read\nACGTACGT\n+\nIIIIIIII\n")
    inputs = ["./joined.fa", "empty.fa", EXAMPLES / "Trinity.fasta.gz", "reads.fq", EXAMPLE]
    names = {"lncrna": "l.fa.gz", "mrna": "c.fa", "cds": "cds.fa", "proteins": "p.fa.gz"}
    names |= {"summary": "summary.json", "report": "report.html"}

    def write(folder):
        files = {keyword: folder / name for keyword, name in names.items()}
        return lncfast.write_predictions(inputs, folder / "calls.tsv.gz", **files)

    notes = both_ways(tmp_path, client, write, 9000).notes
    assert notes[0][:2] == ("./joined.fa", "mixed")
    assert notes[-1].decision == "oriented"


def test_workers_get_a_model_that_is_not_shipped(tmp_path, client):
    model = lncfast.load_model("universal").changed(threshold=0.0)

    def write(folder):
        return lncfast.write_predictions(EXAMPLE, folder / "t", model=model, format="cpat")

    assert both_ways(tmp_path, client, write, 20_000).counts["noncoding"] == 0


def test_an_annotation_goes_whole(tmp_path, client):
    for name in ("assembly.gtf", "genome.fa.gz", "known.gtf"):
        shutil.copy(EXAMPLES / name, tmp_path)

    def write(folder):
        files = {"genome": "genome.fa.gz", "reference": "known.gtf", "gtf": folder / "calls.gtf"}
        return lncfast.write_predictions("assembly.gtf", folder / "t", **files)

    both_ways(tmp_path, client, write, 100)


def test_results_of_several_blocks_arrive_whole(tmp_path, client):
    copies = 3 * worker.BLOCK_BYTES // EXAMPLE.stat().st_size
    (tmp_path / "large.fa.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes()) * copies)
    run = worker.RunSettings(
        pickle.dumps(Prediction(streams=("mrna",))), 1, True, (), lncfast.__version__
    )
    blocks = worker.compute(run, *parts_of(Sources("large.fa.gz")), None)
    assert len(blocks) > 1
    assert max(map(len, blocks)) < 1.5 * worker.BLOCK_BYTES
    both_ways(
        tmp_path,
        client,
        lambda folder: lncfast.write_predictions("large.fa.gz", mrna=folder / "coding.fa"),
    )


@pytest.mark.parametrize("command", ["predict", "orfs", "classify", "fold"])
def test_the_command_line(client, command):
    arguments = [command, NCRNAS, NCRNAS]
    local, remote = cli(*arguments), cli(*arguments, "--scheduler", client.scheduler.address)
    assert remote.stdout == local.stdout != b""
    assert remote.stderr.splitlines()[:-1] == local.stderr.splitlines()[:-1]


def test_the_first_fault_is_told_as_in_a_local_run(tmp_path, client):
    text = EXAMPLE.read_text()
    (tmp_path / "late.fa").write_text(text * 20 + ">bad\nACGT!\n")
    (tmp_path / "early.fa").write_text(">bad\nAC?T\n" + text * 20)
    (tmp_path / "calls.tsv").write_text("kept")
    line = 20 * text.count("\n") + 2
    for inputs, place in (
        (["late.fa", "early.fa"], f"late.fa, line {line}: "),
        (["early.fa", "late.fa"], "early.fa, line 2: "),
    ):
        with (
            pytest.raises(lncfast.InputError) as raised,
            lncfast.on_cluster(client, piece_bytes=500_000),
        ):
            lncfast.write_predictions(inputs, "calls.tsv", mrna="coding.fa")
        assert str(raised.value).startswith(place)
    arguments = ["predict", "late.fa", "-o", "calls.tsv"]
    assert refusal(*arguments, "--scheduler", client.scheduler.address) == refusal(*arguments)
    assert contents(tmp_path).keys() == {"late.fa", "early.fa", "calls.tsv"}
    assert (tmp_path / "calls.tsv").read_text() == "kept"


def test_a_file_that_workers_do_not_see_as_it_was_is_refused(tmp_path, client):
    path = tmp_path / "growing.fa"
    shutil.copy(EXAMPLE, path)

    def grow(*_):
        with path.open("a") as file:
            file.write("ACGT\n")

    with (
        pytest.raises(lncfast.ClusterError, match="a worker finds no such file, or another"),
        lncfast.on_cluster(client, piece_bytes=1000),
    ):
        lncfast.write_predictions(path, "calls.tsv", progress=grow)
    assert list(tmp_path.iterdir()) == [path]


def test_a_worker_of_another_release_refuses():
    with pytest.raises(lncfast.ClusterError, match="same release"):
        worker.RunSettings(b"", 1, True, (), "0.0.1").load()


def test_a_worker_without_lncfast_is_named(client):
    # A task that an earlier failed run left on its way would kill the worker.
    while any(client.processing().values()):
        time.sleep(0.05)
    address = next(iter(client.nthreads()))
    hide = "import sys; sys.kept = __import__('lncfast'); sys.modules['lncfast'] = None"
    client.run(exec, hide, workers=[address])
    try:
        with (
            pytest.raises(lncfast.ClusterError, match=f"{address}: the worker cannot import"),
            lncfast.on_cluster(client),
        ):
            lncfast.write_predictions(EXAMPLE, "calls.tsv")
    finally:
        client.run(exec, "import sys; sys.modules['lncfast'] = sys.kept", workers=[address])


def test_what_cannot_be_sent_is_refused(tmp_path):
    os.mkfifo("pipe.fa")
    for name in ("-", "/dev/stdin", "pipe.fa"):
        with EXAMPLE.open() as file:
            line = refusal("fold", name, "--scheduler", NOWHERE, stdin=file, status=2)
        assert f"{name}: workers cannot read" in line
    with lncfast.on_cluster(NOWHERE):
        with pytest.raises(lncfast.UsageError, match="a cluster reads files"):
            lncfast.write_predictions(["ACGT" * 20], "calls.tsv")
        with pytest.raises(lncfast.UsageError, match="only writes files"):
            lncfast.predict(EXAMPLE)
        with pytest.raises(lncfast.UsageError, match="no report of classes"):
            lncfast.write_classes(NCRNAS, "classes.tsv", report="classes.html")
    assert len(lncfast.predict(EXAMPLE))


def test_an_absent_scheduler_gets_one_line(tmp_path):
    impatient = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.3s"}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        line = refusal("predict", EXAMPLE, "-o", "calls.tsv", "--scheduler", address, env=impatient)
        assert f"{address}: no Dask scheduler answers" in line
        mistyped = address.replace("tcp", "tpc")
        assert "'tpc'" in refusal("predict", EXAMPLE, "--scheduler", mistyped, timeout=30)
    assert not contents(tmp_path)


def test_a_killed_worker_changes_nothing(tmp_path, client, example):
    (tmp_path / "short.fa").write_text(fasta({name: s[:150] for name, s in example.items()}) * 4)
    lncfast.write_structures("short.fa", "here.txt")
    processes, killed, held = client.run(os.getpid), [], []

    def kill_one(done, total):
        held.append(len(client.futures))
        holders = [address for address, keys in client.has_what().items() if keys]
        if not killed and done > total / 4:
            killed.append(holders[0])
            os.kill(processes[holders[0]], signal.SIGKILL)

    with lncfast.on_cluster(client, piece_bytes=500):
        lncfast.write_structures("short.fa", "there.txt", progress=kill_one)
    assert killed[0] not in client.nthreads()
    assert (tmp_path / "there.txt").read_bytes() == (tmp_path / "here.txt").read_bytes()
    # Only a window of the pieces is ever under way.
    assert max(held) < 30 < len(held)


def test_a_local_run_does_not_import_dask():
    command = [sys.executable, "-X", "importtime", "-m", "lncfast", "predict", EXAMPLE]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "lncfast.engine.job" in imports
    assert "distributed" not in imports


def test_genes_that_span_pieces_and_files_give_the_local_catalogue(tmp_path, client, example):
    names = (f"PB.{n % 7}.{n}" for n in range(len(example)))
    records = sorted(zip(names, example.values(), strict=True), key=lambda record: len(record[1]))
    (first := tmp_path / "a.fa").write_text(fasta(records))
    (second := tmp_path / "b.fa").write_text(fasta(records[:4]))

    def write(folder):
        files = {"lncrna": folder / "lnc.fa", "summary": folder / "summary.json"}
        return lncfast.write_predictions([first, second], folder / "calls.tsv", **files)

    counts = both_ways(tmp_path, client, write, piece_bytes=5000).counts
    assert counts["left_out_coding_isoform"] > 0 < counts["lncrna"]
