import base64
import re
import subprocess
import sys

import numpy as np
import pytest

import lncfast
from helpers import EXAMPLE, cli, fasta, refusal, rows
from lncfast import plots
from lncfast.analysis.attribution import shuffling_importance
from lncfast.analysis.distributions import MEASURES, Distributions
from species import Species


def tiles(page):
    return dict(re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", page))


def titles(page):
    """The text of each plot."""
    images = re.findall(r'src="data:image/svg\+xml;base64,(.*?)"', page)
    return [re.findall(r">([^<]+)</text>", base64.b64decode(i).decode()) for i in images]


def has_plots(page, *wanted):
    found = titles(page)
    return len(found) == len(wanted) and all(map(list.__contains__, found, wanted, strict=True))


def test_the_report_of_predict_is_one_file_and_changes_no_row(tmp_path):
    (source := tmp_path / "<i>&.fa").write_text(EXAMPLE.read_text() + ">gap\nNNNN\n")
    table = cli("predict", source, "--report", tmp_path / "r.html").stdout
    assert table == cli("predict", source, "--select-lncrnas").stdout
    page = (tmp_path / "r.html").read_text()
    found = tiles(page)
    assert (found["records"], found["unscored"], found["input"]) == ("41", "1", "&lt;i&gt;&amp;.fa")
    assert int(found["coding"]) == table.count(b"\tcoding\t")
    measures = "coding_probability", "length", "orf_length", "snr"
    assert has_plots(page, *(MEASURES[name].title for name in measures))
    assert not re.search(r"<script|<link|<i>|url\(|src=\"(?!data:)", page)
    assert str(tmp_path) not in page


def test_a_reports_bins_equal_histograms_of_the_tables(tmp_path, example, monkeypatch):
    drawn, draw = [], plots.distribution
    monkeypatch.setattr(plots, "distribution", lambda *a: drawn.append(a[0]) or draw(*a))
    # Enough short records to be counted in several lots.
    short = [(str(n), example["NM_080879"][n % 900 :][: 20 + n % 70]) for n in range(60_000)]
    source = fasta([*example.items(), *short], 100).encode()
    lncfast.write_predictions(source, report=tmp_path / "r.html")
    table = lncfast.predict(source)
    columns = {**table, "snr": lncfast.features(source)["snr"]}
    columns["orf_length"] = np.where(table.orf_end, table.orf_end - table.orf_start + 1, np.nan)
    assert len(drawn[0].counts) == 4
    for name, by_call in drawn[0].counts.items():
        edges = MEASURES[name].edges.astype(np.float32)
        for call in ("coding", "noncoding"):
            values = np.clip(columns[name][table.label == call], edges[0], edges[-1])
            expected = np.histogram(values[~np.isnan(values)], edges)[0].tolist()
            assert by_call[call].tolist() == expected
            assert Distributions.of(columns).counts[name][call].tolist() == expected
    assert (tmp_path / "r.html").stat().st_size < 500_000


def test_an_empty_input_has_a_report_and_a_bad_one_has_none(tmp_path):
    (source := tmp_path / "in.fa").write_text("")
    lncfast.write_predictions(source, report=tmp_path / "r.html")
    assert tiles((tmp_path / "r.html").read_text())["records"] == "0"
    source.write_text("not FASTA")
    with pytest.raises(lncfast.InputError):
        lncfast.write_predictions(source, report=tmp_path / "bad.html")
    assert not (tmp_path / "bad.html").exists()
    assert "would overwrite" in refusal("predict", source, "--report", source)


@pytest.mark.parametrize(
    ("library", "command", "extra"),
    [
        ("matplotlib", ["predict", EXAMPLE, "--report", "r.html"], "plots"),
        ("fastapi", ["serve", "--port", "0"], "web"),
    ],
)
def test_a_missing_extra_gets_one_line_before_any_work(tmp_path, library, command, extra):
    code = (
        f"import sys; sys.modules[{library!r}] = None; import lncfast.cli as c; sys.exit(c.main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, *command], capture_output=True, text=True, cwd=tmp_path
    )
    (line,) = done.stderr.splitlines()
    assert f"pip install '.[{extra}]'" in line
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    folder, species = tmp_path_factory.mktemp("sets"), Species(3)
    (folder / "mrna.fa").write_text(fasta(list(enumerate(species.mrnas(60)))))
    (folder / "lnc.fa").write_text(fasta(list(enumerate(species.lncrnas(60)))))
    return ["--coding", folder / "mrna.fa", "--noncoding", folder / "lnc.fa"]


MODEL_PLOTS = [
    *("ROC curve", "Calibration", "Confusion matrix", "Coding probability"),
    *("Feature importance", "Feature score criterion (FSC)", "noncoding"),
]


def test_the_report_of_train_shows_the_map(sets, tmp_path):
    outputs = "-o", tmp_path / "my.model", "--report", tmp_path / "r.html"
    text = cli("train", *sets, "--method", "lncrnapred", "-t", 1, *outputs).stdout.decode()
    page = (tmp_path / "r.html").read_text()
    maps = [f"Self-organising map: {label}" for label in ("coding", "noncoding")]
    assert has_plots(page, *MODEL_PLOTS, *maps)
    assert re.search(rf"MCC +{tiles(page)['MCC']}", text)
    assert lncfast.load_model(tmp_path / "my.model").method == "lncrnapred"


@pytest.mark.parametrize("model", ["universal", "rnacon"])
def test_the_report_of_evaluate_has_its_figures(sets, tmp_path, model):
    text = cli("evaluate", *sets, "-m", model, "--report", tmp_path / "r.html").stdout.decode()
    page = (tmp_path / "r.html").read_text()
    assert has_plots(page, *MODEL_PLOTS)
    assert re.search(rf"sensitivity +{tiles(page)['sensitivity']}", text)
    with pytest.raises(lncfast.OutputError, match="would overwrite"):
        lncfast.evaluate(sets[1], sets[3], report=sets[3])


def test_only_a_feature_that_varies_has_importance():
    model = lncfast.load_model("lncrnapred")
    rows = np.tile(model.arrays()["typical"], (50, 1))
    rows[:, model.header["features"].index("snr")] = np.linspace(0, 30, 50)
    importance, _ = shuffling_importance(model, rows)
    assert [name for name, move in importance.items() if move] == ["snr"]


def test_the_report_of_classify_counts_its_classes(tmp_path, example):
    (source := tmp_path / "in.fa").write_text(fasta({"gap": "N", **dict([*example.items()][:5])}))
    table = cli("classify", source, "--report", tmp_path / "r.html").stdout
    page = (tmp_path / "r.html").read_text()
    assert tiles(page)["records"] == "6" and len(titles(page)) == 3
    assert {"unscored", *(row["class"] for row in rows(table)[1:])} <= set(titles(page)[0])


def test_the_report_of_training_classes_keeps_their_names_as_text(tmp_path):
    species = Species(4)
    motifs = {"$a^$": "GGGGCCCCAAAAGGGGCCCC", "<b>": "ACGUACGUUUGCAACGUACGU"}
    titled = [
        (f"{n} class={name}", species.bases(10, 20) + motif * 2)
        for name, motif in motifs.items()
        for n in range(12)
    ]
    (source := tmp_path / "in.fa").write_text(fasta(titled))
    cli("train", "--classes", source, "-o", tmp_path / "m", "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert (tiles(page)["classes"], tiles(page)["RNAs"]) == ("2", "24")
    assert float(tiles(page)["mean sensitivity"][:-1]) > 70
    assert {"Confusion matrix", "$a^$", "&lt;b&gt;", "other"} <= set(titles(page)[0])
