import os
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neural_network import MLPClassifier

import lncfast
from helpers import EXAMPLE, cli, fasta, refusal, reverse_complement, rows
from lncfast.engine.sources import Sources
from lncfast.training.coding import rnacon
from lncfast.training.coding.cutoffs import choose_cutoffs
from lncfast.training.coding.methods import METHODS
from lncfast.training.data.grouping import find_groups, gene_of
from lncfast.training.data.sets import prepare, read_set, without_short
from lncfast.training.perceptron import fit_perceptron
from lncfast.training.settings import Settings
from lncfast.training.trees import binned, boosting_arrays, weighted_cuts
from species import Species


@pytest.fixture(scope="module")
def species():
    return Species(1)


@pytest.fixture(scope="module")
def sets():
    species = Species(2)
    return species.mrnas(120), species.lncrnas(120)


@pytest.fixture
def files(sets, tmp_path):
    for name, sequences in zip(("mrna.fa", "lnc.fa"), sets, strict=True):
        (tmp_path / name).write_text(fasta(list(enumerate(sequences))))
    return ["--coding", tmp_path / "mrna.fa", "--noncoding", tmp_path / "lnc.fa"]


def prepared(coding, noncoding=None, notes=None):
    coding, noncoding = (s and read_set(Sources(s), "given", 1) for s in (coding, noncoding))
    return prepare(coding, noncoding, Settings(), [] if notes is None else notes)


@pytest.mark.parametrize("method", METHODS)
def test_a_model_does_on_new_transcripts_what_was_expected(method, sets, species, tmp_path):
    training = lncfast.train(*sets, method=method, output=tmp_path / "my.model", threads=1)
    found = lncfast.evaluate(species.mrnas(200), species.lncrnas(200), model=tmp_path / "my.model")
    assert found.balanced_accuracy > 0.9
    assert found.balanced_accuracy == pytest.approx(training.evaluation.balanced_accuracy, abs=0.05)
    header = training.model.header
    assert header["confident"][0] < header["threshold"] == found.threshold < header["confident"][1]
    assert training.evaluation.features.rows.shape == (240, len(header["features"]))
    assert len(training.model.arrays()["typical"]) == len(header["features"])
    assert set(training.fsc) >= set(header["features"])
    if method == "lncrnapred":
        assert training.som_counts["coding"].sum() == 120
        assert max(training.importance, key=training.importance.get) in (
            "max_orf",
            "rmax_orf",
            "snr",
        )


def test_the_command_trains_a_model_that_the_other_commands_take(files, sets, tmp_path):
    path = tmp_path / "mine.model"
    done = cli("train", *files, "--method", "rnacon", "-o", path, "--seed", 3)
    assert b"balanced accuracy" in done.stdout
    assert b"fold 5 of 5" in done.stderr
    assert len(rows(cli("predict", EXAMPLE, "--model", path).stdout)) == 40
    assert b"| coding | 120 | 120 |" in cli("models", path).stdout
    same, other = (lncfast.train(*sets, method="rnacon", name="mine", seed=s) for s in (3, 4))
    assert same.model.file.to_bytes() == path.read_bytes()
    assert list(same.evaluation.probabilities) != list(other.evaluation.probabilities)


def test_a_refusal_leaves_the_files_as_they_were(files, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "would overwrite the input" in refusal("train", *files, "-o", files[1])
    swapped = ["--coding", files[3], "--noncoding", files[1], "-q"]
    assert "swapped" in refusal("train", *swapped, "-o", tmp_path / "my.model")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_bad_sets_are_refused_by_their_cause(sets, species):
    mrnas, lncrnas = sets
    isoforms = [mrna[cut:] for mrna in mrnas[:10] for cut in range(10)]
    for coding, noncoding, cause in [
        (lncrnas, mrnas, "swapped"),
        (mrnas + lncrnas, [s.lower().replace("t", "u") for s in lncrnas], "overlap: 120 sequences"),
        (mrnas[:49], lncrnas, "the coding set is too small: 49"),
        (mrnas, [], "the non-coding set is too small: 0"),
        (isoforms, lncrnas, "100 usable transcripts in 10 groups"),
        (lncrnas, None, "too few mRNAs"),
        (mrnas, species.mrnas(60), "both sets seem to be mRNAs"),
    ]:
        with pytest.raises(lncfast.InputError, match=cause):
            lncfast.train(coding, noncoding)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "svm"},
        {"method": "lncrnapred", "variant": "k2"},
        {"seed": -1},
        {"threads": 0},
        {"genetic_code": 99},
        {"output": "-"},
        {"output": "my.model.gz"},
    ],
)
def test_senseless_options_are_refused(sets, options):
    with pytest.raises(lncfast.UsageError):
        lncfast.train(*sets, **options)


