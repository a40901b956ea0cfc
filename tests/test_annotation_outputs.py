"""Gene labels, positions, --gtf and --summary."""

import json
import pickle
import random
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest

import lncfast
from annotations import Model, bed12, embed, gff3, lines_of, needs_gffread, stringtie, write
from helpers import EXAMPLE, cli, read_fasta, reverse_complement, rows
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job
from rnas import without_orfs

NO_ORF = "CTAATTAG" * 50
EXAMPLES = EXAMPLE.parent
ASSEMBLY = {"genome": EXAMPLES / "genome.fa.gz", "reference": EXAMPLES / "known.gtf"}


def coding_gene(model):
    return stringtie(model, ' gene_type "protein_coding";')


def gtf_rows(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def test_isoforms_of_coding_genes_are_no_lncrnas(tmp_path, example):
    mrna = example["NM_000531"]
    genome = {"c": without_orfs(400) + "N" * 400 + mrna}
    models = [
        Model("isoform", "mixed", "c", "+", [(1, 100), (201, 400)]),
        Model("spliced", "lnc", "c", "+", [(1, 100), (201, 400)]),
        Model("unspliced", "lnc", "c", "+", [(1, 400)]),
        Model("gap", "lnc", "c", "+", [(401, 800)]),
        Model("only_gap", "none", "c", "+", [(401, 800)]),
        Model("mrna", "mixed", "c", "+", [(801, 800 + len(mrna))]),
    ]
    annotation, genome = write(tmp_path, genome, lines_of(models))
    command = ["predict", annotation, "--genome", genome, "--lncrna", tmp_path / "lnc.fa"]
    assert [(r["id"], r["label"], r["gene_label"]) for r in rows(cli(*command).stdout)] == [
        ("isoform", "noncoding", "coding"),
        ("mrna", "coding", "coding"),
        ("spliced", "noncoding", "noncoding"),
        ("unspliced", "noncoding", "noncoding"),
        ("gap", "unscored", "noncoding"),
        ("only_gap", "unscored", "unscored"),
    ]
    assert list(read_fasta(tmp_path / "lnc.fa")) == ["spliced", "unspliced"]
    cli(*command, "--min-exons", 2)
    assert list(read_fasta(tmp_path / "lnc.fa")) == ["spliced"]


def test_results_do_not_depend_on_chunks_or_threads():
    work = Prediction(**ASSEMBLY, streams=("gtf", "lncrna", "proteins"), with_features=True)

    def results(threads, chunk_bytes):
        copy = pickle.loads(pickle.dumps(work))
        job = Job(copy.sources(EXAMPLES / "assembly.gtf"), copy, threads, chunk_bytes=chunk_bytes)
        streams, counts = {}, Counter()
        for piece in job.pieces(as_text=True):
            counts.update(dict(piece.counts))
            for name, content in piece.streams:
                streams[name] = streams.get(name, b"") + content
        return streams, counts

    assert results(1, None) == results(3, 1) == results(2, 5000)


def placed(folder, models, reference_lines, letters=NO_ORF * 50):
    genome = dict.fromkeys(["c", "empty"], letters)
    annotation, genome_path = write(folder, genome, lines_of(models))
    reference, _ = write(folder, genome, reference_lines, "known")
    return lncfast.predict(annotation, genome=genome_path, reference=reference)


KNOWN = Model("k", "known", "c", "+", [(5001, 5200), (7001, 7200), (9001, 9200)])


def test_each_position(tmp_path):
    cases = [
        ("+", [(5200, 5500)], "sense-overlapping", 0),
        (".", [(5200, 5500)], "sense-overlapping", 0),
        ("+", [(1, 100), (9901, 10_000)], "sense-overlapping", 0),
        ("-", [(5200, 5500)], "antisense", 0),
        ("-", [(6001, 6100), (8001, 8100)], "antisense", 0),
        ("+", [(5201, 7000)], "intronic", 0),
        ("-", [(5301, 5400), (6001, 6200)], "intronic", 0),
        ("-", [(4701, 5000)], "divergent", 1),
        ("-", [(3701, 4001)], "divergent", 1000),
        ("-", [(3701, 4000)], "intergenic", 1001),
        ("+", [(4701, 5000)], "intergenic", 1),
        ("-", [(9210, 9500)], "intergenic", 10),
    ]
    models = [Model(f"t{n}", f"g{n}", "c", *case[:2]) for n, case in enumerate(cases)]
    lncrna = Model("l", "lnc", "c", "+", [(1, 10_000)])
    table = placed(tmp_path, models, [*coding_gene(KNOWN), *stringtie(lncrna)])
    assert list(zip(table["position"], table["distance"], strict=True)) == [c[2:] for c in cases]
    assert set(table["nearest_gene"]) == {"known"}


def test_a_contig_without_genes_has_no_nearest(tmp_path):
    with pytest.warns(lncfast.LncfastWarning, match='nothing on the contigs .* "empty"'):
        table = placed(tmp_path, [KNOWN._replace(contig="empty")], coding_gene(KNOWN))
    assert (table["position"][0], table["nearest_gene"][0]) == ("intergenic", "NA")
    assert np.isnan(table["distance"][0])


def naive_placement(model, known):
    def bases(m):
        return {base for start, end in m.exons for base in range(start, end + 1)}

    def distance(m):
        return max(0, m.span[0] - model.span[1], model.span[0] - m.span[1])

    start, end = model.span
    nearest = min(map(distance, known))
    touching = [m for m in known if distance(m) == 0]
    sharing = [m for m in touching if bases(m) & bases(model)]
    if not sharing and any(all(b < start or end < a for a, b in m.exons) for m in touching):
        return "intronic", nearest
    if touching:
        strands = {m.strand for m in sharing or touching}
        return "sense-overlapping" if model.strand in strands else "antisense", nearest
    upstream = [m for m in known if (m.span[1] < start) == (model.strand == "+")]
    divergent = any(m.strand != model.strand and distance(m) <= 1000 for m in upstream)
    return "divergent" if divergent else "intergenic", nearest


@pytest.mark.parametrize("piled", [0, 300])
def test_positions_equal_a_search_of_every_gene(tmp_path, piled):
    choose = random.Random(3)

    def model(name, reach):
        start = choose.randrange(1, 190_000)
        starts = sorted(choose.sample(range(start, start + reach, 50), choose.randint(1, 4)))
        return Model(name, name, "c", choose.choice("+-"), [(at, at + 40) for at in starts])

    known = [model(f"k{n}", choose.choice([300, 2000, 9000])) for n in range(80)]
    for n in range(piled):
        exons = [(start, start + 9) for start in (50_000 + 7 * n, 90_000 - 5 * n)]
        known.insert(0, Model(f"p{n}", f"p{n}", "c", "+" if n % 50 else "-", exons))
    models = [model(f"t{n}", choose.choice([200, 3000])) for n in range(600)]
    table = placed(tmp_path, models, lines_of(known, coding_gene), "N" * 200_000)
    found = list(zip(table["position"], table["distance"], strict=True))
    assert found == [naive_placement(m, known) for m in models]
    assert len(set(table["position"])) == 5


@pytest.mark.parametrize(
    "lines",
    [
        stringtie(KNOWN, ' transcript_type "protein_coding";'),
        stringtie(KNOWN, ' transcript_biotype "protein_coding";'),
        [*stringtie(KNOWN), KNOWN.row("CDS", (5001, 5003), KNOWN.ids)],
        [line.replace("Name=", "biotype=protein_coding;Name=") for line in gff3(KNOWN)],
        [bed12(KNOWN._replace(id="known"))[1].replace("9200\t9200", "5100\t9100")],
    ],
)
def test_each_way_to_mark_a_coding_gene(tmp_path, lines):
    assert list(placed(tmp_path, [KNOWN], lines)["nearest_gene"]) == ["known"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (stringtie(KNOWN), "no gene has a CDS"),
        ([], "no gene has a CDS"),
        (coding_gene(KNOWN._replace(contig="NC_1")), 'is on "NC_1", but the genome .* has "c"'),
    ],
)
def test_a_reference_that_would_match_nothing_is_refused(tmp_path, lines, message):
    with pytest.raises(lncfast.InputError, match=message):
        placed(tmp_path, [KNOWN], lines)


