import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix, roc_curve

import lncfast
from helpers import EXAMPLE, reverse_complement
from lncfast import plots
from lncfast.plots.structures import loop_layout


def test_the_chosen_orf_and_its_frames_score_stand_where_the_table_says(example):
    found = lncfast.explain(reverse_complement(example["NM_080879"]))
    orf, (above, below) = found.chosen_orf, plots.transcript(found).axes
    box = (
        next(drawn for drawn in above.collections if drawn.get_label() == "chosen")
        .get_paths()[0]
        .get_extents()
    )
    assert (box.x0, box.x1) == (orf.start - 0.5, orf.end + 0.5)
    assert above.get_yticklabels()[round(box.intervaly.mean())].get_text() == str(orf.frame)
    means = {}
    for line in below.lines[:3]:
        x, y = line.get_data()
        means[line.get_label()] = y[(x > orf.start) & (x < orf.end)].mean()
    assert max(means, key=means.get) == f"frame {orf.frame}"


def test_the_spectrums_peak_survives_thinning():
    found, ax = lncfast.explain("GCA" * 10_000), Figure().add_subplot()
    assert plots.spectrum(found, ax) is ax.figure
    x, y = ax.lines[0].get_data()
    assert len(x) <= 1200 and x[y.argmax()] == pytest.approx(1 / 3, abs=1e-3)
    assert y.max() == pytest.approx(found.snr)


def test_a_distribution_counts_every_record_of_a_table_or_frame():
    table = lncfast.predict(EXAMPLE)
    for calls in (table, table.to_pandas()):
        patches = plots.distribution(calls, "length").axes[0].patches
        found = {patch.get_label(): patch.get_data().values.sum() for patch in patches}
        assert found["coding"] == (table.label == "coding").sum() == 40 - found["noncoding"]


@pytest.mark.parametrize("sequence", ["", "A", "NNNNNN", "ACGTTGCA" * 5])
def test_sequences_with_nothing_to_show_are_drawn(sequence):
    found = lncfast.explain(sequence, model="lncrnapred")
    assert b"Coding score" in plots.to_svg(plots.transcript, found)
    assert b"Power spectrum" in plots.to_svg(plots.spectrum, found)
    assert b"No complete ORF" in plots.to_svg(plots.weights, found)


def test_neighbours_and_partners_are_drawn_one_apart():
    pairs = [(1, 30), (2, 29), (4, 12), (5, 11), (13, 25), (15, 24), (31, 36)]
    points = loop_layout(37, pairs)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    for first, second in [*pairs, *((n, n + 1) for n in range(36))]:
        assert distances[first, second] == pytest.approx(1)
    assert distances[np.triu_indices(37, 1)].min() > 0.3


@pytest.mark.parametrize("repeats", [1, 30])
def test_structures_show_every_pair_and_pseudoknot(repeats):
    ax = plots.structure("ACGUACGUACGUA" * repeats, "(((.[[.))).]]" * repeats).axes[0]
    drawn = {lines.get_label(): len(lines.get_segments()) for lines in ax.collections}
    assert drawn == {"base pair": 3 * repeats, "pseudoknot": 2 * repeats}
    with pytest.raises(lncfast.InputError, match="balance"):
        plots.structure("ACG", ")(.")


def test_class_names_stay_text():
    assert b">$x^$ &lt;b&gt;<" in plots.to_svg(plots.counts, {"$x^$ <b>": 3})


def test_a_models_plots_equal_scikit_learns_figures():
    random = np.random.default_rng(0)
    probabilities = random.integers(0, 50, 400) / 50 + 0.01
    truth = random.random(400) < probabilities
    evaluation = lncfast.Evaluation(truth, probabilities, 0.4)
    curve = plots.roc(evaluation).axes[0].lines[1].get_xydata()
    expected = roc_curve(truth, probabilities, drop_intermediate=False)[:2]
    assert pytest.approx(np.array(expected)) == curve[::-1].T
    points = plots.calibration(evaluation).axes[0].lines[1].get_xydata()
    assert points.T[::-1] == pytest.approx(
        np.array(calibration_curve(truth, probabilities, n_bins=10, strategy="uniform"))
    )
    texts = plots.confusion(evaluation.confusion).axes[0].texts
    cells = confusion_matrix(truth, probabilities >= 0.4, labels=[True, False])
    assert {t.get_position()[::-1]: int(t.get_text()) for t in texts} == dict(np.ndenumerate(cells))
