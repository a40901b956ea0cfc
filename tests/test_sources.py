"""Whatever is passed as sequences gives the right rows, or an error that names the cause."""

import io
import random
import textwrap

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import lncfast
from helpers import EXAMPLE, fasta, read_fasta

A, B, C = list(read_fasta(EXAMPLE).values())[:3]
COLUMNS = {"id": ["a", "b"], "sequence": [A, B]}


def wrapped(sequence, width, end="\n"):
    return end.join(textwrap.wrap(sequence, width))


def genbank(sequence):
    record = SeqRecord(Seq(sequence), "x", annotations={"molecule_type": "DNA"})
    return record.format("genbank").partition("ORIGIN")[2]


def embl(sequence):
    record = SeqRecord(Seq(sequence), "x", annotations={"molecule_type": "DNA"})
    return record.format("embl").partition("other;")[2]


def read(source):
    table = lncfast.read_records(source)
    return dict(zip(table.id, map(str.upper, table.sequence), strict=True))


ONE_SEQUENCE = {
    **{f"width {width}": wrapped(A, width) for width in (10, 25, 50, 60, 72, 80, 100, 120, 200)},
    "windows": wrapped(A, 60, "\r\n"),
    "old mac": wrapped(A, 60, "\r"),
    "double spaced": wrapped(A, 60, "\n\n"),
    "indented": f"\n\n{textwrap.indent(wrapped(A, 70), '    ')}\n  \n",
    "lines joined by spaces": wrapped(A, 60, " "),
    "codons": wrapped(A, 3, " "),
    "selected from the middle of a line": f"{A[:23]}\n{wrapped(A[23:], 70)}",
    "genbank": genbank(A),
    "embl": embl(A),
    "gaps": wrapped(f"{A[:100]}---{A[100:]}".replace("-", "."), 60).replace(".", "-"),
}


@pytest.mark.parametrize("layout", ONE_SEQUENCE)
def test_one_sequence_may_be_laid_out_in_any_usual_way(layout):
    text = ONE_SEQUENCE[layout]
    assert read(text) == {"0": A}
    assert read([B, text.encode()]) == {"0": B, "1": A}
    assert lncfast.explain(text).sequence.upper() == A


@pytest.mark.parametrize("lay_out", [genbank, embl, lambda s: wrapped(s, 70)])
def test_a_wrapped_sequence_of_any_length_and_letters_is_one(lay_out):
    letters = "".join(random.Random(0).choices("ACGTRYN", k=300))
    sequences = {str(length): letters[:length] for length in range(20, 300)}
    assert read({name: lay_out(sequence) for name, sequence in sequences.items()}) == sequences


NOT_ONE_SEQUENCE = {
    "one a line": (f"{A}\n{B}\n{C}\n", "several sequences"),
    "the longer first": (f"{A[:900]}\n{B[:500]}", "several sequences"),
    "the shorter first": (f"{A[:70]}\n{B}", "several sequences"),
    "of one length": (f"{A[:300]}\n{B[:300]}\n{C[:300]}", "several sequences"),
    "reads": (f"{A[:100]}\n{B[:100]}\n{C[:100]}\n", "several sequences"),
    "tRNAs": (f"{A[:76]}\n{B[:72]}", "several sequences"),
    "miRNAs": (f"{A[:22]}\n{B[:22]}\n{C[:21]}", "several sequences"),
    "a spreadsheet's row": (f"{A}\t{B}", "several sequences"),
    "each wrapped": (f"{wrapped(A[:200], 60)}\n{wrapped(B, 60)}", "several sequences"),
    "two genbank blocks": (genbank(A[:200]) + genbank(B), "several sequences"),
    "a blank line": (f"{wrapped(A[:120], 60)}\n\n{wrapped(B, 60)}", "several sequences"),
    "a name above": (f"BRCA1\n{A}", "'BRCA1', which looks like a name"),
    "a name of bases": (f"CAT\n{wrapped(A, 60)}", "'CAT', which looks like a name"),
    "an accession": (f"NM_080879\n{A[:60]}", "'NM_080879', which looks like a name"),
    "a description": (f"human mRNA\n{A}", "'human', which looks like a name"),
    "a name before": (f"GATA3\t{A}", "'GATA3', which looks like a name"),
    "a short one after": (f"{wrapped(A[:130], 60)}\n{B[:22]}", "several sequences"),
    "a name below": (f"{wrapped(A[:120], 60)}\nTUG1", "'TUG1', which looks like a name"),
}


