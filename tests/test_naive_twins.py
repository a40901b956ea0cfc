"""The core's learnt features against the plain Python of `reference/`, and a gradient check."""

import random
import tarfile

import numpy as np
import pytest

import lncfast
from expected_outputs import EXPECTED
from helpers import ROOT, read_fasta, reverse_complement
from lncfast import _core
from lncfast.training.classes.fit import class_features
from lncfast.training.classes.labelled_rnas import LabelledRna
from lncfast.training.coding.orf_finder.network import UNITS, Candidates, cross_entropy
from lncfast.training.data.dataset import measure
from reference import orf_finder
from reference.class_evidence import class_evidence
from reference.universal_features import universal_features
from rnas import random_rna


def close_to(expected):
    """The core adds 32-bit floats."""
    return pytest.approx(expected, rel=2e-5, abs=2e-4)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A frozen model. Noise gives every weight of its two networks a say."""
    folder = tmp_path_factory.mktemp("frozen")
    with tarfile.open(EXPECTED / "format1/models.tar.xz") as saved:
        (folder / "universal.model").write_bytes(saved.extractfile("universal.model").read())
    frozen, rng = lncfast.load_model(folder / "universal.model"), np.random.default_rng(0)
    arrays = frozen.arrays()
    for name in ("network", "orf.weights", "orf.sites"):
        arrays[name] = arrays[name] + rng.normal(0, 0.02, arrays[name].shape).astype(np.float32)
    return lncfast.Model.from_parts(frozen.header, arrays)


@pytest.fixture(scope="module")
def transcripts(example):
    """The example, pieces of it with read errors and tails, and random sequences."""
    rng, whole = random.Random(0), [*example.values()]
    pieces = []
    for sequence in whole * 2:
        piece = sequence[rng.randrange(len(sequence) // 2) :][: rng.randint(60, 900)]
        errors = ["", "N", *(a + b for a in "ACGT" for b in "ACGT")]
        piece = "".join(rng.choice(errors) if rng.random() < 0.015 else base for base in piece)
        head, tail = rng.choice(["", "TTT", "TTG" + "T" * 12]), rng.choice(["", "A" * 15 + "CGA"])
        pieces.append(head + piece + tail)
    lengths = [1, 2, 3, 7, 28, 29, 30, 31, 47, 48, 49, 62, 63, 64, 65, 200, 700]
    drawn = [random_rna(rng, n, letters) for n in lengths for letters in ("ACGT", "ATG", "GGCCAT")]
    long_orfs = ["C" * n + "ATG" + random_rna(rng, 1200, "ACG") for n in range(36, 44)]
    return [*whole, *pieces, *drawn, *long_orfs, "ATGGCC" * 40, "TTTTAAAA"]


def test_the_orf_candidates_and_their_measures(model, transcripts):
    table = measure(np.array(transcripts, object), _core.candidate_task(model.file, 1), 1)
    strands = [orf_finder.Strand(model, sequence) for sequence in transcripts]
    expected = [
        [
            number,
            *strand.located(orf),
            orf.has_start,
            *orf_finder.measures(strand, orf),
            *orf_finder.sites(strand, orf),
        ]
        for number, strand in enumerate(strands)
        for orf in orf_finder.candidates(strand)
    ]
    columns = ["id", "start", "end", "has_start"]
    columns += [name for kind in ("measure", "site") for name in table if name.startswith(kind)]
    found = np.column_stack([table[name].astype(float) for name in columns])
    np.testing.assert_allclose(found, np.array(expected, float), atol=1e-4)


def test_the_finders_choice(model, transcripts):
    table = lncfast.predict(transcripts, model=model, strand="forward")
    for sequence, start, end in zip(transcripts, table["orf_start"], table["orf_end"], strict=True):
        strand = orf_finder.Strand(model, sequence)
        best, _ = orf_finder.choose(model, strand)
        assert (start, end) == (strand.located(best.orf) if best.orf.length else (0, 0)), sequence


@pytest.mark.parametrize("strand", ["forward", "both"])
def test_the_universal_features_and_the_codon_network(model, transcripts, strand):
    given = transcripts if strand == "forward" else [*map(reverse_complement, transcripts[::4])]
    table = lncfast.predict(given, model=model, strand=strand, with_features=True)
    assert ("-" in table["strand"]) == (strand == "both")
    for row, sequence in enumerate(given):
        read = reverse_complement(sequence) if table["strand"][row] == "-" else sequence
        expected = {name: float(value) for name, value in universal_features(model, read).items()}
        assert {name: table[name][row] for name in model.header["features"]} == close_to(expected)


def test_the_class_evidence():
    model, rng = lncfast.load_model("rna-classes"), random.Random(1)
    # The plain fold is slow, so the longer examples are cut.
    examples = read_fasta(ROOT / "examples/ncrnas.fa").values()
    rnas = [rna.replace("T", "U")[: 76 if len(rna) < 100 else 50] for rna in examples]
    rnas += [random_rna(rng, n, "ACGU" * 9 + "N") for n in [1, 5, 12, *range(20, 56, 5), 401, 900]]
    rnas += [
        "GGCGCAAGCGGCUUCGGCCGCAAGCGCC",
        "GGCGCGGCAAAAAGUCACCGCCGCGCCAAAAAAAAGGUGAC",
        "AGGAGGACACUAAUGACCACUACAACCACGACCAUUUAAGGGCGCUUCGGCGCCCUUUUUUU" + "A" * 12,
        "GGGCGCAGCGAAAGCUGCGCCCAGAUUACC" + "A" * 11,
    ]
    features = class_features([LabelledRna(rna, "") for rna in rnas])
    classes = len(model.header["classes"]) + 1
    found = _core.class_evidence(model.file, features, np.arange(len(rnas)), classes)
    for rna, row in zip(rnas, found, strict=True):
        expected = {name: float(value) for name, value in class_evidence(model, rna).items()}
        assert dict(zip(expected, row, strict=True)) == close_to(expected), rna


def test_the_orf_finders_gradient_matches_finite_differences():
    rng, sizes = np.random.default_rng(2), [3, 1, 4, 2, 4]
    mrnas, firsts = np.repeat(range(5), sizes), np.cumsum([0, *sizes[:-1]])
    candidates = Candidates(
        measures=rng.normal(size=(len(mrnas), 6)),
        sites=rng.integers(2, size=(len(mrnas), 7)).astype(float),
        mrnas=mrnas,
        firsts=firsts,
        is_cds=np.isin(range(len(mrnas)), firsts + rng.integers(sizes)),
        sample_weights=rng.random(5)[mrnas],
    )
    parameters = rng.normal(0, 0.4, (6 + 1) * UNITS + 7)

    def loss(change):
        return cross_entropy(parameters + change, candidates)[0]

    slopes = [(loss(step) - loss(-step)) / 2e-6 for step in 1e-6 * np.eye(len(parameters))]
    assert cross_entropy(parameters, candidates)[1] == pytest.approx(slopes, abs=1e-7)