def test_untidy_sets_give_the_data_of_clean_ones(sets):
    mrnas, lncrnas = sets
    stray = "GATTACA" * 50
    untidy = [s.lower().replace("t", "u") for s in mrnas] + [mrnas[0], "", "N" * 500, stray]
    found = prepared(untidy, [*lncrnas, stray], notes := [])
    assert list(found.sequences) == mrnas + lncrnas
    assert len(notes) == 3


def test_short_rnas_are_left_out_unless_they_are_the_set(sets):
    short = [sequence[:199] for sequence in sets[1]]
    for given, kept in ((short + sets[1], sets[1]), (short, short)):
        assert list(without_short(read_set(Sources(given), "given", 1), []).sequences) == kept


def test_a_card_names_no_folder(files, tmp_path):
    odd = files[1].rename(tmp_path / os.fsdecode(b"caf\xe9.fa"))
    odd.write_text(odd.read_text() + ">empty\n")
    card = lncfast.train(odd, files[3], method="rnacon").model.card
    assert "(caf?.fa): 1 records" in card
    assert tmp_path.name not in card


def test_a_model_remembers_its_genetic_code(sets, tmp_path):
    path = tmp_path / "ciliate.model"
    lncfast.train(*sets, method="rnacon", genetic_code=6, output=path)
    default, ciliate, standard = (
        cli("predict", EXAMPLE, "-m", path, *code).stdout
        for code in ([], ["--genetic-code", 6], ["--genetic-code", 1])
    )
    assert default == ciliate != standard


def test_mrnas_of_either_orientation_are_turned_forward(sets):
    mrnas, lncrnas = sets
    mixed = [reverse_complement(s) if at % 2 else s for at, s in enumerate(mrnas)]
    assert len(set(prepared(mixed, lncrnas).sequences) & set(mrnas)) > 110


@pytest.mark.parametrize("with_stop", [True, False])
def test_bare_cdss_teach_no_shortcut(sets, species, with_stop):
    cdss = [cds if with_stop else cds[:-3] for cds in species.cdss(120)]
    data = prepared(cdss, sets[1])
    assert all(cds in mrna for cds, mrna in zip(cdss, data.sequences, strict=False))
    table = lncfast.features(list(data.sequences[data.is_coding]))
    assert all(table.max_orf >= [len(cds) for cds in cdss])
    assert 0.4 < np.median(table.rmax_orf) < 0.7


def test_bare_cdss_alone_train_a_model_for_whole_mrnas(species):
    training = lncfast.train(species.cdss(120), threads=1)
    found = lncfast.evaluate(species.mrnas(200), species.lncrnas(200), model=training.model)
    assert min(found.sensitivity, found.specificity) > 0.9
    assert "made from the mRNAs" in str(training)


def test_made_up_transcripts_stay_with_their_mrnas(sets):
    data = prepared(sets[0])
    assert set(data.groups[~data.is_coding]) <= set(data.groups[data.is_coding])
    assert min(map(len, data.sequences[~data.is_coding])) >= 200


def test_isoforms_and_near_duplicates_share_a_group(species):
    a, b, c, d, e, repeat = (species.bases(600, 601) for _ in range(6))
    mutated = "".join("C" if at % 60 == 0 else base for at, base in enumerate(a + b))
    by_group = [
        [a + b + c, a + c, b, mutated],
        [d + repeat[:40] + "A" * 300],
        [e + repeat[:40] + "A" * 300],
        ["ACGT", species.bases(300, 301)],
    ]
    sequences = np.array([s for group in by_group for s in group], object)
    groups = find_groups(sequences, [None] * 6 + ["gene"] * 2)
    assert list(groups) == [number for number, group in enumerate(by_group) for _ in group]


@pytest.mark.parametrize(
    ("title", "gene"),
    [
        ("T07C4.1.1 cdna gene:WBGene00011559.1 gene_biotype:protein_coding", "WBGene00011559.1"),
        ("ENST00000641515.2|ENSG00000186092.7|OTTHUMG00000001094.4|-|", "ENSG00000186092"),
        ("lcl|NC_003279.8_cds_NP_490660.1_1 [gene=homt-1] [db_xref=x]", "homt-1"),
        ("FBtr0070000 type=mRNA; parent=FBgn0031081; species=Dmel;", "FBgn0031081"),
        ("TRINITY_DN10_c0_g1_i2 len=500", "TRINITY_DN10_c0_g1"),
        ("MSTRG.12.3", "MSTRG.12"),
        ("NM_001136234 Homo sapiens gene: unknown", None),
    ],
)
def test_genes_are_read_from_titles(title, gene):
    assert gene_of(title) == gene


