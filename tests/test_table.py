"""A `Table` in a notebook, and in other libraries."""

import pickle

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lncfast
from helpers import EXAMPLE


@pytest.fixture
def calls(example):
    return lncfast.predict(example | {"gap": "NNNN"}, with_features=True)


def test_masks_slices_and_lists_give_tables(calls):
    frame, is_coding = calls.to_pandas(), calls.label == "coding"
    for rows in (is_coding, slice(3, 9, 2), [5, 0, -1], np.array([], int), frame["length"] > 900):
        part = pickle.loads(pickle.dumps(calls[rows]))
        expected = frame.iloc[np.arange(len(calls))[rows]].reset_index(drop=True)
        pd.testing.assert_frame_equal(part.to_pandas(), expected, check_dtype=len(part) > 0)
        assert len(part.matrix) == len(part) == len(expected)
    assert calls[is_coding][:2][["label", "id"]].columns == ["label", "id"]
    with pytest.raises(TypeError, match="by a slice"):
        calls[0]
    with pytest.raises(IndexError):
        calls[is_coding[1:]]
    with pytest.raises(TypeError, match="does not change"):
        calls["new"] = is_coding


def test_other_libraries_take_it(calls):
    pd.testing.assert_frame_equal(pd.DataFrame(calls), calls.to_pandas())
    arrow = pa.RecordBatchReader.from_stream(calls).read_all()
    assert arrow.column_names == calls.columns and arrow["id"].to_pylist() == [*calls.id]
    assert arrow["coding_probability"].null_count == 1
    assert pa.table(calls[:-1]).equals(arrow[:-1])
    assert pl.Series(calls).struct.unnest().equals(pl.DataFrame(arrow))
    frame = pl.DataFrame(calls)
    assert frame.shape == arrow.shape and frame["label"].to_list() == [*calls.label]
    counted = duckdb.sql("select count(*) from calls where label = 'coding'").fetchall()
    assert counted == [((calls.label == "coding").sum(),)]
    assert pa.RecordBatchReader.from_stream(calls[:0]).schema == arrow.schema
    latin = pa.RecordBatchReader.from_stream(lncfast.read_records(b">caf\xe9\nAC\n"))
    assert latin.read_all()["id"].to_pylist() == ["caf\\xe9"]


def test_the_preview_is_short_and_its_text_stays_text(calls):
    page = calls._repr_html_()
    assert page.count("<tr>") == 12 and "41 rows" in page and "<td>gap</td>" in page
    assert "<b>" not in lncfast.predict({"<b>x</b>": "ACGT"})._repr_html_()


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([30, 10, 10], name="n"),
        pd.Index(["a b", "a_b", "a\tb"]),
        pd.Index([1, "1", "1_"]),
        pd.MultiIndex.from_tuples([(1, "a"), (1, "b"), (2, "a")]),
    ],
)
def test_the_index_of_a_series_comes_back(example, index):
    series = pd.Series([*example.values()][:3], index)
    for table in (lncfast.predict(series), lncfast.features(series), *lncfast.iter_predict(series)):
        assert [*table["id"]] == [*index]
        pd.testing.assert_index_equal(table.to_pandas().index, index)
    assert lncfast.predict(series)[1:].to_pandas().index.equals(index[1:])
    numbered = lncfast.orfs([*series], all=True)
    assert [*lncfast.orfs(series, all=True)["id"]] == [*index[numbered["id"].astype(int)]]


def test_records_that_were_read_are_a_source(tmp_path):
    records = lncfast.read_records(EXAMPLE)
    assert lncfast.predict(records).to_pandas().equals(lncfast.predict(EXAMPLE).to_pandas())
    assert [*lncfast.read_records(records[::-1])["title"]] == [*records["title"][::-1]]
    with pytest.raises(lncfast.InputError, match="without sequences"):
        lncfast.predict(lncfast.predict(records))
