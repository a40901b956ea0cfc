import pytest

import lncfast
from helpers import cli, refusal


def test_every_shipped_model_is_listed_and_has_a_card():
    lines = cli("models").stdout.decode().splitlines()
    assert [line.split()[0] for line in lines] == list(lncfast.shipped_models())
    assert [line.split()[0] for line in lines if line.endswith("(default)")] == ["universal"]
    assert cli("models", "rnacon").stdout.decode() == lncfast.load_model("rnacon").card
    assert "lncrnapred" in refusal("models", "unknown")


def panel(shared, split, species):
    return [shared / f"transcripts/{split}/{species}.{kind}.fa.gz" for kind in ("coding", "lncrna")]


def test_lncrnapred_holds_its_accuracy_on_the_human_panel(shared):
    found = lncfast.evaluate(*panel(shared, "test", "human"), model="lncrnapred")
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
