"""Sources, results, threads, forks and Ctrl-C."""

import gzip
import multiprocessing
import os
import pickle
import signal
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from Bio import SeqIO
from Bio.Seq import Seq

import lncfast
from helpers import EXAMPLE, cli, rows


def probabilities(source):
    return lncfast.predict(source).coding_probability.tolist()


@pytest.fixture(scope="module")
def expected():
    return lncfast.predict(EXAMPLE)


NAMED = {
    "str path": lambda _: str(EXAMPLE),
    "list of paths": lambda _: [str(EXAMPLE)],
    "dict": lambda example: example,
    "series": pd.Series,
    "records": lambda _: list(SeqIO.parse(EXAMPLE, "fasta")),
    "lazy records": lambda _: SeqIO.parse(EXAMPLE, "fasta"),
    "dict of records": lambda _: SeqIO.to_dict(SeqIO.parse(EXAMPLE, "fasta")),
    "fasta text": lambda _: EXAMPLE.read_text(),
    "file content": lambda _: gzip.compress(EXAMPLE.read_bytes()),
}
UNNAMED = {
    "list": list,
    "tuple": tuple,
    "array": lambda sequences: np.array(list(sequences)),
    "generator": iter,
    "bytes": lambda sequences: [sequence.encode() for sequence in sequences],
    "Seq": lambda sequences: [Seq(sequence) for sequence in sequences],
    "wrapped": lambda sequences: [f" {textwrap.fill(s.lower(), 50)}\n" for s in sequences],
}


@pytest.mark.parametrize("kind", [*NAMED, *UNNAMED])
def test_every_kind_of_source_gives_the_files_result(example, expected, kind):
    table = lncfast.predict(
        NAMED[kind](example) if kind in NAMED else UNNAMED[kind](example.values())
    )
    assert list(table.id) == (list(example) if kind in NAMED else [str(n) for n in range(40)])
    assert all((table[name] == expected[name]).all() for name in expected.columns[1:])


def test_a_string_is_a_sequence_unless_it_names_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [lncfast.predict(s).length[0] for s in ("ACGT", "acgu nn", "ACGRYT" * 9, "")] == [
        4,
        6,
        54,
        0,
    ]
    assert lncfast.predict(next(SeqIO.parse(EXAMPLE, "fasta"))).id[0] == "NM_001136234"
    (tmp_path / "cat").write_bytes(EXAMPLE.read_bytes())
    assert (len(lncfast.predict("cat")), len(lncfast.predict({"x": "cat"}))) == (40, 1)
    for mistyped in ("data", "transcripts", "a.fa", "dna/cat"):
        with pytest.raises(lncfast.MissingInputError):
            lncfast.predict(mistyped)
    with pytest.raises(lncfast.InputError, match="protein"):
        lncfast.predict(["MKVLAAGIVPEQLLSSMKVLAAGIVPEQLLSS"])
    with pytest.raises(TypeError, match="NoneType"):
        lncfast.predict(["ACGT", None])


def test_a_table_matches_the_command_line_pandas_and_its_pickle(expected):
    printed = pd.DataFrame(rows(cli("predict", EXAMPLE).stdout))
    frame = pickle.loads(pickle.dumps(lncfast.predict(EXAMPLE))).to_pandas()
    pd.testing.assert_frame_equal(frame, printed.astype(frame.dtypes))
    assert list(dict(expected)) == list(printed.columns)
    assert (expected.length.dtype, expected.coding_probability.dtype) == (np.int64, np.float32)


def test_an_id_that_is_not_utf8_reaches_pandas_whole():
    frame = lncfast.read_records(b">caf\xe9 cr\xe8me\nACGT\n>b\nGG\n").to_pandas()
    assert [name.encode(errors="surrogateescape") for name in frame["id"]] == [b"caf\xe9", b"b"]
    assert frame["sequence"].tolist() == ["ACGT", "GG"]


def test_no_records_give_an_empty_table_of_the_same_types(expected):
    empty = lncfast.predict([])
    assert len(empty) == 0
    assert [empty[name].dtype for name in empty] == [expected[name].dtype for name in expected]
    assert lncfast.features({}).matrix.shape == (0, 89)


def test_batches_add_up_to_the_whole():
    paths = [EXAMPLE] * 3
    batches = list(lncfast.iter_predict(paths))
    assert len(batches) == 3
    assert [p for batch in batches for p in batch.coding_probability] == probabilities(paths)


def test_an_endless_source_is_read_only_as_far_as_needed():
    endless = iter(lambda: "ACGGT" * 20, None)
    assert len(next(lncfast.iter_predict(endless))) > 0


def test_threads_can_predict_at_once(expected):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(probabilities, [EXAMPLE] * 32)) == [probabilities(EXAMPLE)] * 32


def test_a_forked_process_can_predict(expected):
    running = lncfast.iter_predict([EXAMPLE] * 100)
    next(running)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.map_async(probabilities, [EXAMPLE] * 4).get(60)
    assert results == [expected.coding_probability.tolist()] * 4


def test_the_gil_is_released_and_ctrl_c_stops_a_run(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    stopped = threading.Event()

    def feed_then_interrupt():
        with pipe.open("wb") as writer:
            writer.write(EXAMPLE.read_bytes() * 5)
            os.kill(os.getpid(), signal.SIGINT)
            stopped.wait(30)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    (feeder := threading.Thread(target=feed_then_interrupt)).start()
    with pytest.raises(KeyboardInterrupt):
        lncfast.predict(pipe)
    assert feeder.is_alive()
    stopped.set()
    signal.signal(signal.SIGINT, before)


def test_one_fused_item_is_found_in_a_long_list():
    reads = ["ACGT" * 30] * 50_001
    reads[25_150] = "ACGT" * 31 + "\n" + "ACGT" * 40
    with pytest.raises(lncfast.InputError, match=r"'25150'.*several sequences"):
        lncfast.predict(reads)