@pytest.mark.parametrize("layout", NOT_ONE_SEQUENCE)
def test_several_sequences_or_a_name_are_never_joined(layout):
    text, cause = NOT_ONE_SEQUENCE[layout]
    for source in (text, [text], [A, text.encode()], {"x": text}, iter([A] * 20_001 + [text])):
        with pytest.raises(lncfast.InputError, match=cause):
            lncfast.read_records(source)


TWO_SEQUENCES = {
    "pandas column": lambda: pd.DataFrame({"sequence": [A, B]}),
    "pandas array": lambda: pd.array([A, B], "string"),
    "categories": lambda: pd.Series([A, B], dtype="category"),
    "polars series": lambda: pl.Series([A, B]),
    "polars column": lambda: pl.DataFrame({"x": [A, B]}),
    "arrow array": lambda: pa.array([A, B]),
    "arrow chunks": lambda: pa.chunked_array([[A], [B]]),
    "arrow column": lambda: pa.table({"x": [A, B]}),
    "numpy column": lambda: np.array([[A], [B]]),
    "numpy bytes": lambda: np.array([A, B], "S"),
    "numpy strings": lambda: np.array([A, B], np.dtypes.StringDType()),
    "lines": lambda: [f"{A}\n", f"{B}\r\n"],
    "records without ids": lambda: [SeqRecord(Seq(A)), SeqRecord(Seq(B))],
}


@pytest.mark.parametrize("kind", TWO_SEQUENCES)
def test_any_one_column_gives_its_sequences(kind):
    assert {str(name): own for name, own in read(TWO_SEQUENCES[kind]()).items()} == {"0": A, "1": B}
    rows = lncfast.SequenceFeatures(2).transform(TWO_SEQUENCES[kind]())
    assert rows.tolist() == lncfast.features([A, B], kmer=2).matrix.tolist()


def test_keys_lines_and_sets_give_the_right_rows():
    both, text = {"read": A, "columns": B}, fasta({"read": A, "columns": B})
    for source in (
        pd.Series(both),
        pd.Series(both).to_frame(),
        {name.encode(): sequence for name, sequence in both.items()},
        text.splitlines(),
        text.encode().splitlines(keepends=True),
        (f">read\n{A}", f">columns\n{B}"),
        f"\ufeff{text}",
        text.replace("\n", "\r"),
        bytearray(text.encode()),
    ):
        assert read(source) == both
    assert list(read(unordered := {A, B, C}).values()) == list(unordered)


REFUSED = {
    "pandas": (lambda: pd.DataFrame(COLUMNS), r"columns \['id', 'sequence'\]"),
    "pandas without names": (lambda: pd.DataFrame([["a", A]]), r"columns \[0, 1\]"),
    "polars": (lambda: pl.DataFrame(COLUMNS), "pass one column"),
    "lazy polars": (lambda: pl.LazyFrame(COLUMNS), "lazy table"),
    "arrow": (lambda: pa.table(COLUMNS), "pass one column"),
    "our table": (lambda: lncfast.features([A]), "without sequences"),
    "records array": (lambda: pd.DataFrame(COLUMNS).to_records(), "pass one column"),
    "matrix": (lambda: np.array([["a", A], ["b", B]]), r"shape \(2, 2\)"),
    "numbers": (lambda: np.arange(3), "int64"),
    "pairs": (lambda: [("a", A)], r"dict\(pairs\)"),
    "open file": (lambda: io.StringIO(fasta({"a": A})), "open file"),
    "a number": (lambda: 7, "type int"),
    "None": (lambda: [A, None], "'1' is a missing value"),
    "NaN": (lambda: [float("nan"), A], "'0' is a missing value"),
    "NaN in a series": (lambda: pd.Series([A, np.nan]), "'1' is a missing value"),
    "NA in a series": (lambda: pd.Series([A, None], dtype="string"), "'1' is a missing value"),
    "null in polars": (lambda: pl.Series([A, None]), "'1' is a missing value"),
    "null in arrow": (lambda: pa.array([A, None]), "'1' is a missing value"),
    "no letters": (lambda: [SeqRecord(Seq(None, 9), "a")], "'a' has a length but no letters"),
    "a path among sequences": (lambda: [A, str(EXAMPLE)], "looks like a path"),
    "a Path among sequences": (lambda: [A, EXAMPLE], "is a path"),
    "a name among sequences": (lambda: [A, "A549"], "'A549', which looks like a"),
    "a column of names": (lambda: pd.Series(["BRCA1", "ATG5"]), "'BRCA1', which looks like a name"),
    "a column of paths": (lambda: pd.Series(["a.fa"]), "'a.fa', which looks like a path"),
    "a title among sequences": (lambda: [A, ">b", B], "'1' starts with a title"),
    "several in one item": (lambda: [f"{A}\n{B}"], "several sequences"),
}
USERS = {
    "predict": lncfast.predict,
    "iter_predict": lambda source: list(lncfast.iter_predict(source)),
    "classify": lncfast.classify,
    "fold": lncfast.fold,
    "features": lncfast.features,
    "graph_properties": lncfast.graph_properties,
    "evaluate": lambda source: lncfast.evaluate(source, [B]),
    "train": lncfast.train,
    "train_classes": lambda source: lncfast.train_classes({"x": source}),
    "transform": lncfast.SequenceFeatures().transform,
}


