"""--format cpc2 and --format cpat."""

import shutil
import subprocess

import pytest
from Bio.Seq import Seq
from Bio.SeqUtils.IsoelectricPoint import IsoelectricPoint

import lncfast
from helpers import EXAMPLE, cli, fasta, refusal, reverse_complement
from reference.codon_pairs import pair_scores

CPC2 = (
    "#ID transcript_length peptide_length Fickett_score pI ORF_integrity coding_probability label"
)
CPAT = "mRNA_size ORF_size Fickett_score Hexamer_score coding_prob"
# What CPAT 3.0.5 prints for the same ORFs.
FICKETT = {
    "NM_000531": 0.8996,
    "NM_173494": 1.0554,
    "NM_001173486": 1.2952,
    "NM_005089": 0.6011,
    "NM_001307940": 0.7581,
}


@pytest.fixture(scope="module")
def given(example):
    others = {f"{name}_rc": reverse_complement(s[100:900]) for name, s in example.items()}
    return {**example, **others, "tailed": "T" * 20 + example["NM_000531"][400:900] + "A" * 20}


@pytest.fixture(scope="module")
def orfs(given):
    """Our own table, and each row's ORF."""
    table = lncfast.predict(given, strand="both")
    places = zip(given.values(), table["orf_start"], table["orf_end"], table["strand"], strict=True)
    found = [(s[start - 1 : end] if start else "", strand) for s, start, end, strand in places]
    return table, [s if strand == "+" else reverse_complement(s) for s, strand in found]


def test_cpc2_columns(given, orfs):
    ours, orfs = orfs
    table = lncfast.predict(given, strand="both", format="cpc2")
    proteins = [str(Seq(orf).translate()).removesuffix("*") for orf in orfs]
    points = [IsoelectricPoint(protein).pi() if protein else 0 for protein in proteins]
    assert list(table["pI"]) == pytest.approx(points, abs=1e-4)
    assert list(table["peptide_length"]) == [len(orf) // 3 for orf in orfs]
    assert list(table["ORF_integrity"]) == [1 if t == "complete" else -1 for t in ours["orf_type"]]
    for name in ("coding_probability", "label"):
        assert list(table[name]) == list(ours[name])


def test_hexamer_score_is_the_mean_over_the_orf(given, orfs):
    ours, orfs = orfs
    table = lncfast.predict(given, strand="both", format="cpat")
    read = zip(given.values(), ours["strand"], strict=True)
    strands = [reverse_complement(s) if strand == "-" else s for s, strand in read]
    assert list(table["ORF_size"]) == list(map(len, orfs))
    rows = zip(strands, orfs, ours["orf_type"], table["Hexamer_score"], strict=True)
    for sequence, orf, kind, score in rows:
        pairs = pair_scores(lncfast.load_model("universal"), sequence)
        digits = orf.translate(str.maketrans("ACGT", "0123"))
        codons = [int(digits[at : at + 3], 4) for at in range(0, len(orf), 3)]
        expected = pairs[codons[:-1], codons[1:]].mean() if orf else 0
        # An open end may run into a tail, which is left out.
        assert score == pytest.approx(expected, abs=1e-5 if kind == "complete" else 0.15)


def test_fickett_scores(example):
    table = lncfast.predict({name: example[name] for name in FICKETT}, format="cpat")
    assert list(table["Fickett_score"]) == pytest.approx(list(FICKETT.values()))
    # No base leans to a phase, and only C is there: each table's first or last interval.
    by_position = 0.26 * 0.22 + 0.18 * 0.23 + 0.31 * 0.08 + 0.33 * 0.09
    by_content = 0.11 * 0.21 + 0.12 * 0.82 + 0.15 * 0.29 + 0.14 * 0.58
    score = lncfast.predict(["C" * 300], format="cpc2", strand="forward")["Fickett_score"][0]
    assert score == pytest.approx(by_position + by_content)


@pytest.mark.parametrize(("name", "header", "width"), [("cpc2", CPC2, 8), ("cpat", CPAT, 6)])
def test_layout_without_unscored_records(example, name, header, width):
    text = fasta({"gap": "N" * 300, **example, "": ""})
    done = cli("predict", "-", "--format", name, input=text.encode())
    first, *lines = [line.split("\t") for line in done.stdout.decode().splitlines()]
    assert first == header.split()
    assert [(line[0], len(line)) for line in lines] == [(name, width) for name in example]
    assert f"2 unscored, which the {name} table leaves out" in done.stderr.decode()


def test_only_cpat_needs_unique_ids(tmp_path):
    command = ["predict", EXAMPLE, EXAMPLE, "-o", tmp_path / "out", "--format"]
    assert "'NM_001136234'" in refusal(*command, "cpat")
    assert not list(tmp_path.iterdir())
    cli(*command, "cpc2")
    assert "no room" in refusal(*command, "cpc2", "--with-features", status=2)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_takes_cpat_s_ids_for_row_names(tmp_path):
    lncfast.write_predictions(EXAMPLE, tmp_path / "t", format="cpat")
    script = 'x <- read.table("t", header=TRUE, sep="\\t"); cat(rownames(x)[1], colnames(x))'
    done = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.decode() == f"NM_001136234 {CPAT}"
