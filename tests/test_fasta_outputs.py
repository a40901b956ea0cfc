"""--lncrna, --mrna, --cds and --proteins."""

import gzip

import pytest
from Bio.Seq import Seq

import lncfast
from helpers import EXAMPLE, cli, fasta, read_fasta, refusal, reverse_complement, rows
from rnas import without_orfs

FILES = ["lncrna", "mrna", "cds", "proteins"]


def write_all(folder, source, **options):
    paths = {name: folder / f"{name}.fa" for name in FILES}
    lncfast.write_predictions(source, folder / "calls.tsv", **paths, **options)
    table = rows((folder / "calls.tsv").read_bytes())
    return table, {name: read_fasta(path) for name, path in paths.items()}


@pytest.mark.parametrize("genetic_code", [1, 6])
def test_files_follow_from_the_table(tmp_path, example, genetic_code):
    given = dict(example)
    given |= {f"{name}_rc": reverse_complement(letters) for name, letters in example.items()}
    given |= {f"{name}_cut": letters[400:1001] for name, letters in example.items()}
    table, files = write_all(tmp_path, given, strand="both", genetic_code=genetic_code)
    expected = {name: {} for name in FILES}
    for row in table:
        name, letters = row["id"], given[row["id"]]
        if row["label"] == "noncoding" and len(letters) >= 200:
            expected["lncrna"][name] = letters
        if row["label"] == "coding":
            expected["mrna"][name] = letters
        if row["label"] == "coding" and row["orf_type"] != "none":
            orf = letters[int(row["orf_start"]) - 1 : int(row["orf_end"])]
            orf = orf if row["strand"] == "+" else reverse_complement(orf)
            expected["cds"][name] = orf
            expected["proteins"][name] = str(Seq(orf).translate(genetic_code)).removesuffix("*")
    assert files == expected
    assert all(files.values())
    assert {row["strand"] for row in table if row["id"] in files["cds"]} == {"+", "-"}


def test_reversed_rna_gives_the_same_cds(tmp_path, example):
    letters = example["NM_000531"]
    given = {"plus": letters, "minus": reverse_complement(letters)}
    given = {name: dna.replace("T", "U").lower() for name, dna in given.items()}
    _, files = write_all(tmp_path, given, strand="both")
    assert files["cds"]["minus"] == files["cds"]["plus"]
    assert files["proteins"]["minus"].startswith("MLFNLRILLNNAAFRNGHNF")


def test_least_length_is_inclusive_and_titles_are_kept(tmp_path):
    given = {f"n{length} a b": without_orfs(length) for length in (199, 200)}
    (tmp_path / "in.fa").write_text(fasta(given))
    command = ["predict", tmp_path / "in.fa", "--lncrna", "-"]
    assert cli(*command).stdout.decode() == fasta({"n200 a b": given["n200 a b"]})
    assert cli(*command, "--min-length", 199).stdout.decode() == fasta(given)
    assert "0 or more" in refusal(*command, "--min-length", -1, status=2)


def test_compressed_and_empty_files(tmp_path):
    packed, empty = tmp_path / "pep.fa.gz", tmp_path / "lnc.fa.gz"
    cli("predict", EXAMPLE, "--proteins", packed, "--lncrna", empty, "--min-length", 10**6)
    assert gzip.decompress(packed.read_bytes()) == cli("predict", EXAMPLE, "--proteins", "-").stdout
    assert gzip.decompress(empty.read_bytes()) == b""


def test_a_failure_leaves_no_file(tmp_path):
    (tmp_path / "in.fa").write_text(EXAMPLE.read_text() + ">bad\nAC!T\n")
    refusal("predict", tmp_path / "in.fa", "--lncrna", tmp_path / "a", "--cds", tmp_path / "b")
    assert [path.name for path in tmp_path.iterdir()] == ["in.fa"]


@pytest.mark.parametrize("arguments", [["--coding", "mine.fa"], [EXAMPLE, "--coding", "mine.fa"]])
def test_the_input_option_of_train_never_overwrites_a_file(tmp_path, arguments):
    (tmp_path / "mine.fa").write_text(">mine\nACGT\n")
    done = cli("predict", *arguments, cwd=tmp_path, status=2)
    assert b"--mrna" in done.stderr
    assert (tmp_path / "mine.fa").read_text() == ">mine\nACGT\n"
