"""Shipped models give the outputs on record, and so do model files that earlier releases saved."""

import tarfile

import numpy as np
import pytest

import lncfast
from expected_outputs import EXPECTED, TOLERANCE, differences, outputs
from helpers import cli, rows

FORMAT_1 = [
    "universal",
    "lncrnapred",
    *(f"rnacon-{variant}" for variant in ("k1", "k2", "k3", "k4", "k5", "selected", "hybrid")),
    "rna-classes",
    "rnacon-graph",
    "fold",
]


@pytest.mark.parametrize("name", lncfast.shipped_models())
def test_a_shipped_model_gives_its_expected_outputs(name):
    assert differences(outputs(lncfast.load_model(name)), EXPECTED / f"shipped/{name}.tsv") == []


@pytest.mark.parametrize("name", lncfast.shipped_models())
def test_the_expected_outputs_depend_on_every_array_of_a_shipped_model(name):
    model = lncfast.load_model(name)
    arrays = model.arrays()

    def is_missed_if_zeroed(part):
        zeroed = lncfast.Model.from_parts(model.header, arrays | {part: 0 * arrays[part]})
        try:
            return not differences(outputs(zeroed), EXPECTED / f"shipped/{name}.tsv")
        except lncfast.ModelError:
            return False

    not_zero = [part for part, values in arrays.items() if np.abs(values).max() > TOLERANCE]
    # Zeroed, these let more stretches through to the final trees, which only costs time.
    not_zero = [part for part in not_zero if not part.startswith(("codes.costs", "codes.quick"))]
    assert [part for part in not_zero if is_missed_if_zeroed(part)] == []


@pytest.mark.parametrize("name", FORMAT_1)
def test_a_format_1_model_gives_what_it_gave_when_it_was_saved(name, tmp_path):
    with tarfile.open(EXPECTED / "format1/models.tar.xz") as saved:
        (path := tmp_path / "old.model").write_bytes(saved.extractfile(f"{name}.model").read())
    assert differences(outputs(lncfast.load_model(path)), EXPECTED / f"format1/{name}.tsv") == []


@pytest.mark.parametrize("name", ["universal", "lncrnapred", "rnacon", "rnacon-hybrid", "classes"])
def test_the_shared_format_1_models_give_their_tables(shared, name):
    folder = shared / "released/format1"
    if name == "classes":
        command = ["classify", folder / "ncrnas.fa"]
    else:
        command = ["predict", shared / "example/transcripts.fa", "--strand", "forward"]
    found = rows(cli(*command, "--model", folder / f"{name}.model").stdout)
    assert differences(found, folder / f"{name}.tsv") == []
