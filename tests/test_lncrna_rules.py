"""The rules that make a transcript a lncRNA, and genes without an annotation."""

import gzip
import random
from collections import Counter
from itertools import pairwise

import pytest
from Bio import SeqIO

import lncfast
from annotations import Model, lines_of, stringtie, write
from helpers import ROOT, cli, fasta, read_fasta, refusal, reverse_complement, rows
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job
from rnas import RRNA_PIECE, mutated, random_rna, without_orfs

NCRNAS = read_fasta(ROOT / "examples" / "ncrnas.fa")


def verdicts(source, **options):
    table = lncfast.predict(source, select_lncrnas=True, **options)
    return dict(zip(table["id"], table["lncrna"], strict=True))


@pytest.fixture
def mrna(example):
    return example["NM_000531"]


@pytest.fixture
def assembly(tmp_path, mrna):
    """Keywords for an assembly in which each transcript is named after the rule that takes it."""
    parts = [without_orfs(9000), mrna, RRNA_PIECE, "CTAATTAG" * 50, "N" * 300]
    ends = [sum(map(len, parts[: at + 1])) for at in range(len(parts))]
    cds, rrna, repeat, gap = (
        [(start + 1, start + 100), (start + 104, end)] for start, end in pairwise(ends)
    )

    def spliced(name, at, gene=None, strand="+"):
        return Model(name, gene or name, "c", strand, [(at + 1, at + 150), (at + 301, at + 450)])

    models = [
        spliced("yes", 0),
        Model("unscored", "u", "c", "+", gap),
        Model("coding", "mixed", "c", "+", [(cds[0][0], cds[1][1])]),
        Model("too_short", "s", "c", "+", [(1001, 1050), (1201, 1250)]),
        Model("too_few_exons", "f", "c", "+", [(2001, 2400)]),
        spliced("coding_isoform", 3000, "mixed"),
        spliced("known_coding_exons", 4000),
        spliced("yes_antisense", 4000, strand="-"),
        spliced("yes_known", 5000),
        Model("housekeeping", "h", "c", "+", rrna),
        Model("low_complexity", "l", "c", "+", repeat),
        spliced("homolog", 7000),
    ]
    lines = lines_of(models, lambda m: stringtie(m, ' TPM "3.0";'))
    lines += stringtie(spliced("low_expression", 8000), ' TPM "0.4";')
    annotation, genome = write(tmp_path, {"c": "".join(parts)}, lines)
    coding = [spliced("k1", 4020), spliced("k2", 5300)]
    known = lines_of(coding, lambda m: stringtie(m, ' gene_type "protein_coding";'))
    known += stringtie(spliced("k3", 5000), ' gene_type "lncRNA"; gene_name "LINC1";')
    (reference := tmp_path / "known.gtf").write_text("\n".join(known))
    (hits := tmp_path / "hits.m8").write_text(
        "homolog\tP1\t90\t50\t0\t0\t1\t150\t1\t50\t1e-20\t99\n"
    )
    files = {"source": annotation, "genome": genome, "reference": reference, "homologs": hits}
    return files | {"min_exons": 2, "min_tpm": 1, "any_splice_sites": True}


def test_each_rule_takes_its_transcript_and_can_be_turned_off(assembly):
    found = verdicts(**assembly)
    assert found == {name: "yes" if name.startswith("yes") else name for name in found}
    assert len(found) == 13
    for rule in set(found.values()) - {"yes", "coding", "unscored"}:
        assert verdicts(**assembly, keep=rule) == found | {rule: "yes"}
    with pytest.raises(lncfast.UsageError, match="choose among too_short"):
        verdicts(**assembly, keep="coding")


def test_a_missing_expression_is_warned_of_and_needs_an_annotation(assembly):
    assembly["source"].write_text(assembly["source"].read_text().replace("TPM", "other"))
    with pytest.warns(lncfast.LncfastWarning, match="4 of the lncRNAs have no attribute"):
        assert verdicts(**assembly)["low_expression"] == "yes"
    assert verdicts(**assembly | {"min_tpm": None}, min_coverage=3)["yes"] == "low_expression"
    assert "need an annotation" in refusal("predict", __file__, "--min-tpm", 1, status=2)


def test_unsure_and_reversed_records_can_be_left_out(example, mrna):
    table = lncfast.predict(example, confident_only=True, strand="forward", threshold=0.9999)
    assert set(table["confidence"][table["lncrna"] == "yes"]) == {"high"}
    assert "low_confidence" in table["lncrna"]
    lncrnas = {f"l{seed}": without_orfs(900, seed) for seed in range(200)}
    with pytest.warns(lncfast.LncfastWarning, match="left out"):
        found = verdicts(lncrnas | {"back": reverse_complement(mrna)})
    assert Counter(found.values()) == {"yes": 200, "codes_in_reverse": 1}


