import gzip
import random

import numpy as np
import pytest
from Bio.Data import CodonTable

import lncfast
from helpers import EXAMPLE, cli, rows
from limits import cap_memory
from lncfast import _core
from lncfast.analysis.features import Features
from lncfast.engine.job import Job
from reference.paper_features import max_orf, paper_features, power


def random_sequences(count, letters="ACGTACGTACGTN"):
    choose = random.Random(0)
    return ["".join(choose.choices(letters, k=choose.randrange(400))) for _ in range(count)]


def test_features_equal_their_definitions(example):
    sequences = [*random_sequences(60), "", "A", "ATGTAA", *list(example.values())[:3]]
    table = lncfast.features(dict(enumerate(sequences)))
    expected = [paper_features(sequence) for sequence in sequences]
    assert table.columns == ["id", *expected[0]]
    np.testing.assert_allclose(table.matrix, [[*row.values()] for row in expected], 1e-6, 1e-6)


def test_the_forest_sees_the_same_features_whatever_the_ends():
    ends = ["", "T", "TA", "TAA", "TG", "TGA", "TTTT", "A" * 30, "A" * 12 + "TAA" + "A" * 12]
    bodies = [*random_sequences(40, "ACGT"), *("ATG" + "GCC" * 70 + "C" * n for n in range(3))]
    sequences = [head + body + end for body in bodies for end in ends for head in ("G", "T" * 15)]
    shown = lncfast.predict(sequences, model="lncrnapred", strand="forward", with_features=True)
    table = lncfast.features(sequences)
    for name in lncfast.load_model("lncrnapred").header["features"]:
        assert (shown["feature_length" if name == "length" else name] == table[name]).all(), name


def test_the_table_and_the_arrays_hold_the_same_numbers(tmp_path):
    paths = [EXAMPLE, EXAMPLE.with_name("ncrnas.fa")]
    table = lncfast.features(paths)
    printed = rows(cli("features", *paths).stdout)
    cli("features", *paths, "-o", tmp_path / "x.npz")
    arrays = np.load(tmp_path / "x.npz", allow_pickle=False)
    assert list(printed[0]) == list(arrays) == table.columns
    assert [row["id"] for row in printed] == list(arrays["id"]) == list(table["id"])
    assert [row["input"] for row in printed] == list(arrays["input"]) == list(table["input"])
    for name in table.columns[1:-1]:
        assert (arrays[name] == table[name]).all()
        np.testing.assert_allclose([float(row[name]) for row in printed], table[name], atol=6e-7)


@pytest.mark.parametrize("kmer", [None, 3, 5])
@pytest.mark.parametrize("form", ["plain", "gzip", "fastq", "list"])
def test_a_batch_of_tiny_records_has_few_cells(tmp_path, form, kmer):
    # They follow a long record, so that nothing can be told from the head of the input.
    sequences = ["ACGT" * 100_000, *["ACG"] * 20_000]
    record = "@{0}\n{1}\n+\n{1}\n" if form == "fastq" else ">{0}\n{1}\n"
    text = "".join(record.format(*pair) for pair in enumerate(sequences)).encode()
    (path := tmp_path / "reads").write_bytes(gzip.compress(text) if form == "gzip" else text)
    ids = []
    for batch in Job(sequences if form == "list" else path, Features(kmer=kmer)).tables():
        assert batch.matrix.size <= 2**19
        ids += list(batch.id)
    assert ids == [str(place) for place in range(len(sequences))]


def test_the_5_mers_of_short_reads_are_written_under_a_memory_cap(tmp_path):
    (path := tmp_path / "reads.fa").write_text(">r\nACGTTGCAACGTTGCAACGTAG\n" * 100_000)
    done = cli("features", path, "--kmer", 5, "-t", 2, "-o", "/dev/null", preexec_fn=cap_memory)
    assert b"100,000 records" in done.stderr


def test_the_spectrum_is_the_power_at_every_frequency():
    sequence = "ATGGCCNAGTTTGGGCCCTAAGC"
    expected = [power(sequence, k / len(sequence)) for k in range(len(sequence))]
    np.testing.assert_allclose(lncfast.spectrum(sequence.lower().replace("t", "u")), expected)
    assert len(lncfast.spectrum("")) == 0
    with pytest.raises(lncfast.InputError, match="protein"):
        lncfast.spectrum("MKLEPQFI")


@pytest.mark.parametrize("number", CodonTable.unambiguous_dna_by_id)
def test_genetic_codes_equal_biopythons(number):
    table = CodonTable.unambiguous_dna_by_id[number]
    meanings = dict.fromkeys(table.stop_codons, "*") | table.forward_table
    assert len(meanings) == 64
    assert _core.translate("".join(meanings), number) == "".join(meanings.values())


def test_max_orf_follows_the_genetic_code():
    sequences = random_sequences(50, "ACGT")
    found = lncfast.features(sequences, genetic_code=6)["max_orf"]
    assert list(found) == [max_orf(sequence, stops=["TGA"]) for sequence in sequences]
