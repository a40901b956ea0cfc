"""A class or folding model whose numbers make no sense is refused, though its checksum is right."""

import pytest

import lncfast

RNA = "GGCGCGGCAAAAAGUCACCGCCGCGCCAAAAAAAAGGUGAC"


@pytest.mark.parametrize(
    ("name", "array", "place", "value"),
    [
        ("fold", "fold_scores", 5, 1e30),
        ("fold", "fold_scores", -2, -25),
        ("rna-classes", "fold_scores", 5, 800),
        ("rna-classes", "network.hidden", 0, 3e38),
        ("rnacon-graph", "forest.values", 0, 7),
        ("rnacon-graph", "forest.base", 0, 200),
    ],
)
def test_a_number_out_of_range_is_refused(name, array, place, value):
    model = lncfast.load_model(name)
    (arrays := model.arrays())[array][place] = value
    job = lncfast.fold if name == "fold" else lncfast.classify
    with pytest.raises(lncfast.ModelError, match="damaged"):
        job(RNA, model=lncfast.Model.from_parts(model.header, arrays))


@pytest.mark.parametrize(
    "change", [{"threshold": 7}, {"longest_folded": 10**7}, {"classes": ["a\tb"] * 18}]
)
def test_a_setting_out_of_range_is_refused(change):
    with pytest.raises(lncfast.ModelError, match="damaged"):
        lncfast.classify(RNA, model=lncfast.load_model("rnacon-graph").changed(**change))