@pytest.mark.parametrize("kind", REFUSED)
def test_every_function_names_what_is_wrong_with_a_source(kind):
    make, cause = REFUSED[kind]
    for use in USERS.values():
        with pytest.raises(lncfast.InputError, match=cause):
            use(make())
    for use in (lncfast.explain, lncfast.spectrum):
        with pytest.raises(lncfast.InputError, match="not a sequence"):
            use(make())


@pytest.mark.parametrize("name", ["A549", "293T", "GATA-3", "2024", "cat1\n", "a\0"])
def test_a_missing_file_is_not_read_as_bases(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in (name, [name], np.array([f"{name} "]), [EXAMPLE, name]):
        with pytest.raises(lncfast.MissingInputError):
            lncfast.predict(source)


def test_paths_and_sequences_do_not_mix():
    for source in ([EXAMPLE, A], [str(EXAMPLE), None], [A, "data"]):
        with pytest.raises(lncfast.InputError, match="either paths or sequences"):
            lncfast.predict(source)
    with pytest.raises(lncfast.InputError, match="item 1 has no title"):
        lncfast.predict([f">a\n{A}\n", B])
    with pytest.raises(lncfast.InputError, match="lines of a file"), EXAMPLE.open() as file:
        lncfast.predict(line.strip() for line in file)


def test_a_long_list_with_names_between_its_sequences_is_refused():
    for step in (2, 3, 4):
        with pytest.raises(lncfast.InputError, match="'A549'"):
            lncfast.read_records(([A[:30]] * (step - 1) + ["A549"]) * 18_000)


@pytest.mark.parametrize("key", ["gene 1", "a\tb", "a\n>b", " a", ("a", 1)])
def test_a_key_that_cannot_be_an_id_is_refused(key):
    for source in ({key: A}, [SeqRecord(Seq(A), str(key))]):
        with pytest.raises(lncfast.InputError, match="which no id can hold"):
            lncfast.predict(source)
    with pytest.raises(lncfast.InputError, match="which no id can hold"):
        lncfast.graph_properties(structures={key: "(...)"})


def test_words_without_bases_are_judged_by_the_core():
    assert read([A, "Sequence unavailable"]) == {"0": A, "1": ""}
    with pytest.raises(lncfast.InputError, match="protein"):
        read(wrapped("MKVLLEEFPQ" * 9, 33))


def test_records_keep_their_ids_whatever_their_descriptions():
    assert read(SeqIO.parse(io.StringIO(f">a b c\n{A}\n"), "fasta")) == {"a": A}


def test_structures_come_from_the_same_containers():
    table = lncfast.graph_properties(structures=pd.Series({"a": "((...))", "b": "..."}))
    assert table.id.tolist() == ["a", "b"]
    assert len(lncfast.graph_properties(structures=lncfast.fold([A[:30]]))) == 1
    for given, cause in (
        (lncfast.features([A]), "without structures"),
        (["(...)", None], "missing"),
    ):
        with pytest.raises(lncfast.InputError, match=cause):
            lncfast.graph_properties(structures=given)
