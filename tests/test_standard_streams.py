"""A standard output or standard error that is full or closed never gives a traceback."""

import os
import signal
import subprocess
import sys

import pytest

import lncfast
from helpers import EXAMPLE, LNCFAST, cli, fasta
from species import Species

NCRNAS = EXAMPLE.with_name("ncrnas.fa")
COMMANDS = {
    "--help": ["--help"],
    "--version": ["--version"],
    "predict --help": ["predict", "--help"],
    "predict": ["predict", EXAMPLE, "--strand", "forward"],
    "classify": ["classify", NCRNAS],
    "fold": ["fold", NCRNAS],
    "features": ["features", NCRNAS],
    "evaluate": ["evaluate", "--coding", EXAMPLE, "--noncoding", NCRNAS, "--strand", "forward"],
    "models": ["models"],
    "a model's card": ["models", "rnacon"],
}
CAUSES = {">/dev/full": "No space left", ">&-": "it is closed"}


def redirected(redirection, *arguments, **options):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *LNCFAST, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, **options)


def assert_refused(done, cause):
    lines = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert all(line.startswith("lncfast: ") for line in lines)
    assert f"error: standard output: cannot write: {cause}" in lines[-1]


@pytest.mark.parametrize("redirection", CAUSES)
@pytest.mark.parametrize("command", COMMANDS)
def test_output_that_cannot_be_written_is_one_line_of_error(command, redirection):
    assert_refused(redirected(redirection, *COMMANDS[command]), CAUSES[redirection])


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pipe_without_a_reader_ends_any_command_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = subprocess.run([*LNCFAST, *COMMANDS[command]], stdout=pipe, stderr=subprocess.PIPE)
    assert done.returncode == 128 + signal.SIGPIPE
    assert all(line.startswith(b"lncfast: ") for line in done.stderr.splitlines())


def test_training_keeps_its_model_when_its_figures_cannot_be_printed(tmp_path):
    (mrnas := tmp_path / "mrna.fa").write_text(fasta(enumerate(Species(0).mrnas(60))))
    command = ["train", "--coding", mrnas, "--method", "rnacon", "-o", tmp_path / "my.model"]
    assert_refused(redirected(">/dev/full", *command), "No space left")
    cli("predict", EXAMPLE, "--model", tmp_path / "my.model")


@pytest.mark.parametrize("table", ["-", "/dev/stdout"])
def test_no_other_file_gets_the_table_of_a_closed_output(tmp_path, table):
    done = redirected(">&-", "predict", EXAMPLE, "-o", table, "--lncrna", tmp_path / "lnc.fa")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&- 2>&-", "<&- >&- 2>&-"])
def test_lost_messages_change_neither_the_results_nor_the_status(tmp_path, redirection):
    done = redirected(redirection, "predict", EXAMPLE, "-o", tmp_path / "x.tsv")
    assert (done.returncode, done.stdout) == (0, b"")
    assert (tmp_path / "x.tsv").read_bytes() == cli("predict", EXAMPLE).stdout
    for arguments, status in ((["predict", "absent.fa"], 1), (["predict", "--absent"], 2)):
        done = redirected(redirection, *arguments)
        assert (done.returncode, done.stdout) == (status, b"")


def test_python_names_a_closed_output_too():
    code = f"import lncfast; lncfast.write_features({str(NCRNAS)!r}, '-')"
    done = subprocess.run(
        [sys.executable, "-c", code], stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1)
    )
    assert b"OutputError: standard output: cannot write: it is closed" in done.stderr


def test_a_card_that_the_terminal_cannot_show_is_escaped(tmp_path):
    lncfast.load_model("fold").changed(card="café").save(path := tmp_path / "x.model")
    done = cli("models", path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.stdout == b"caf\\xe9\n"
