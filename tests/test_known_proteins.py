"""Evidence beyond composition: known proteins count, and repeats and random sequence do not."""

import gzip
import random

import numpy as np
import pytest
from Bio.Seq import Seq

import lncfast
from helpers import EXAMPLE, cli, fasta, read_fasta, refusal, rows
from species import Species


def random_dna(rng, length, gc=0.5):
    return "".join(rng.choices("ACGT", [1 - gc, gc, gc, 1 - gc], k=length))


def random_orf(rng, codons):
    """It has no codon bias, so only a known protein can speak for it."""
    sense = [c for c in (random_dna(rng, 3, 0.42) for _ in range(3 * codons)) if c[0:2] != "TA"]
    return "ATG" + "".join([codon for codon in sense if codon != "TGA"][:codons]) + "TAA"


def test_the_column_tells_known_proteins_from_other_orfs(example):
    calls = lncfast.predict(example)
    is_mrna = np.array([name.startswith("NM_") for name in example])
    assert np.median(calls.known_protein[is_mrna]) > 0.9
    assert lncfast.predict(Species(0).lncrnas(200)).known_protein.mean() < 0.02
    assert calls.columns[9:11] == ["genetic_code", "known_protein"]
    assert rows(cli("predict", EXAMPLE, "-m", "lncrnapred").stdout)[0]["known_protein"] == "NA"


def test_half_of_a_known_protein_counts_for_about_half(example):
    calls, rng = lncfast.predict(example), random.Random(0)
    is_chosen = (calls.known_protein == 1) & (calls.orf_end - calls.orf_start > 900)
    chosen = zip(calls.id[is_chosen], calls.orf_start[is_chosen], strict=True)
    fused = [example[name][start - 1 :][:600] + random_orf(rng, 200) for name, start in chosen]
    assert lncfast.predict(fused).known_protein.mean() == pytest.approx(0.5, abs=0.1)


def test_an_explanation_uses_the_columns_value(example):
    found = lncfast.explain(next(s for name, s in example.items() if name.startswith("NM_")))
    (weight,) = (weight for weight in found.weights.features if weight.name == "known_protein")
    assert weight.value == found.call["known_protein"]


def test_tandem_repeats_are_not_coding():
    rng = random.Random(0)

    def repeat(unit):
        bases = (random_dna(rng, unit) * 1000)[: rng.randint(300, 2000)]
        return "".join(rng.choice("ACGT") if rng.random() < 0.04 else base for base in bases)

    calls = lncfast.predict([repeat(unit) for unit in range(2, 13) for _ in range(40)])
    assert (calls.label == "coding").mean() <= 0.02
    assert lncfast.predict("GAA" * 300).label[0] == "noncoding"


@pytest.mark.parametrize("gc", [0.25, 0.5, 0.65, 0.75])
def test_random_sequence_is_not_coding(gc):
    rng = random.Random(1)
    calls = lncfast.predict([random_dna(rng, rng.randint(300, 3000), gc) for _ in range(300)])
    assert (calls.label == "coding").mean() <= 0.05


def test_a_collagen_like_protein_stays_coding():
    rng = random.Random(2)
    glycines = ["GGT", "GGC", "GGA"]
    others = ["CCT", "CCC", "CCA", "CCT", "GCT", "GCC", "GAA", "AGA", "AAG", "GAT", "CAG", "TCT"]
    triplets = (rng.choice(glycines) + "".join(rng.choices(others, k=2)) for _ in range(330))
    assert lncfast.predict(f"GCCACCATG{''.join(triplets)}TAA").label[0] == "coding"


def test_a_probability_of_95_percent_is_always_confident():
    calls = lncfast.predict(Species(1).mrnas(300))
    assert (calls.coding_probability >= 0.95).any()
    assert set(calls.confidence[calls.coding_probability >= 0.95]) == {"high"}


def test_the_mrnas_of_small_proteins_are_never_confidently_noncoding(shared):
    calls = lncfast.predict(shared / "cases/real/small_proteins.fa.gz")
    assert not ((calls.label == "noncoding") & (calls.confidence == "high")).any()


@pytest.fixture(scope="module")
def new_genes():
    """mRNAs, and their proteins, that no table has."""
    rng = random.Random(3)
    orfs = {f"g{number}": random_orf(rng, 80) for number in range(50)}
    mrnas = {name: f"CTAGCTAGCTAGCCACC{orf}{random_dna(rng, 200)}" for name, orf in orfs.items()}
    return mrnas, {name: str(Seq(orf).translate()) for name, orf in orfs.items()}


def test_added_proteins_make_their_mrnas_coding(new_genes, tmp_path):
    mrnas, proteins = new_genes
    (own := tmp_path / "own.faa.gz").write_bytes(gzip.compress(fasta(proteins).lower().encode()))
    cli("train", "--proteins", own, "-o", model := tmp_path / "own.model")
    before, after = lncfast.predict(mrnas), lncfast.predict(mrnas, model=model)
    assert (before.label == "coding").mean() < 0.3
    assert (after.label == "coding").mean() > 0.8
    assert np.median(after.known_protein) > 0.9
    assert "50 proteins of own.faa.gz" in lncfast.load_model(model).card
    with pytest.raises(lncfast.UsageError, match="has added proteins already"):
        lncfast.add_proteins(own, model=model)


def test_a_known_protein_is_reported_in_place_of_a_longer_chance_orf(new_genes, tmp_path):
    mrnas, proteins = new_genes
    (own := tmp_path / "own.faa").write_text(fasta(proteins))
    rng, model = random.Random(4), lncfast.add_proteins(own)
    behind = {name: f"TAGCTAGCTAGCCACC{random_orf(rng, 110)}{mrna}" for name, mrna in mrnas.items()}
    lncfast.write_predictions(behind, proteins=tmp_path / "pep.fa", model=model, strand="forward")
    found = read_fasta(tmp_path / "pep.fa")
    assert len(found) >= 20
    assert np.mean([found[name] + "*" == proteins[name] for name in found]) >= 0.8


def test_proteins_that_are_none_or_cannot_be_used_are_refused(new_genes, tmp_path):
    (own := tmp_path / "own.faa").write_text(fasta(new_genes[1]))
    output = ["-o", tmp_path / "x.model"]
    assert "nucleotides" in refusal("train", "--proteins", EXAMPLE, *output)
    assert "no method" in refusal(
        "train", "--proteins", own, "--method", "rnacon", *output, status=2
    )
    assert "overwrite" in refusal("train", "--proteins", own, "-o", own)
    assert not (tmp_path / "x.model").exists()
