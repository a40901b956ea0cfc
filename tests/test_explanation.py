import itertools
import random
import re

import numpy as np
import pytest
from Bio.Seq import Seq

import lncfast
from helpers import reverse_complement
from lncfast.analysis.attribution import shapley_values
from reference.codon_pairs import pair_scores

MRNA, LNCRNA = "NM_080879", "NR_110654"


def naive_orfs(sequence):
    """Those with a start and a stop, as (frame, start, end) on the sequence as given."""
    for sign, strand in ((1, sequence), (-1, reverse_complement(sequence))):
        for frame in range(3):
            codons = strand[frame : frame + (len(strand) - frame) // 3 * 3]
            for found in re.finditer(r"M[^*]{8,}\*", str(Seq(codons).translate())):
                start, end = frame + 3 * found.start(), frame + 3 * found.end()
                if sign < 0:
                    start, end = len(strand) - end, len(strand) - start
                yield sign * (frame + 1), start + 1, end


def test_orfs_equal_those_of_a_translation(example):
    for sequence in example.values():
        orfs = lncfast.explain(sequence).orfs
        complete = [orf[:3] for orf in orfs if orf.has_start and orf.has_stop]
        assert complete == sorted(naive_orfs(sequence))


@pytest.mark.parametrize("flip", [str, reverse_complement])
def test_the_call_is_the_tables_and_the_cds_scores_in_its_own_frame(example, flip):
    sequence = flip(example[MRNA] + "A" * 31)
    found, table = lncfast.explain(sequence), lncfast.predict({"x": sequence})
    assert found.call == {name: table[name][0] for name in table if name != "id"}
    orf = found.chosen_orf
    assert orf in found.orfs and (orf.frame < 0) == (flip is reverse_complement)
    inside = found.codon_scores[orf.start - 1 : orf.end][:: 1 if flip is str else -1]
    assert inside[0::3].sum() > 0 > max(inside[1::3].sum(), inside[2::3].sum())


def test_codon_scores_are_the_models_pair_scores(example):
    sequence, model = example[MRNA][:300], lncfast.load_model("lncrnapred")
    pairs = pair_scores(model, sequence)
    codes = {"".join(c): n for n, c in enumerate(itertools.product("ACGT", repeat=3))}
    scores = lncfast.explain(sequence, model=model, strand="forward").codon_scores
    for at in range(30, 270):
        assert scores[at] == pairs[codes[sequence[at - 3 : at]], codes[sequence[at : at + 3]]]


def test_shapley_values_are_exact_for_pairs_of_features():
    def score(rows):
        return 2 * rows[:, 0] + rows[:, 1] * rows[:, 2] + 5

    values, baseline = shapley_values(score, np.float32([1, 2, 3, 4]), np.zeros(4, np.float32))
    assert values.tolist() == [2, 3, 3, 0] and baseline == 5


def test_a_forests_weights_add_up_to_its_probability(example):
    found = lncfast.explain(example[MRNA], model="lncrnapred")
    weights = found.weights
    total = weights.typical_score + sum(feature.weight for feature in weights.features)
    assert total == pytest.approx(found.call["coding_probability"], abs=1e-5)
    by_name = {feature.name: feature for feature in weights.features}
    assert by_name["max_orf"].value == 834 and by_name["max_orf"].weight > 0


def test_the_default_models_weights_point_the_way_of_the_call(example):
    mrna, lncrna = (lncfast.explain(example[name]).weights for name in (MRNA, LNCRNA))
    assert mrna.score > 0 > lncrna.score and mrna.features[0].weight > 0
    sizes = [abs(feature.weight) for feature in mrna.features]
    assert sizes == sorted(sizes, reverse=True)


def test_short_and_odd_sequences_are_explained():
    seeded = random.Random(1)
    for length in [*range(12), 40, 64, 65]:
        for letters in ("ACGTN", "A", "T", "N"):
            found = lncfast.explain("".join(seeded.choices(letters, k=length)), strand="both")
            assert len(found.codon_scores) == len(found.spectrum) == length
            assert all(1 <= orf.start < orf.end <= length for orf in found.orfs)
            assert np.isfinite(found.weights.score)


def test_a_sequence_is_never_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "GATTACA").write_text(">x\nACGT\n")
    assert lncfast.explain("GATTACA").call["length"] == 7


def test_the_protein_and_the_known_stretches_are_the_same_on_either_strand(example):
    mrna = example["NM_000531"]
    ahead, back = (lncfast.explain(own, strand="both") for own in (mrna, reverse_complement(mrna)))
    assert ahead.protein == back.protein and ahead.protein.startswith("MLFNLRILLNNAAFRNGHNF")
    assert ahead.cds == back.cds == mrna[214:1279]
    assert "on its reverse strand" in back.reasons[0] and ahead.reasons[1:] == back.reasons[1:]
    for found in (ahead, back):
        (known,), orf = found.known_stretches, found.chosen_orf
        assert known.frame == orf.frame and orf.start - 60 < known.start < known.end - 800 < orf.end


def test_an_unsure_small_protein_may_be_a_micropeptide(shared):
    for sequence in lncfast.read_records(shared / "cases/real/small_proteins.fa.gz")["sequence"]:
        found = lncfast.explain(sequence)
        assert ("micropeptide" in " ".join(found.reasons)) == (found.call["confidence"] == "low")
