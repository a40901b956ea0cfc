"""A model is one checked data file, and its trees score as scikit-learn's do."""

import pickle

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

import lncfast
from helpers import EXAMPLE, cli, refusal
from lncfast.engine.model import SHIPPED
from lncfast.training.trees import boosting_arrays, forest_arrays

CONTENT = (SHIPPED / "universal.model").read_bytes()


def test_a_saved_model_is_the_same_file_and_gives_the_same_table(tmp_path):
    lncfast.load_model("universal").save(path := tmp_path / "copy.model")
    assert path.read_bytes() == CONTENT
    assert cli("predict", EXAMPLE, "-m", path).stdout == cli("predict", EXAMPLE).stdout
    assert pickle.loads(pickle.dumps(lncfast.load_model(path))).file.to_bytes() == CONTENT


@pytest.mark.parametrize("name", lncfast.shipped_models())
def test_each_shipped_model_is_small_and_has_a_card(name):
    assert (SHIPPED / f"{name}.model").stat().st_size < (26e6 if name == "universal" else 5e6)
    assert "recipes/" in lncfast.load_model(name).card


@pytest.mark.parametrize(
    "content",
    [b"", CONTENT[:-9], CONTENT[:-999] + b"\x55" + CONTENT[-998:], pickle.dumps({}), b">a\nACGT\n"],
    ids=["empty", "cut", "changed", "pickle", "fasta"],
)
def test_a_damaged_model_is_refused(tmp_path, content):
    (path := tmp_path / "x.model").write_bytes(content)
    assert f"{path}: damaged" in refusal("predict", EXAMPLE, "-m", path)


def test_a_newer_format_an_unknown_name_and_another_job_are_refused(tmp_path):
    lncfast.load_model("universal").changed(format=99).save(path := tmp_path / "x.model")
    assert "upgrade lncfast" in refusal("predict", EXAMPLE, "-m", path)
    assert "lncrnapred" in refusal("predict", EXAMPLE, "-m", "universe")
    assert "does not tell coding" in refusal("predict", EXAMPLE, "-m", "fold")


def test_a_model_file_with_a_shipped_models_name_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shipped = lncfast.load_model("rnacon")
    for namesake in (EXAMPLE.read_bytes(), shipped.file.to_bytes()):
        (tmp_path / "rnacon").write_bytes(namesake)
        assert lncfast.load_model("rnacon") is shipped
    shipped.changed(name="mine").save("rnacon")
    assert "write ./rnacon for the file" in refusal("predict", EXAMPLE, "-m", "rnacon")
    assert lncfast.load_model("./rnacon").name == "mine"
    assert pickle.loads(pickle.dumps(shipped)) is shipped
    assert b"rnacon " in cli("models").stdout
    assert "two models are called rnacon" in refusal(
        "serve", "--port", 0, "-m", "./rnacon", status=2, timeout=60
    )


@pytest.mark.parametrize(
    ("command", "name"), [("predict", "universal"), ("classify", "rna-classes"), ("fold", "fold")]
)
def test_a_default_model_is_the_shipped_one_in_any_folder(tmp_path, command, name):
    lncfast.load_model("rnacon").save(tmp_path / name)
    rnas = EXAMPLE.with_name("ncrnas.fa")
    assert cli(command, rnas, cwd=tmp_path).stdout == cli(command, rnas).stdout


@pytest.mark.parametrize("change", [{"features": ["gc"]}, {"threshold": 7}, {"unclear": None}])
def test_settings_that_do_not_fit_are_refused(change):
    with pytest.raises(lncfast.ModelError, match="damaged"):
        lncfast.predict("ACGT", model=lncfast.load_model("universal").changed(**change))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("count", [5, 1500])
def test_trees_score_as_scikit_learns(classes, count):
    random = np.random.default_rng(0)
    # Neighbouring float32 values show a threshold that was rounded the wrong way.
    rows = (1 + random.integers(0, 200, (3000, 6)) * 2.0**-21).astype(np.float32)
    labels = ((rows[:, 0] + rows[:, 1] - 2) * 2**21 + random.normal(0, 30, 3000)) // 90 % classes
    forest = RandomForestClassifier(20, random_state=0).fit(rows[1500:], labels[1500:])
    boosting = HistGradientBoostingClassifier(max_iter=20).fit(rows[1500:], labels[1500:])
    arrays = forest_arrays("forest", forest) | boosting_arrays("boosting", boosting)
    file, new = lncfast.Model.from_parts({}, arrays).file, rows[:count] + np.float32(2.0**-22)
    expected = forest.predict_proba(new)[:, classes == 2 :].ravel()
    np.testing.assert_allclose(file.tree_sums("forest", new) / 20, expected, atol=1e-6)
    expected = boosting.decision_function(new).ravel()
    np.testing.assert_allclose(file.tree_sums("boosting", new), expected, atol=1e-5)
