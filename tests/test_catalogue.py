"""`lncfast catalogue`, and the comparison with a reference."""

import gzip
import json
import re
import subprocess
import sys

import pytest

import lncfast
from annotations import Model, lines_of, stringtie, write
from helpers import EXAMPLE, cli, fasta, read_fasta, refusal, rows
from rnas import without_orfs

EXAMPLES = EXAMPLE.parent
GENOME = EXAMPLES / "genome.fa.gz"
ASSEMBLY = [EXAMPLES / "assembly.gtf", "--genome", GENOME, "--reference", EXAMPLES / "known.gtf"]


def test_the_folder_is_the_run_of_predict_and_its_files_agree(tmp_path):
    cli("catalogue", *ASSEMBLY, "-o", (folder := tmp_path / "new" / "out"), "--min-exons", 2)
    table = (folder / "transcripts.tsv").read_bytes()
    assert table == cli("predict", *ASSEMBLY, "--min-exons", 2).stdout
    lncrnas, chosen = (
        read_fasta(folder / "lncrnas.fa"),
        [r for r in rows(table) if r["lncrna"] == "yes"],
    )
    assert [*lncrnas] == [row["id"] for row in chosen] != []
    for name in ("lncrnas.gtf", "lncrnas.bed"):
        again = lncfast.read_records(folder / name, genome=GENOME)
        assert dict(zip(again["id"], again["sequence"], strict=True)) == lncrnas
    assert [*read_fasta(folder / "proteins.fa")] == [
        r["id"] for r in rows(table) if r["label"] == "coding"
    ]
    genes = rows((folder / "genes.tsv").read_bytes())
    with_lncrnas = {gene["gene_id"] for gene in genes if gene["lncrna_transcripts"] != "0"}
    assert with_lncrnas == {row["gene_id"] for row in chosen}
    assert sum(int(gene["transcripts"]) for gene in genes) == len(rows(table))
    counts = json.loads((folder / "summary_mqc.json").read_text())["counts"]
    assert (counts["lncrna"], counts["lncrna_genes"]) == (len(lncrnas), len(with_lncrnas))
    page = (folder / "report.html").read_text()
    tiles = re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", page)
    assert tiles[:2] == [("lncRNAs", str(len(lncrnas))), ("lncRNA genes", str(len(with_lncrnas)))]
    for words in ("fewer than 2 exons", "Known and novel", "10.1371/", lncfast.__version__):
        assert words in page
    assert str(EXAMPLES) not in page


def test_scattered_isoforms_are_one_gene_and_no_plotting_library_is_needed(tmp_path):
    records = {name: without_orfs(400, n) for n, name in enumerate(["PB.1.1", "PB.2.1", "PB.1.2"])}
    (source := tmp_path / "<b>.fa").write_text(fasta(records))
    program = (
        "import sys, lncfast; sys.modules['matplotlib'] = None; lncfast.catalogue(*sys.argv[1:])"
    )
    subprocess.run([sys.executable, "-c", program, source, tmp_path / "out"], check=True)
    genes = (tmp_path / "out/genes.tsv").read_text().splitlines()
    assert genes[1:] == ["PB.1\t2\t2\t0", "PB.2\t1\t1\t0"]
    assert not (tmp_path / "out/lncrnas.gtf").exists()
    assert "<b>" not in (tmp_path / "out/report.html").read_text()


def test_the_folder_appears_whole_or_not_at_all(tmp_path):
    (bad := tmp_path / "bad.fa").write_text(EXAMPLE.read_text() + ">protein\nMEEPQSDPSVEPPLSQ!\n")
    refusal("catalogue", bad, "-o", tmp_path / "out")
    assert [*tmp_path.iterdir()] == [bad]
    assert "no empty folder" in refusal("catalogue", EXAMPLE, "-o", tmp_path)
    assert "no empty folder" in refusal("catalogue", EXAMPLE, "-o", bad)
    (empty := tmp_path / "empty").mkdir()
    assert "name a new folder" in refusal("catalogue", EXAMPLE, "-o", ".", cwd=empty)
    cli("catalogue", "-", "-o", empty, input=b"")
    assert len([*empty.iterdir()]) == 6


KNOWN = [(1001, 1200), (2001, 2200), (3001, 3200), (4001, 4200)]
CLASS_CODES = {
    "=": ("+", [(1101, 1200), *KNOWN[1:]]),
    "c": ("+", [(2051, 2200), (3001, 3100)]),
    "k": ("+", [(501, 600), *KNOWN]),
    "m": ("+", [(1001, 4200)]),
    "n": ("+", [(1001, 2200), (2501, 2600)]),
    "j": ("+", [KNOWN[0], *KNOWN[2:]]),
    "e": ("+", [(2101, 2400)]),
    "o": ("+", [(1051, 1150), (2051, 2150)]),
    "s": ("-", KNOWN[:2]),
    "x": ("-", [(2101, 2400)]),
    "i": ("+", [(1301, 1700)]),
    "y": ("+", [(501, 700), (4501, 4700)]),
    "p": ("+", [(4501, 4900)]),
    "u": ("+", [(9001, 9400)]),
}


def test_every_class_code_and_the_place_on_the_genome(tmp_path):
    models = [Model(f"t{n}", f"g{n}", "c", *place) for n, place in enumerate(CLASS_CODES.values())]
    annotation, genome = write(tmp_path, {"c": without_orfs(10_000)}, lines_of(models))
    known = stringtie(
        Model("NM_1", "G", "c", "+", KNOWN), ' gene_type "protein_coding"; gene_name "OTC";'
    )
    (reference := tmp_path / "known.gtf").write_text("\n".join(known))
    table = lncfast.predict(annotation, genome=genome, reference=reference, any_splice_sites=True)
    assert [*table["class_code"]] == [*CLASS_CODES]
    assert [*table["reference_id"]] == ["NM_1"] * 13 + ["NA"]
    assert [*table["novelty"]] == ["known"] + ["novel"] * 13
    assert (table["gene_name"][5], table["gene_name"][9], table["nearest_gene_name"][9]) == (
        "OTC",
        "NA",
        "OTC",
    )
    places = zip(table["genome_start"], table["genome_end"], table["genome_strand"], strict=True)
    assert [*places] == [(*model.span, model.strand) for model in models]


@pytest.mark.filterwarnings("ignore::lncfast.LncfastWarning")
def test_a_real_assembly_of_the_x_chromosome(shared):
    folder = shared / "pipelines"
    files = {"genome": folder / "chrx_exons.fa.gz", "reference": folder / "chrx_refseq.gtf.gz"}
    table = lncfast.predict(folder / "chrx_stringtie.gtf.gz", **files)
    chosen = table["lncrna"] == "yes"
    assert not [name for name in table["id"][chosen] if name.startswith("NM_")]
    assert {"XIST", "FIRRE", "JPX"} <= {*table["gene_name"][chosen]}
    ours = dict(zip(table["id"], table["class_code"], strict=True))
    theirs = rows(gzip.decompress((folder / "chrx_gffcompare.tsv.gz").read_bytes()))
    agree = [
        ours[row["id"]] == row["class_code"] for row in theirs if row["id"].startswith("MSTRG")
    ]
    assert sum(agree) >= 0.97 * len(agree) > 1000
