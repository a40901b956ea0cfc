import json
import random
import subprocess
import sys

import numpy as np
import pytest

import lncfast
from helpers import EXAMPLE, ROOT, cli, fasta, read_fasta, refusal, reverse_complement, rows
from lncfast import _core
from lncfast.training.classes.fit import class_features
from lncfast.training.classes.labelled_rnas import LabelledRna, read_labelled_rnas, shuffled
from rnas import mutated, random_rna

NCRNAS = ROOT / "examples" / "ncrnas.fa"
CLASSES = ["tRNA", "5S-rRNA", "snRNA", "MIRNA"]


@pytest.fixture(scope="module")
def ncrnas():
    return {name: sequence.replace("U", "T") for name, sequence in read_fasta(NCRNAS).items()}


def test_well_known_rnas_are_named_and_transcripts_are_not():
    table = rows(cli("classify", NCRNAS, EXAMPLE).stdout)
    assert list(table[0]) == ["id", "length", "class", "probability", "best_class", "input"]
    assert [row["class"] for row in table] == CLASSES + ["other"] * 40
    assert all(float(row["probability"]) >= 0.8 for row in table[:4])
    assert not {row["best_class"] for row in table} & {"snRNA", "rRNA", "other"}


def test_shuffled_rnas_are_rarely_named(ncrnas):
    rng = random.Random(0)
    decoys = [shuffled(s, rng, keep_dinucleotides=True) for s in [*ncrnas.values()] * 75]
    assert np.mean(lncfast.classify(decoys)["class"] != "other") < 0.03


def test_tails_and_the_other_strand(ncrnas):
    tailed = [sequence + "A" * 40 for sequence in ncrnas.values()]
    assert list(lncfast.classify(tailed)["class"]) == CLASSES
    flipped = [reverse_complement(sequence) for sequence in ncrnas.values()]
    assert list(lncfast.classify(flipped)["class"]) != CLASSES
    assert list(lncfast.classify(flipped, strand="both")["class"]) == CLASSES


@pytest.mark.parametrize("model", ["rna-classes", "rnacon-graph"])
def test_any_record_gets_a_row_whatever_the_threads(model):
    rng = random.Random(1)
    lengths = [*range(1, 45), *[100] * 80, 400, 401, 1001]
    sequences = ["", "NNNNNNAC", "A" * 50, *(random_rna(rng, length) for length in lengths)]
    one, many = (lncfast.classify(sequences, model=model, threads=t) for t in (1, 3))
    for column in one:
        np.testing.assert_array_equal(one[column], many[column])
    assert list(one["class"][:2]) == list(one["best_class"][:2]) == [".", "."]
    assert np.isnan(one["probability"][:2]).all()
    assert ((one["probability"][2:] > 0) & (one["probability"][2:] <= 1)).all()
    assert one["class"][-1] == "other"


def test_the_papers_forest_votes_on_the_graph_properties():
    model = lncfast.load_model("rnacon-graph")
    votes = model.file.tree_sums("forest", lncfast.graph_properties(NCRNAS).matrix).reshape(4, 18)
    assert votes.sum(axis=1) == pytest.approx(100)
    best = lncfast.classify(NCRNAS, model=model)["best_class"]
    assert list(best) == [model.header["classes"][at] for at in votes.argmax(axis=1)]
    assert best[3] == "MIRNA"


def test_the_network_matches_numpy_on_the_trainers_evidence(ncrnas):
    model = lncfast.load_model("rna-classes")
    features = class_features([LabelledRna(s, "") for s in ncrnas.values()])
    values, arrays = _core.class_evidence(model.file, features, np.arange(4), 21), model.arrays()
    values = values.astype(float)
    for name in ("network.hidden", "network.output"):
        layer = arrays[name].reshape(values.shape[1] + 1, -1)
        logits = values @ layer[1:] + layer[0]
        values = np.maximum(logits, 0)
    expected = np.exp(logits).max(axis=1) / np.exp(logits).sum(axis=1)
    assert lncfast.classify(NCRNAS)["probability"] == pytest.approx(expected, abs=1e-4)


def test_models_of_the_wrong_kind_or_shape_are_refused():
    assert "does not name classes" in refusal("classify", NCRNAS, "-m", "universal")
    assert "does not tell coding" in refusal("predict", NCRNAS, "-m", "rna-classes")
    model = lncfast.load_model("rna-classes")
    for name, array in model.arrays().items():
        cut = lncfast.Model.from_parts(model.header, model.arrays() | {name: array[:-1]})
        with pytest.raises(lncfast.ModelError, match="damaged"):
            lncfast.classify(NCRNAS, model=cut)


