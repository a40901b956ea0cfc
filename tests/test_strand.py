"""`auto` on oriented, unstranded, sorted and joined inputs."""

import gzip
import json
import random
import threading
import warnings

import numpy as np
import pytest

import lncfast
from helpers import cli, fasta, read_fasta, reverse_complement, rows
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job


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


@pytest.fixture(scope="module")
def antisense(mrnas):
    """As lncRNAs that overlap a gene's 5' part: reversed, they have many starts before a CDS."""
    leader = "CATGTAAC" * 6
    return flipped([s[200:900] for s in mrnas] + [leader + s for s in mrnas])


def decision(table):
    return table.notes[0].decision


def shuffled(records):
    return random.Random(0).sample(records, len(records))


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
    assert decision(table) == ("mixed" if "first" in order else "both")
    for strand, sequences in (("+", mrnas), ("-", flipped(mrnas))):
        own = np.isin(np.array(records, dtype=object), sequences)
        is_right = (table.strand[own] == strand) & (table.label[own] == "coding")
        # The orientation changes between blocks of 16 records, and here it does so inside one.
        assert (~is_right).sum() <= (8 if order == "forward first" else 0)


def test_reversing_a_record_mirrors_its_orf(mrnas):
    ahead, back = (lncfast.predict(s, strand="both") for s in (mrnas, flipped(mrnas)))
    assert (ahead.coding_probability == back.coding_probability).all()
    assert (back.orf_start == ahead.length + 1 - ahead.orf_end).all()
    assert (back.orf_end == ahead.length + 1 - ahead.orf_start).all()


def test_antisense_lncrnas_stay_lncrnas_in_an_oriented_input(mrnas, lncrnas, antisense, tmp_path):
    records = [*shuffled([*antisense, *lncrnas[:60]]), *5 * mrnas]
    table, told = lncfast.predict(records), lncfast.predict(records, strand="forward")
    assert decision(table) == "oriented"
    assert list(table.label) == list(told.label)
    done = lncfast.write_predictions(records, lncrna=tmp_path / "lnc.fa")
    assert done.counts["lncrna"] == done.counts["noncoding"] > 60


def test_lncrnas_alone_stay_forward_but_doubtful_ones_are_held_back(lncrnas, antisense, tmp_path):
    records = dict(enumerate(antisense + lncrnas[:80]))
    (tmp_path / "in.fa").write_text(fasta(shuffled([*records.items()])))
    outputs = ["--lncrna", "lnc.fa", "--summary", "summary.json", "--report", "report.html"]
    done = cli("predict", "in.fa", "-q", *outputs, cwd=tmp_path)
    calls = {int(row["id"]): row for row in rows(done.stdout)}
    assert {row["strand"] for row in calls.values()} == {"+"}
    other = lncfast.predict(flipped(records.values()), strand="forward").coding_probability
    clear = {name for name in records if other[name] > 0.9 and calls[name]["label"] == "noncoding"}
    kept = {int(name) for name in read_fasta(tmp_path / "lnc.fa")}
    assert len(clear) > len(antisense) / 2
    assert not kept & clear
    assert len(kept) > 70
    assert {calls[name]["confidence"] for name in clear} == {"low"}

    (line,) = done.stderr.decode().splitlines()
    assert line.startswith("lncfast: warning: in.fa: ")
    assert "clearly code in reverse" in line
    (warning,) = json.loads((tmp_path / "summary.json").read_text())["warnings"]
    assert line.endswith(warning)
    assert warning in (tmp_path / "report.html").read_text()
    with pytest.warns(lncfast.LncfastWarning, match="--strand forward") as caught:
        assert decision(lncfast.predict(tmp_path / "in.fa")) == "unproven"
    assert caught[0].filename == __file__


def test_a_wholly_reversed_input_is_read_on_both_strands(mrnas, lncrnas):
    records = flipped(shuffled([*mrnas, *lncrnas[:20]]))
    assert decision(lncfast.predict(records)) == "both"


@pytest.mark.parametrize("head", ["no mRNAs", "oriented"])
def test_the_head_does_not_speak_for_the_rest(mrnas, lncrnas, head):
    first = lncrnas if head == "no mRNAs" else [*lncrnas[:10], *mrnas]
    rest = shuffled(10 * [*mrnas, *flipped(mrnas)])
    with warnings.catch_warnings(action="ignore"):
        table = lncfast.predict([*(first * 3000)[:30_000], *rest])
    assert set(table.label[-len(rest) + 20 :]) == {"coding"}
    if head == "oriented":
        assert decision(table) == "mixed"
        assert set(table.strand[:29_950]) == {"+"}


