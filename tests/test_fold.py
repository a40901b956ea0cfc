import csv
import random
import re

import numpy as np
import pytest

import lncfast
from helpers import cli, fasta, refusal, reverse_complement, rows
from lncfast import _core
from lncfast.training.folding.features import design
from lncfast.training.folding.fit import fit_fold_scores
from rnas import pairs, random_rna

HAIRPIN = "GGGCGCAGCUUCGGCUGCGCCC"
# Two helices that can only both form by crossing.
KNOT = "GGCGCGGCAAAAAGUCACCGCCGCGCCAAAAAAAAGGUGAC"


def test_a_hairpin_and_a_pseudoknot_are_found():
    table = lncfast.fold({"hairpin": HAIRPIN, "knot": KNOT, "none": "A" * 30, "empty": ""})
    assert table.columns == ["id", "sequence", "structure"]
    assert list(table["structure"]) == [
        "(((((((((....)))))))))",
        "((((((((.....[[[[[[))))))))........]]]]]]",
        "." * 30,
        "",
    ]


def test_every_structure_obeys_the_rules_at_any_length():
    rng = random.Random(0)
    sequences = [random_rna(rng, n, "ACGU" * 9 + "N") for n in [*range(40), 200, 599, 601, 1300]]
    for sequence, structure in zip(sequences, lncfast.fold(sequences)["structure"], strict=True):
        assert len(structure) == len(sequence)
        nested = pairs(re.sub(r"[][]", ".", structure))
        for i, j in pairs(structure):
            assert sequence[i] + sequence[j] in ("AU", "UA", "GC", "CG", "GU", "UG")
            assert j - i > 3
            assert structure[i] in structure[i - 1 : i] + structure[i + 1]
            assert (i, j) in nested or any(a < i < b < j or i < a < j < b for a, b in nested)


def test_hairpins_are_found_across_the_windows_of_a_long_rna():
    unit = HAIRPIN + "A" * 575
    (structure,) = lncfast.fold(unit * 3)["structure"]
    assert structure == ("(((((((((....)))))))))" + "." * 575) * 3


@pytest.mark.parametrize("arm", ["G" * 298, "GC" * 149, "A" * 298])
def test_the_most_stable_sequences_do_not_overflow(arm):
    (structure,) = lncfast.fold(arm + "GAAA" + reverse_complement(arm))["structure"]
    assert structure.count("(") > 250


def test_dna_case_and_threads_change_nothing(example):
    sequences = [sequence[:150] for sequence in example.values()]
    typed = [sequence.replace("T", "U").lower() for sequence in sequences]
    expected = lncfast.fold(sequences, threads=1)["structure"]
    assert list(lncfast.fold(typed, threads=3)["structure"]) == list(expected)


def test_the_command_writes_vienna_or_a_table():
    text = fasta({"h a hairpin": HAIRPIN}).encode()
    structure = lncfast.fold(HAIRPIN)["structure"][0]
    vienna = cli("fold", "-", input=text).stdout.decode()
    assert vienna == f">h a hairpin\n{HAIRPIN}\n{structure}\n"
    table = rows(cli("fold", "-", "--format", "tsv", input=text).stdout)
    assert table == [{"id": "h", "sequence": HAIRPIN, "structure": structure}]


def test_a_chromosome_and_a_wrong_model_are_refused():
    text = fasta({"chr1": "ACGT" * 60_000}).encode()
    assert "'chr1' has 240000 bases" in refusal("fold", "-", input=text).replace('"', "'")
    assert "does not fold" in refusal("fold", "-", "-m", "universal", input=text)


def test_log_z_is_that_of_contrafold(shared):
    folder, (names, expand) = shared / "structures", design()
    with (folder / "contrafold_log_z.tsv").open() as text:
        cases = list(csv.DictReader(text, delimiter="\t"))
    assert len(cases) == 12
    for case in cases:
        weights = dict(line.split() for line in (folder / case["params"]).read_text().splitlines())
        scores = expand @ np.array([float(weights.get(name, 0)) for name in names])
        log_z, _ = _core.expected_fold_scores(scores.astype(np.float32), [case["sequence"]])
        assert log_z == pytest.approx(float(case["logZ_exact"]), abs=1e-4)


def test_training_learns_to_fold_as_its_teacher_does():
    rng = random.Random(1)
    sequences = [random_rna(rng, 45) for _ in range(400)]
    structures = lncfast.fold(sequences)["structure"]
    scores = fit_fold_scores(sequences[:300], structures[:300], [1] * 300, steps=80)
    pupil = lncfast.Model.from_parts({"method": "fold"}, {"fold_scores": scores})
    learnt = lncfast.fold(sequences[300:], model=pupil)["structure"]
    shared = sum(len(pairs(a) & pairs(b)) for a, b in zip(learnt, structures[300:], strict=True))
    assert shared > 0.6 * sum(len(pairs(structure)) for structure in structures[300:])