def test_predict_names_noncoding_records_and_keeps_housekeeping_rnas_out(tmp_path):
    lnc, summary = tmp_path / "lnc.fa", tmp_path / "summary.json"
    options = [NCRNAS, EXAMPLE, "--lncrna", lnc, "--min-length", 50, "--summary", summary]
    plain = rows(cli("predict", *options).stdout)
    chained = rows(cli("predict", *options, "--classify").stdout)
    assert {row["id"] for row in chained if row["lncrna"] == "housekeeping"} == {
        "tRNA-Phe",
        "5S-rRNA",
        "U6",
    }
    assert json.loads(summary.read_text())["counts"]["housekeeping"] == 3
    alone = rows(cli("classify", NCRNAS, EXAMPLE).stdout)
    for row, call, naming in zip(chained, plain, alone, strict=True):
        named = [naming[key] for key in ("class", "probability", "best_class")]
        added = named if call["label"] == "noncoding" else [".", "NA", "."]
        if added[0] == "other":
            # Such a record may not have been folded.
            added[1:] = row["class_probability"], row["best_class"]
        assert [*row.values()] == [*[*call.values()][:9], *added, *[*call.values()][9:]]


def test_predict_classifies_both_strands_when_it_reads_both(ncrnas):
    flipped = [reverse_complement(sequence) for sequence in ncrnas.values()]
    table = lncfast.predict(flipped, strand="both", classify=True, with_features=True)
    assert list(table["class"]) == CLASSES
    assert table.matrix.shape[0] == 4


def test_classifying_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "lncfast", "classify", NCRNAS]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "lncfast.analysis.classify" in imports
    assert not any(name in imports for name in ("numpy", "sklearn", "scipy"))


def test_training_on_ones_own_classes(tmp_path):
    rng = random.Random(2)
    founders = {name: random_rna(rng, 70) for name in ("Y RNA", "vault", "7SK")}
    members = {name: [mutated(rng, s, 0.15) for _ in range(30)] for name, s in founders.items()}
    titled = [(f'r class="{name}"', s) for name, own in members.items() for s in own[:20]]
    (tmp_path / "own.fa").write_text(fasta(titled))
    done = cli("train", "--classes", tmp_path / "own.fa", "-o", tmp_path / "own.model")
    assert b"| Y RNA | 20 |" in done.stdout
    model = lncfast.load_model(tmp_path / "own.model")
    for name, own in members.items():
        table = lncfast.classify(own[20:], model=model)
        assert set(table["best_class"]) == {name}
        assert np.mean(table["class"] == name) >= 0.7
    strangers = lncfast.classify([random_rna(rng, 70) for _ in range(20)], model=model)
    assert set(strangers["class"]) == {"other"}
    assert set(lncfast.classify(EXAMPLE, model=model)["class"]) == {"other"}
    again = lncfast.train_classes({name: own[:20] for name, own in members.items()}, name="own")
    assert again.file.to_bytes() == model.file.to_bytes()


def test_labels_come_from_tags_file_names_or_second_words(tmp_path):
    def labels(**files):
        for name, title in files.items():
            (tmp_path / f"{name}.fa").write_text(f">{title}\nACGU\n")
        return [rna[1:4] for rna in read_labelled_rnas([tmp_path / f"{n}.fa" for n in files])]

    assert labels(a="r1|Class=5.8S;family=F1 subclass=x cluster=c") == [("5.8S", "F1", "c")]
    assert labels(a="r1 tRNA") == [("tRNA", "", "")]
    assert labels(tRNA="r1 yeast", SRP="r2") == [("tRNA", "", ""), ("SRP", "", "")]
    with pytest.raises(lncfast.InputError, match="'r1' has no class; add class=NAME"):
        labels(a="r1 Homo sapiens tRNA")


def test_too_little_to_train_on_is_refused(tmp_path):
    output = tmp_path / "own.model"
    text = fasta([(f"r class={name}", "ACGU" * 9) for name in "ab" * 6]).encode()
    assert "'a' needs 5 distinct" in refusal("train", "--classes", "-", "-o", output, input=text)
    assert not output.exists()


def test_a_shuffle_can_keep_dinucleotides():
    rng = random.Random(3)
    sequence = random_rna(rng, 80)
    other = shuffled(sequence, rng, keep_dinucleotides=True)
    assert other != sequence
    assert sorted(map(str.__add__, other, other[1:], strict=False)) == sorted(
        map(str.__add__, sequence, sequence[1:], strict=False)
    )