def test_among_few_records_each_reversed_mrna_is_found(mrnas, lncrnas):
    for forward in range(5):
        records = [*mrnas[1 : 1 + forward], *lncrnas[: 4 - forward], reverse_complement(mrnas[0])]
        table = lncfast.predict(records)
        assert (table.label[-1], table.strand[-1]) == ("coding", "-")


def test_each_input_gets_its_own_decision_and_its_name_in_a_last_column(mrnas, tmp_path):
    mixed = shuffled([*mrnas, *flipped(mrnas)])
    for name, sequences in (("ahead", mrnas), ("mi\txed", mixed)):
        (tmp_path / name).write_text(fasta(list(enumerate(sequences))))
    done = cli("predict", "ahead", "mi\txed", cwd=tmp_path)
    first, second, _ = done.stderr.decode().splitlines()
    assert first == (
        f"lncfast: ahead: {len(mrnas)} records clearly code forward and 0 in reverse, "
        "so the input is oriented and is read forward"
    )
    assert second.endswith("so both strands are read")
    names = [line.split("\t")[-1:] for line in done.stdout.decode().splitlines()]
    assert names == [["input"], *[["ahead"]] * len(mrnas), *[[r"mi\txed"]] * len(mixed)]
    assert b"input" not in cli("predict", "ahead", cwd=tmp_path).stdout
    assert b"input" not in cli("predict", "ahead", "ahead", "--format", "cpc2", cwd=tmp_path).stdout


def test_decisions_ignore_chunks_threads_pipes_and_laziness(mrnas, lncrnas, tmp_path):
    oriented = [*lncrnas, *mrnas] * 100
    records = [*oriented, *shuffled(8 * [*mrnas, *flipped(mrnas)]), *oriented]
    expected = lncfast.predict(records)
    assert decision(expected) == "mixed"
    for source, threads, chunk_bytes in ((records, 3, 5000), (iter(records), 1, None)):
        table = Job(source, Prediction(), threads, chunk_bytes=chunk_bytes).table()
        assert table.notes == expected.notes
        assert all((table[name] == expected[name]).all() for name in expected)
    packed = gzip.compress(fasta(list(enumerate(records))).encode(), 1)
    piped = rows(cli("predict", "-", input=packed).stdout)
    assert [np.float32(row["coding_probability"]) for row in piped] == [
        *expected.coding_probability
    ]
    assert decision(next(lncfast.iter_predict(records))) == "oriented"


def test_a_generator_runs_on_the_callers_thread_and_its_error_arrives(lncrnas):
    def records():
        for _ in range(300):
            assert threading.current_thread() is threading.main_thread()
            yield from lncrnas
        raise KeyError("from the generator")

    with pytest.raises(KeyError, match="from the generator"):
        lncfast.predict(records())


def test_one_reversed_record_does_not_turn_an_evaluation(mrnas, lncrnas, antisense, tmp_path):
    sets = {"mrna": mrnas, "one": flipped(mrnas[:1]), "lnc": antisense + lncrnas}
    for name, sequences in sets.items():
        (tmp_path / name).write_text(fasta(list(enumerate(sequences))))
    found = lncfast.evaluate([tmp_path / "mrna", tmp_path / "one"], tmp_path / "lnc")
    assert found.specificity == lncfast.evaluate(mrnas, sets["lnc"], strand="forward").specificity
    assert found.sensitivity == 1
    said = cli("evaluate", "--coding", "mrna", "one", "--noncoding", "lnc", cwd=tmp_path).stderr
    assert b"the non-coding set: it is read forward" in said


def test_real_files_are_read_as_the_right_option_would(shared):
    def read(*names):
        paths = [shared / "transcripts" / "test" / f"{name}.fa.gz" for name in names]
        return lncfast.read_records(paths).sequence.tolist()

    yeast, unstranded = (
        read("pombe.coding", "pombe.lncrna"),
        read("unstranded.coding", "unstranded.lncrna"),
    )
    for records, strand, checked, most in (
        (yeast, "forward", 0, 0.01),
        (read("pombe.lncrna"), "forward", 0, 0.03),
        (flipped(read("human.coding", "human.lncrna")), "both", 0, 0.03),
        (sorted(unstranded, key=len), "both", 0, 0.02),
        (yeast + shuffled(unstranded), "both", len(yeast), 0.05),
    ):
        with warnings.catch_warnings(action="ignore"):
            auto, told = (lncfast.predict(records, strand=s).label for s in ("auto", strand))
        assert np.mean(auto[checked:] != told[checked:]) <= most
