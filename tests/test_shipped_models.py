import re

import numpy as np
import pytest

import lncfast
from helpers import cli, refusal, rows
from rnas import pairs

# The most error of the default model, in percent: half a point over what it has.
MOST_ERROR = {
    "human": 2.7,
    "mouse": 4.2,
    "zebrafish": 12.6,
    "fly": 2.5,
    "worm": 3.0,
    "arabidopsis": 2.4,
    "chicken": 8.9,
    "short_orf": 11.0,
    "fragments": 5.1,
    "read_errors": 6.8,
    "unstranded": 6.8,
    "pombe": 1.2,
}


def test_every_shipped_model_is_listed_and_has_a_card():
    lines = cli("models").stdout.decode().splitlines()
    assert [line.split()[0] for line in lines] == list(lncfast.shipped_models())
    assert [line.split()[0] for line in lines if line.endswith("(default)")] == ["universal"]
    assert cli("models", "rnacon").stdout.decode() == lncfast.load_model("rnacon").card
    assert "lncrnapred" in refusal("models", "unknown")


def panel(shared, split, species):
    return [shared / f"transcripts/{split}/{species}.{kind}.fa.gz" for kind in ("coding", "lncrna")]


@pytest.mark.parametrize("name", MOST_ERROR)
def test_the_default_model_holds_its_accuracy(shared, name):
    strand = "both" if name == "unstranded" else "forward"
    found = lncfast.evaluate(*panel(shared, "test", name), strand=strand)
    assert 100 * (1 - found.balanced_accuracy) <= MOST_ERROR[name]


def test_lncrnapred_holds_its_accuracy_on_the_human_panel(shared):
    found = lncfast.evaluate(*panel(shared, "test", "human"), model="lncrnapred", strand="forward")
    assert found.balanced_accuracy >= 0.91
    assert (
        f"| {found.balanced_accuracy:.1%} | {found.mcc:.3f} |"
        in lncfast.load_model("lncrnapred").card
    )


def test_lncrnapred_selected_the_papers_three_new_features_first():
    features = lncfast.load_model("lncrnapred").header["features"]
    assert (set(features[:3]), len(features)) == ({"max_orf", "rmax_orf", "snr"}, 30)


@pytest.mark.parametrize("kind", ["tRNA", "CD-BOX"])
def test_rnacon_calls_structured_rnas_noncoding(shared, kind):
    records = lncfast.read_records(shared / "rna_classes/test_known_families.fa.gz")
    own = [f"class={kind} " in title for title in records.title]
    calls = lncfast.predict(list(records.sequence[own]), model="rnacon", strand="forward")
    assert (calls.label == "noncoding").mean() > 0.97


def test_rnacon_calls_mrnas_coding(shared):
    calls = lncfast.predict(panel(shared, "test", "human")[0], model="rnacon", strand="forward")
    assert (calls.label == "coding").mean() > 0.97


@pytest.mark.parametrize(("model", "least"), [("rna-classes", 0.95), ("rnacon-graph", 0.52)])
def test_a_class_model_holds_its_mean_sensitivity(shared, model, least):
    records = lncfast.read_records(shared / "rna_classes/test_known_families.fa.gz")
    labels = np.array([title.split("class=")[1].split()[0] for title in records.title])
    # Twenty of each class keep the folding to a second or two.
    chosen = np.concatenate([np.flatnonzero(labels == c)[:20] for c in {*labels} - {"other"}])
    calls = lncfast.classify(list(records.sequence[chosen]), model=model)
    assert (calls["best_class"] == labels[chosen]).mean() >= least


@pytest.mark.parametrize(
    ("name", "least"), [("archiveii", 0.61), ("bprna_new", 0.63), ("pseudobase", 0.68)]
)
def test_folding_holds_its_mean_f1(shared, name, least):
    known = rows((shared / f"structures/test_{name}.tsv").read_bytes())
    folded = lncfast.fold([row["sequence"] for row in known])["structure"]
    # lncfast folds two levels of pairs, so a rare third is left out.
    two_levels = [re.sub("[{}]", ".", row["structure"]) for row in known]
    both = zip(map(pairs, folded), map(pairs, two_levels), strict=True)
    assert np.mean([2 * len(a & b) / max(1, len(a) + len(b)) for a, b in both]) >= least