def test_cutoffs_are_those_of_theory_whatever_the_classes_sizes():
    # For these two normal curves, the log of the likelihood ratio is 2 (odds - 1).
    random = np.random.default_rng(0)
    is_coding = np.arange(220_000) < 20_000
    found = choose_cutoffs(is_coding, expit(random.normal(2 * is_coding)))
    assert found.threshold == pytest.approx(expit(1), abs=0.02)
    assert found.confident == pytest.approx(expit(1 + np.log([1 / 9, 9]) / 2), abs=0.03)


def test_classes_that_never_meet_get_a_cutoff_between_them():
    is_coding = np.arange(200) < 100
    found = choose_cutoffs(is_coding, is_coding.astype(float))
    assert 0 < found.confident[0] < found.threshold == 0.5 < found.confident[1] < 1


def test_keys_may_be_titles_that_name_genes(sets):
    titled = {f"t{n} gene=g{n // 2}": sequence for n, sequence in enumerate(sets[0])}
    assert "| coding | 120 | 60 |" in lncfast.train(titled, sets[1], method="rnacon").model.card


def test_trees_on_binned_rows_score_raw_rows_as_scikit_learn_scores_the_bins():
    random = np.random.default_rng(0)
    rows = np.column_stack([random.normal(size=3000), random.integers(0, 9, 3000)])
    rows, weights = rows.astype(np.float32), random.random(2000)
    labels = rows.sum(axis=1) + random.normal(size=3000) > 4
    cuts = weighted_cuts(rows[:2000], weights)
    bins = binned(rows, cuts)
    # scikit-learn does no slow binning of its own up to this many values.
    assert [len(np.unique(column)) for column in bins.T] == [255, 9]
    shares = np.bincount(bins[:2000, 0].astype(int), weights) / weights.mean()
    assert shares == pytest.approx(2000 / 255, abs=2)
    trees = HistGradientBoostingClassifier(max_iter=20).fit(bins[:2000], labels[:2000], weights)
    file = lncfast.Model.from_parts({}, boosting_arrays("trees", trees, cuts)).file
    np.testing.assert_allclose(
        file.tree_sums("trees", rows), trees.decision_function(bins), atol=1e-5
    )


# libsvm would need hours for these rows.
ENDLESS_SVM = """
import sys, numpy
from lncfast.cli import main
from lncfast.training.coding import rnacon

fit, random = rnacon.fit_svm, numpy.random.default_rng(0)

def endless(*_):
    print("fitting", flush=True)
    fit("k2", random.random((300_000, 16), numpy.float32), random.random(300_000) < 0.5)

rnacon.fit_svm = endless
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("number", "send"), [(signal.SIGTERM, os.kill), (signal.SIGINT, os.killpg)]
)
def test_a_signal_stops_an_svms_fit_and_leaves_nothing(files, tmp_path, number, send):
    before = set(tmp_path.iterdir())
    options = [*files, "--method", "rnacon", "-q", "-o", tmp_path / "my.model"]
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS_SVM, "train", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,
        # A job in the background inherits an order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"fitting\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(3)
            send(process.pid, number)
            assert process.wait(60) == 128 + number
            with pytest.raises(ProcessLookupError):
                os.killpg(process.pid, 0)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        assert process.stdout.read() == b""
    assert set(tmp_path.iterdir()) == before


def test_another_process_fits_the_same_svm(monkeypatch):
    rows = np.random.default_rng(0).random((200, 16), np.float32)
    here = rnacon.fit_svm("k2", rows, rows[:, 0] > 0.5)
    monkeypatch.setattr(rnacon, "_MOST_WORK_HERE", 0)
    np.testing.assert_equal(rnacon.fit_svm("k2", rows, rows[:, 0] > 0.5), here)
    with pytest.raises(lncfast.LncfastError, match="number of classes"):
        rnacon.fit_svm("k2", rows, rows[:, 0] > 2)


def test_ctrl_c_does_not_yield_a_half_fitted_network(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    places = np.arange(60)
    with pytest.raises(KeyboardInterrupt):
        fit_perceptron(np.eye(60, dtype=np.float32), places % 3, np.ones(60), places % 2, 0)
