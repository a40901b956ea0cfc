"""Outputs appear whole or not at all, and never in place of something needed."""

import gzip
import os
import resource
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import EXAMPLE, LNCFAST, cli, refusal
from lncfast.engine.model import SHIPPED


@pytest.fixture(scope="module")
def table():
    return cli("predict", EXAMPLE).stdout


@pytest.fixture
def copy(tmp_path):
    return shutil.copy(EXAMPLE, tmp_path / "in.fa")


def test_files_hold_the_table_and_gz_compresses(tmp_path, table):
    cli("predict", EXAMPLE, "-o", tmp_path / "x.tsv", umask=0o027)
    cli("predict", EXAMPLE, "-o", tmp_path / "x.tsv.gz")
    assert (tmp_path / "x.tsv").read_bytes() == table
    assert (tmp_path / "x.tsv").stat().st_mode & 0o777 == 0o640
    assert gzip.decompress((tmp_path / "x.tsv.gz").read_bytes()) == table
    assert ".gz" in refusal("predict", EXAMPLE, "-o", tmp_path / "x.tsv.zst")


def test_an_old_file_keeps_its_mode_and_its_links(tmp_path, table):
    (old := tmp_path / "old").touch(0o600)
    (link := tmp_path / "link").symlink_to(old)
    cli("predict", EXAMPLE, "-o", link)
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, table, 0o600)


def test_a_late_error_leaves_the_old_file(tmp_path):
    (bad := tmp_path / "bad.fa").write_bytes(EXAMPLE.read_bytes() * 120 + b">p\nMKLEPQ\n")
    (out := tmp_path / "out.tsv").write_text("old")
    assert "protein" in refusal("predict", bad, "-o", out)
    assert (out.read_text(), sorted(tmp_path.iterdir())) == ("old", [bad, out])


def test_a_full_disk_leaves_nothing(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "cannot write" in refusal("predict", EXAMPLE, "-o", tmp_path / "x", preexec_fn=cap)
    assert not list(tmp_path.iterdir())
    assert "No space left" in refusal("predict", EXAMPLE, "-o", "/dev/full")
    assert "cannot write" in refusal("predict", EXAMPLE, "-o", tmp_path / "absent" / "x")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_waiting_run_and_leaves_nothing(tmp_path, ending):
    with subprocess.Popen(
        [*LNCFAST, "predict", "-", "-o", tmp_path / "x.tsv", "--strand", "forward"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as run:
        run.stdin.write(EXAMPLE.read_bytes() * 120)
        run.stdin.flush()
        deadline = time.monotonic() + 30
        while not any(draft.stat().st_size for draft in tmp_path.iterdir()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        run.send_signal(ending)
        assert (run.wait(30), run.stderr.read()) == (128 + ending, b"")
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    (big := tmp_path / "big.fa").write_bytes(EXAMPLE.read_bytes() * 200)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*LNCFAST, "predict", big], **pipes) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.wait(30), run.stderr.read()) == (128 + signal.SIGPIPE, b"")


def test_pipes_and_descriptors_are_written_in_place(tmp_path, table):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        cli("predict", EXAMPLE, "-o", pipe)
        assert (read.result(30), pipe.is_fifo()) == (table, True)
    (log := tmp_path / "log").write_bytes(b"before\n")
    with log.open("ab") as appended:
        subprocess.run([*LNCFAST, "predict", EXAMPLE, "-o", "/dev/stdout"], stdout=appended)
    assert log.read_bytes() == b"before\n" + table


def test_no_name_of_an_input_can_be_an_output(tmp_path, copy):
    (tmp_path / "soft").symlink_to(copy)
    (tmp_path / "hard").hardlink_to(copy)
    for name in ("in.fa", "./in.fa", "soft", "hard"):
        assert "would overwrite the input" in refusal("predict", copy, "-o", name, cwd=tmp_path)
    with copy.open("rb") as redirected:
        assert "would overwrite" in refusal("predict", "-", "-o", copy, stdin=redirected)
    with copy.open("ab") as appended:
        assert subprocess.run([*LNCFAST, "predict", copy], stdout=appended).returncode == 1
    assert copy.read_bytes() == EXAMPLE.read_bytes()


def test_the_model_and_other_outputs_are_safe_too(tmp_path):
    model = shutil.copy(SHIPPED / "universal.model", tmp_path / "m")
    assert "would overwrite the input" in refusal("predict", EXAMPLE, "-m", model, "-o", model)
    line = refusal("predict", EXAMPLE, "-o", "x", "--lncrna", "./x", cwd=tmp_path)
    assert "would overwrite the output" in line
