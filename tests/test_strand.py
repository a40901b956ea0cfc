"""`auto` on oriented, unstranded, sorted and joined inputs."""

import random

import numpy as np
import pytest

import lncfast
from helpers import cli, fasta, reverse_complement
from lncfast.job import Job
from lncfast.prediction import Prediction

HEAD = 10_000


@pytest.fixture(scope="module")
def mrnas(example):
    """Those that clearly code."""
    table = lncfast.predict(example, strand="forward")
    clear = (table.coding_probability > 0.9) & (table.orf_end - table.orf_start > 900)
    assert clear.sum() >= 10
    return [example[name] for name in table.id[clear]]


@pytest.fixture(scope="module")
def lncrnas():
    choose = random.Random(0)
    return ["".join(choose.choices("ACGT", [3, 2, 2, 3], k=250)) for _ in range(200)]


def decision(table):
    (note,) = table.notes
    return note.decision


def flipped(sequences):
    return [reverse_complement(sequence) for sequence in sequences]


@pytest.mark.parametrize("model", ["universal", "lncrnapred"])
@pytest.mark.parametrize("order", ["shuffled", "lncrnas first", "forward first", "by length"])
def test_an_unstranded_input_is_read_on_both_strands(mrnas, lncrnas, order, model):
    records = [*lncrnas, *3 * mrnas, *3 * flipped(mrnas)]
    if order == "shuffled":
        random.Random(0).shuffle(records)
    elif order == "forward first":
        records = records[len(lncrnas) :] + lncrnas
    elif order == "by length":
        records.sort(key=len)
    table = lncfast.predict(records, model=model)
    assert decision(table) == "both"
    for strand, sequences in (("+", mrnas), ("-", flipped(mrnas))):
        own = np.isin(np.array(records, dtype=object), sequences)
        assert set(table.strand[own]) == {strand}
        assert set(table.label[own]) == {"coding"}


def test_reversing_a_record_mirrors_its_orf(mrnas):
    ahead, back = (lncfast.predict(s, strand="both") for s in (mrnas, flipped(mrnas)))
    assert (ahead.coding_probability == back.coding_probability).all()
    assert (back.orf_start == ahead.length + 1 - ahead.orf_end).all()
    assert (back.orf_end == ahead.length + 1 - ahead.orf_start).all()


def test_antisense_lncrnas_stay_noncoding_in_an_oriented_input(mrnas, lncrnas):
    table = lncfast.predict([*flipped(mrnas[:4]), *lncrnas, *10 * mrnas])
    assert decision(table) == "oriented"
    assert list(table.label[:4]) == 4 * ["noncoding"]
    assert set(table.strand) == {"+"}


def test_lncrnas_alone_stay_forward_even_with_many_antisense(mrnas, lncrnas):
    table = lncfast.predict([*flipped(mrnas[:10]), *lncrnas])
    assert decision(table) == "unproven"
    assert set(table.strand) == {"+"}
    assert set(table.confidence[:10]) == {"low"}
    assert (table.confidence[10:] == "high").mean() > 0.6


@pytest.mark.parametrize("head", ["no mRNAs", "oriented"])
def test_mrnas_reversed_after_the_head_are_never_confidently_noncoding(mrnas, lncrnas, head):
    first = lncrnas if head == "no mRNAs" else [*lncrnas[:10], *(s[:900] for s in mrnas)]
    table = lncfast.predict([*(first * HEAD)[:HEAD], *flipped(mrnas)])
    assert decision(table) == ("unproven" if head == "no mRNAs" else "oriented")
    assert not ((table.label == "noncoding") & (table.confidence == "high"))[HEAD:].any()


def test_a_lone_reversed_mrna_is_found(mrnas):
    table = lncfast.predict(reverse_complement(mrnas[0]))
    assert (table.label[0], table.strand[0]) == ("coding", "-")


def test_each_input_gets_its_own_decision_and_says_why(mrnas, tmp_path):
    for name, sequences in (("ahead", 5 * mrnas), ("mixed", [*mrnas, *flipped(mrnas)])):
        (tmp_path / name).write_text(fasta(list(enumerate(sequences))))
    first, second, _ = cli("predict", "ahead", "mixed", cwd=tmp_path).stderr.decode().splitlines()
    assert first.startswith("lncfast: ahead: reading the forward strand")
    assert second.startswith("lncfast: mixed: reading both strands")
    assert "not oriented" in second


def test_the_decision_ignores_chunks_threads_and_laziness(mrnas, lncrnas):
    records = [*(lncrnas * 50)[: HEAD - 5], *flipped(mrnas), *(lncrnas * 60), *flipped(mrnas)]
    expected = lncfast.predict(records)
    for source, chunk_bytes in ((records, 5000), (iter(records), None)):
        table = Job(source, Prediction(), 3, chunk_bytes=chunk_bytes).table()
        assert table.notes == expected.notes
        assert all((table[name] == expected[name]).all() for name in expected)
