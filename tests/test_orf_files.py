"""The four files of `lncfast orfs`, which have TransDecoder's layout."""

import gzip
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from Bio import SeqIO

import lncfast
from helpers import ROOT, cli, read_fasta, refusal, reverse_complement

EXAMPLES = ROOT / "examples"
OTC = "NM_000531"
TITLE = re.compile(
    r"(\S+)\.p\d+ \S+~~\1\.p\d+  ORF type:(\w+) len:(\d+) "
    r"\(([+-])\),score=[\d.]+ \1:(\d+)-(\d+)\(\4\)"
)


def write_all(source, folder, **options):
    files = {name: folder / f"orfs.{name}" for name in ("proteins", "cds", "gff3", "bed")}
    lncfast.write_orfs(source, **files, **options)
    return files


def fields(path):
    return [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]


def test_the_files_of_one_reversed_mrna(example, tmp_path):
    length = len(example[OTC])
    files = write_all({"t;1": reverse_complement(example[OTC])}, tmp_path, strand="both")
    start, end = length - 1278, length - 214
    (title,) = re.findall(">(.*)", files["proteins"].read_text())
    assert (
        re.sub(r"score=\S+", "", title)
        == f"t;1.p1 GENE.t;1~~t;1.p1  ORF type:complete len:355 (-), t;1:{start}-{end}(-)"
    )
    assert [
        (row[2], int(row[3]), int(row[4]), row[6], row[8].split(";")[0])
        for row in fields(files["gff3"])
    ] == [
        ("gene", 1, length, "-", "ID=GENE.t%3B1~~t%3B1.p1"),
        ("mRNA", 1, length, "-", "ID=t%3B1.p1"),
        ("five_prime_UTR", end + 1, length, "-", "ID=t%3B1.p1.utr5p1"),
        ("exon", 1, length, "-", "ID=t%3B1.p1.exon1"),
        ("CDS", start, end, "-", "ID=cds.t%3B1.p1"),
        ("three_prime_UTR", 1, start - 1, "-", "ID=t%3B1.p1.utr3p1"),
    ]
    assert unquote(fields(files["gff3"])[0][8].split("Name=")[1]) in title
    (bed,) = fields(files["bed"])
    assert bed[:3] + bed[4:] == [
        *map(str, ("t;1", 0, length, 0, "-", start - 1, end, 0, 1, length, 0))
    ]


def test_each_protein_is_its_cds_translated_even_when_repaired(example, tmp_path):
    records = example | {"shifted": example[OTC][:700] + example[OTC][701:]}
    files = write_all(records, tmp_path, all=True, min_length=200)
    both = zip(*(SeqIO.parse(files[name], "fasta") for name in ("proteins", "cds")), strict=True)
    for protein, cds in both:
        _, kind, length, _, start, end = TITLE.fullmatch(protein.description).groups()
        assert protein.description == cds.description
        assert (cds.seq.translate(), len(protein)) == (protein.seq, int(length))
        assert protein.seq.endswith("*") == (kind in ("complete", "5prime_partial"))
        if protein.id == "shifted.p1":
            assert (start, end, len(protein)) == ("215", "1278", 355)
    assert (
        sum(row[2] == "CDS" and row[8].endswith("=shifted.p1") for row in fields(files["gff3"]))
        == 2
    )


@pytest.mark.skipif(not shutil.which("gffread"), reason="gffread is not installed")
def test_genome_coordinates_give_the_same_proteins_from_the_genome(tmp_path):
    genome = tmp_path / "genome.fa"
    genome.write_bytes(gzip.decompress((EXAMPLES / "genome.fa.gz").read_bytes()))
    files = write_all(EXAMPLES / "assembly.gtf", tmp_path, genome=genome, genome_coordinates=True)
    table = lncfast.orfs(EXAMPLES / "assembly.gtf", genome=genome)
    is_plain = [
        "frameshift" not in flags and "readthrough" not in flags for flags in table["flags"]
    ]
    expected = dict(zip(table["orf_id"][is_plain], table["protein"][is_plain], strict=True))
    assert len(expected) > 20
    for name in ("gff3", "bed"):
        subprocess.run(
            ["gffread", "-g", genome, "-y", tmp_path / "y.fa", files[name]],
            check=True,
            capture_output=True,
        )
        found = {
            key.removeprefix("ID=").split(";")[0]: value
            for key, value in read_fasta(tmp_path / "y.fa").items()
        }
        assert {key: found[key] for key in expected} == expected


def test_a_file_can_take_the_tables_place_and_genome_coordinates_need_a_genome():
    transcripts = EXAMPLES / "transcripts.fa"
    assert cli("orfs", transcripts, "--proteins", "-").stdout.startswith(b">")
    assert "--genome" in refusal("orfs", transcripts, "--genome-coordinates", status=2)