def test_pieces_of_rrna_are_screened_on_either_strand_but_hosts_are_not():
    rng = random.Random(3)
    pieces = [mutated(rng, RRNA_PIECE, 0.03)[start:][:300] for start in range(0, 100, 10)]
    pieces += [reverse_complement(piece.replace("U", "T")).lower() for piece in pieces]
    assert set(verdicts(pieces, strand="forward", threshold=1).values()) == {"housekeeping"}
    host = without_orfs(500, 1) + NCRNAS["U6"] + without_orfs(500, 2)
    found = verdicts(NCRNAS | {"host": host}, min_length=50, strand="forward")
    assert {name for name in found if found[name] != "yes"} == {"tRNA-Phe", "5S-rRNA", "U6"}
    chance = [random_rna(rng, rng.randint(200, 900)) for _ in range(500)]
    assert Counter(verdicts(chance, strand="forward").values())["housekeeping"] <= 5


@pytest.fixture
def scattered(mrna):
    """A coding gene whose isoforms lie far apart, and other genes between them."""
    records = {f"TRINITY_DN{n // 2}_c0_g1_i{n}": without_orfs(400, n) for n in range(40)}
    return records | {"TRINITY_DN0_c0_g1_i77": mrna}


def test_ids_group_isoforms_from_every_kind_of_source(tmp_path, scattered):
    expected = ["coding_isoform"] * 2 + ["yes"] * 38 + ["coding"]
    (path := tmp_path / "t.fa").write_text(fasta(scattered))
    for source in (scattered, path, path.read_text(), SeqIO.parse(path, "fasta")):
        assert [*verdicts(source).values()] == expected
    table = cli("predict", path, "--select-lncrnas").stdout
    assert [row["gene_id"] for row in rows(table)[:3]] == [
        f"TRINITY_DN{n}_c0_g1" for n in (0, 0, 1)
    ]
    for content in (path.read_bytes(), gzip.compress(path.read_bytes())):
        assert cli("predict", "-", "--select-lncrnas", input=content).stdout == table
    for chunk_bytes in (1, 3000):
        work = Prediction.of([], {"select_lncrnas": True})
        assert [*Job(path, work, 2, chunk_bytes=chunk_bytes).table()["lncrna"]] == expected
    assert lncfast.write_predictions(path, lncrna=tmp_path / "l.fa").counts["lncrna_genes"] == 19


@pytest.mark.parametrize("name", ["read{}", "PB.{}.1"])
def test_a_pipe_longer_than_its_head_is_read_whole(tmp_path, example, name):
    records = [(name.format(n), sequence) for n, sequence in enumerate([*example.values()] * 80)]
    (path := tmp_path / "t.fa").write_text(fasta(records))
    assert path.stat().st_size > 3 << 20
    piped = cli("predict", "-", "--select-lncrnas", input=path.read_bytes())
    assert piped.stdout == cli("predict", path, "--select-lncrnas").stdout


def test_two_assemblies_do_not_share_their_genes(tmp_path, scattered):
    (first := tmp_path / "a.fa").write_text(fasta(scattered))
    (second := tmp_path / "b.fa").write_text(fasta({"TRINITY_DN0_c0_g1_i1": without_orfs(400)}))
    found = lncfast.predict([first, second], select_lncrnas=True)["lncrna"]
    assert (found[1], found[-1]) == ("coding_isoform", "yes")


@pytest.mark.parametrize(
    "table",
    [
        "g\tutr\ng\tmrna\nh\tlnc\n",
        "utr g\nmrna g\nlnc h\n",
        '\ufeff"TXNAME","GENEID"\r\n"utr","g"\r\n"mrna","g"\r\n"lnc","h"\r\n',
    ],
)
def test_a_gene_map_is_read_in_the_ways_it_is_saved(tmp_path, mrna, table):
    (path := tmp_path / "map").write_text(table)
    records = {"utr": without_orfs(400), "lnc": without_orfs(400, 1), "mrna": mrna}
    assert [*verdicts(records, gene_map=path).values()] == ["coding_isoform", "yes", "coding"]
    with pytest.warns(lncfast.LncfastWarning, match="lacks 1 of its 4 records"):
        verdicts(records | {"new": mrna}, gene_map=path)
    assert "would overwrite" in refusal("predict", __file__, "--gene-map", path, "-o", path)


def test_real_rrnas_stay_out_and_real_lncrnas_in(shared):
    rng, rrnas = random.Random(5), lncfast.read_records(shared / "rrna/test.fa.gz")["sequence"]
    windows = [rrna[rng.randrange(len(rrna) - 300) :][: rng.randint(300, 1500)] for rrna in rrnas]
    assert (lncfast.predict(windows, strand="both", keep=[])["lncrna"] == "yes").mean() <= 0.03
    lncrnas = shared / "transcripts/test/human.lncrna.fa.gz"
    assert (lncfast.predict(lncrnas, strand="forward", keep=[])["lncrna"] == "yes").mean() >= 0.94
