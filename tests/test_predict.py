"""Calls, ORFs and options."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest
from Bio.Seq import Seq

import lncfast
from helpers import EXAMPLE, cli, fasta, refusal, reverse_complement, rows

COLUMNS = """id length label coding_probability confidence strand orf_start orf_end orf_type
genetic_code known_protein flags"""
MODELS = ["universal", "lncrnapred", "rnacon"]
# Ornithine transcarbamylase, and its CDS as RefSeq annotates it.
OTC, START, END = "NM_000531", 215, 1279


def orf(table, row=0):
    return tuple(table[name][row] for name in ("strand", "orf_start", "orf_end", "orf_type"))


def test_the_example_gets_a_row_for_each_record_and_mostly_its_labels(example):
    done = cli("predict", EXAMPLE)
    table = rows(done.stdout)
    assert list(table[0]) == COLUMNS.split()
    assert [(r["id"], int(r["length"])) for r in table] == [(i, len(s)) for i, s in example.items()]
    assert sum((r["label"] == "coding") == r["id"].startswith("NM_") for r in table) >= 36
    assert "40 records" in done.stderr.decode().splitlines()[-1]
    assert cli("predict", "-q", EXAMPLE).stderr == b""


@pytest.mark.parametrize("model", MODELS)
def test_every_model_reports_the_annotated_cds(example, model):
    table = lncfast.predict(example[OTC], model=model, strand="forward")
    assert orf(table) == ("+", START, END, "complete")


def test_partial_orfs_are_named_and_run_to_the_ends(example):
    mrna, start, end = example["NM_080879"], 343, 1176
    table = lncfast.predict([mrna[:900], mrna[440:], mrna[440:900], mrna[start - 1 : end], "CCGG"])
    assert [orf(table, row)[1:] for row in range(5)] == [
        (start, 900, "3prime_partial"),
        (2, end - 440, "5prime_partial"),
        (2, 460, "internal"),
        (1, end - start + 1, "complete"),
        (0, 0, "none"),
    ]
    assert list(table.label) == [*4 * ["coding"], "noncoding"]


def test_a_stop_that_is_cut_off_is_not_reported(example):
    table = lncfast.predict([example[OTC][: END - cut] for cut in (1, 2)])
    assert orf(table, 0) == orf(table, 1) == ("+", START, END - 3, "3prime_partial")


@pytest.mark.parametrize("code", [1, 2, 6, 23])
def test_any_reported_orf_translates_as_its_type_says(code):
    choose, sequences = random.Random(code), []
    for _ in range(600):
        body = "".join(choose.choices("ACGT", k=choose.randrange(20, 300)))
        sequences.append("T" * choose.choice([0, 1, 20]) + body + "A" * choose.choice([0, 1, 20]))
    table = lncfast.predict(sequences, strand="both", genetic_code=code)
    assert len(set(table.orf_type)) == 5
    for row in np.flatnonzero(table.orf_type != "none"):
        strand, start, end, kind = orf(table, row)
        cds = sequences[row][start - 1 : end]
        assert len(cds) == end - start + 1
        protein = str(Seq(cds if strand == "+" else reverse_complement(cds)).translate(code))
        assert 3 * len(protein) == len(cds)
        assert "*" not in protein[:-1]
        assert protein.endswith("*") == (kind in ("complete", "5prime_partial"))
        assert protein.startswith("M") or kind in ("5prime_partial", "internal")


def test_a_genetic_code_reaches_the_call_and_the_orf(example):
    mrna = example[OTC]
    codons = [mrna[at : at + 3] for at in range(START - 1, END, 3)]
    # Ciliates read TAA and TAG as glutamine.
    recoded = "".join({"CAA": "TAA", "CAG": "TAG"}.get(codon, codon) for codon in codons)
    ciliate = mrna[: START - 1] + recoded + mrna[END:]
    assert orf(lncfast.predict(ciliate)) != ("+", START, END, "complete")
    table = lncfast.predict(ciliate, genetic_code=6)
    assert orf(table) == ("+", START, END, "complete")
    assert table.coding_probability[0] > 0.9


@pytest.mark.parametrize("tail", ["A", "AAAAA", "A" * 200])
def test_tails_change_no_probability(example, tail):
    bare = [s[start : start + 450] for s in example.values() for start in (0, 200)]
    bare += example.values()
    tailed = [sequence + tail for sequence in bare]
    for strand, turn in (("auto", str), ("both", str), ("both", reverse_complement)):
        before, after = (lncfast.predict(map(turn, s), strand=strand) for s in (bare, tailed))
        assert (before.coding_probability == after.coding_probability).all()
        assert (before.confidence == after.confidence).all()


def test_most_mrnas_with_read_errors_still_code(example):
    mrnas = [sequence for name, sequence in example.items() if name.startswith("NM_")]
    broken = ["".join(m[at : at + 200] + "C" for at in range(0, len(m), 200)) for m in mrnas]
    assert (lncfast.predict(broken).label == "coding").mean() > 0.7


def test_the_threshold_moves_labels_and_nothing_else():
    usual, strict = (rows(cli("predict", EXAMPLE, *o).stdout) for o in ([], ["--threshold", 0.995]))
    assert [r["coding_probability"] for r in usual] == [r["coding_probability"] for r in strict]
    assert usual != strict
    for row in strict:
        assert (row["label"] == "coding") == (float(row["coding_probability"]) >= 0.995)
        if row["label"] == "noncoding" and float(row["coding_probability"]) > 0.5:
            assert row["confidence"] == "low"


def test_lncrnapred_keeps_the_max_orf_rule():
    table = lncfast.predict(
        ["CGGCGC" * 300 + "ATG" + "GCG" * n + "TGA" for n in (15, 16)],
        model="lncrnapred",
        strand="forward",
    )
    assert table.coding_probability[0] == 0 < table.coding_probability[1]


@pytest.mark.parametrize("model", MODELS)
def test_features_are_appended_under_unique_names(model):
    done = cli("predict", EXAMPLE, "--with-features", "--model", model)
    header, *lines = (line.split("\t") for line in done.stdout.decode().splitlines())
    width = len(COLUMNS.split()) + len(lncfast.load_model(model).header["features"])
    assert len(set(header)) == width
    assert {len(line) for line in lines} == {width}


@pytest.mark.parametrize("model", MODELS)
def test_threads_and_instruction_sets_change_no_byte(example, tmp_path, model):
    windows = [s[at : at + 700] for s in example.values() for at in range(0, len(s), 10)]
    (path := tmp_path / "x.fa").write_text(fasta(list(enumerate(windows))))
    command = ("predict", path, "--model", model, "--with-features", "--strand", "both")
    outputs = {
        cli(*command, "--threads", threads, env=os.environ | {"LNCFAST_SIMD": level}).stdout
        for threads, level in ((1, "avx512"), (2, "avx2"), (5, "baseline"))
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("option", "value"),
    [("--threads", 0), ("--threshold", 2), ("--threshold", "nan"), ("--genetic-code", 7)],
)
def test_senseless_options_are_usage_errors(option, value):
    assert str(value) in refusal("predict", EXAMPLE, option, value, status=2)


def test_the_command_imports_no_heavy_library():
    script = (
        "import sys; from lncfast.cli import main; main(sys.argv[1:]); "
        "heavy = {'numpy', 'scipy', 'sklearn', 'pandas', 'matplotlib'} & {*sys.modules}; "
        "sys.exit(str(heavy) if heavy else 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, "predict", EXAMPLE], capture_output=True)
    assert done.returncode == 0, done.stderr