@needs_gffread
@pytest.mark.parametrize("strand", ["auto", "both"])
def test_gffread_gets_our_proteins_from_our_gtf(tmp_path, example, strand):
    choose, given = random.Random(5), dict(example)
    for name, letters in example.items():
        given[f"{name}_5"] = letters[choose.randrange(len(letters) // 2) :]
        given[f"{name}_3"] = letters[: -choose.randrange(1, len(letters) // 2)]
        given[f"{name}_in"] = letters[len(letters) // 4 :][: choose.randrange(500, 800)]
        given[f"{name}_n"] = "".join("N" if choose.random() < 0.01 else s for s in letters).lower()
    given |= {f"{name}_rc": reverse_complement(letters) for name, letters in given.items()}
    genome, models = embed(given, strands="+-.")
    annotation, genome = write(tmp_path, genome, lines_of(models))
    out, proteins = tmp_path / "out.gtf", tmp_path / "ours.fa"
    lncfast.write_predictions(annotation, genome=genome, gtf=out, proteins=proteins, strand=strand)
    gffread = ["gffread", out, "-g", genome, "-y", tmp_path / "theirs.fa"]
    subprocess.run(gffread, check=True, capture_output=True)
    assert read_fasta(tmp_path / "theirs.fa") == read_fasta(proteins)
    kinds = {line.split(" ", 2)[2] for line in proteins.read_text().splitlines() if ">" in line}
    assert len(kinds) == 8


def test_gtf_keeps_the_stop_codon_out_and_gives_phases(tmp_path, example):
    letters = example["NM_000531"]
    call = lncfast.predict([letters])
    start, end = int(call["orf_start"][0]), int(call["orf_end"][0])
    # Introns of ten bases follow the fourth base of the ORF, and the first of its stop codon.
    plus = "NNNNNNNNNN".join(
        [letters[: start + 3], letters[start + 3 : end - 2], letters[end - 2 :]]
    )
    exons = [(1, start + 3), (start + 14, end + 8), (end + 19, len(plus))]
    expected = [
        ("CDS", start, start + 3, "0"),
        ("CDS", start + 14, end + 7, "2"),
        ("start_codon", start, start + 2, "0"),
        ("stop_codon", end + 8, end + 8, "0"),
        ("stop_codon", end + 19, end + 20, "2"),
    ]
    mirror = len(plus) + 1
    models = [
        Model("p", "p", "plus", "+", exons),
        Model("m", "m", "minus", ".", [(mirror - b, mirror - a) for a, b in exons[::-1]]),
    ]
    genome = {"plus": plus, "minus": reverse_complement(plus)}
    annotation, genome = write(tmp_path, genome, lines_of(models))
    lncfast.write_predictions(annotation, genome=genome, gtf=tmp_path / "out.gtf")
    parts = [row for row in gtf_rows(tmp_path / "out.gtf") if row[7] != "."]
    assert [(r[6], r[2], int(r[3]), int(r[4]), r[7]) for r in parts] == [
        *(("+", *part) for part in expected),
        *(("-", kind, mirror - b, mirror - a, phase) for kind, a, b, phase in expected),
    ]


def test_gtf_has_the_table_s_calls_and_can_be_run_again(tmp_path):
    first, second, table = tmp_path / "1.gtf", tmp_path / "2.gtf", tmp_path / "calls.tsv"
    source = tmp_path / "in.gtf"
    source.write_text((EXAMPLES / "assembly.gtf").read_text().replace(";\n", '; TPM "1.5";\n'))
    lncfast.write_predictions(source, table, gtf=first, lncrna=tmp_path / "lnc.fa", **ASSEMBLY)
    heads = [row[8] for row in gtf_rows(first) if row[2] == "transcript"]
    keys = ["gene_id", "label", "coding_probability", "gene_label", "position", "distance"]
    lncrnas = read_fasta(tmp_path / "lnc.fa")
    for head, row in zip(heads, rows(table.read_bytes()), strict=True):
        assert all(f'{key} "{row[key]}";' in head for key in keys)
        assert 'TPM "1.5";' in head
        assert ('lncrna "yes";' in head) == (row["id"] in lncrnas)
    lncfast.write_predictions(first, gtf=second, **ASSEMBLY)
    # A transcript without a strand has been given one, and so has no second chance to look coding.
    assert [row[:8] for row in gtf_rows(second)] == [row[:8] for row in gtf_rows(first)]
    lncfast.write_predictions(second, gtf=first, **ASSEMBLY)
    assert second.read_text() == first.read_text()


def test_summary(tmp_path):
    path, table = tmp_path / "summary.json", tmp_path / "calls.tsv"
    lncfast.write_predictions(
        EXAMPLES / "assembly.gtf", table, summary=path, threshold=0.25, **ASSEMBLY
    )
    summary, calls = json.loads(path.read_text()), rows(table.read_bytes())
    lncrnas = [r for r in calls if r["gene_label"] == "noncoding" and int(r["length"]) >= 200]
    expected = {
        "records": len(calls),
        "lncrna": len(lncrnas),
        "genes": len({row["gene_id"] for row in calls}),
        "coding_genes": len({row["gene_id"] for row in calls if row["label"] == "coding"}),
        "lncrna_genes": len({row["gene_id"] for row in lncrnas}),
        **Counter(row["label"] for row in calls),
        **Counter(row["position"] for row in lncrnas),
    }
    assert {name: summary["counts"][name] for name in expected} == expected
    assert sum(summary["data"]["assembly"].values()) == len(calls)
    assert (summary["version"], summary["settings"]["threshold"]) == (lncfast.__version__, 0.25)
    assert summary["model"]["name"] == Prediction().model.name


@pytest.mark.skipif(not shutil.which("multiqc"), reason="MultiQC is not installed")
def test_multiqc_shows_each_sample(tmp_path):
    cli("predict", EXAMPLE, "--summary", tmp_path / "a_mqc.json")
    cli("predict", EXAMPLES / "Trinity.fasta.gz", "--summary", tmp_path / "lncfast_mqc.json")
    multiqc = ["multiqc", "--strict", "--no-version-check", "--no-ai", "."]
    subprocess.run(multiqc, cwd=tmp_path, check=True, capture_output=True)
    shown = rows((tmp_path / "multiqc_data" / "multiqc_lncfast_calls.txt").read_bytes())
    coding = {row["Sample"]: float(row["Coding"]) for row in shown}
    assert coding.keys() == {"a", "Trinity"}
    assert coding["a"] == sum(lncfast.predict(EXAMPLE)["label"] == "coding")
