"""`lncfast orfs`: which ORFs are listed, their flags and their proteins."""

import itertools
import random
import re

import numpy as np
import pytest
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import Seq

import lncfast
from helpers import EXAMPLE, cli, fasta, read_fasta, refusal, reverse_complement, rows
from mitochondria import ND3

COLUMNS = "id orf_id strand start end type role coding_probability flags protein"
# Ornithine transcarbamylase, and its CDS as RefSeq annotates it, 0-based and half-open.
OTC, START, END = "NM_000531", 214, 1279


def listed(records, **options):
    table = lncfast.orfs(records, **options)
    return [
        dict(zip(table, row, strict=True))
        for row in zip(*map(table.__getitem__, table), strict=True)
    ]


def translated(letters, code=1):
    return str(Seq(letters).translate(code)).removesuffix("*")


@pytest.fixture(scope="module")
def mrnas(example):
    """Each with its long and complete ORF, half-open."""
    calls = lncfast.predict(example)
    is_plain = (calls.orf_type == "complete") & (calls["flags"] == ".") & (calls.label == "coding")
    found = zip(
        calls.id[is_plain], calls.orf_start[is_plain] - 1, calls.orf_end[is_plain], strict=True
    )
    long = {name: (example[name], start, end) for name, start, end in found if end - start >= 600}
    assert len(long) >= 15
    return long


def test_by_default_each_coding_record_has_the_orf_of_predict(example):
    table, calls = rows(cli("orfs", EXAMPLE).stdout), rows(cli("predict", EXAMPLE).stdout)
    assert list(table[0])[:10] == COLUMNS.split()
    mine = ["id", "start", "end", "type", "coding_probability", "flags"]
    theirs = ["id", "orf_start", "orf_end", "orf_type", "coding_probability", "flags"]
    assert [[row[name] for name in mine] for row in table if row["role"] == "main"] == [
        [call[name] for name in theirs] for call in calls if call["label"] == "coding"
    ]
    (otc,) = (row for row in table if row["id"] == OTC)
    assert (otc["orf_id"], otc["protein"]) == (f"{OTC}.p1", translated(example[OTC][START:END]))


def test_both_genes_of_a_fused_contig_are_listed_on_either_strand(mrnas):
    genes = list(mrnas.values())
    found = []
    for (first, a, b), (second, c, d) in itertools.pairwise(genes):
        proteins = {translated(first[a:b])[-60:], translated(second[c:d])[-60:]}
        for tail, strand in ((second, "forward"), (reverse_complement(second), "both")):
            orfs = listed({"contig": first + tail}, strand=strand)
            found.append(
                {row["protein"][-60:] for row in orfs} == proteins
                and "more_orfs" in orfs[0]["flags"]
            )
    assert np.mean(found) >= 0.85


def test_a_mitochondrial_polycistron_has_each_gene():
    gene = ND3["human_nd3"]
    spacer = "TAAGTAAGTAAGGCTAGCTAGCTAAGTAAGTAACC"
    orfs = listed({"contig": gene.cds + spacer + gene.cds})
    assert [(row["genetic_code"], row["protein"][-80:]) for row in orfs] == [
        (2, gene.protein[-80:])
    ] * 2


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("change", ["deletion", "insertion"])
def test_an_indel_is_flagged_placed_and_repaired(mrnas, change, is_reversed):
    errors, flagged = [], 0
    for sequence, start, end in mrnas.values():
        at = (start + end) // 2
        broken = sequence[:at] + (
            sequence[at + 1 :] if change == "deletion" else "C" + sequence[at:]
        )
        given = reverse_complement(broken) if is_reversed else broken
        orfs = listed({"read": given}, strand="both")
        if orfs and "frameshift" in (main := orfs[0])["flags"]:
            flagged += 1
            place = int(main["frameshifts"].split(",")[0])
            errors.append(abs((len(given) - place if is_reversed else place) - at))
            true = translated(sequence[start:end])
            same = sum(a == b for a, b in zip(main["protein"][::-1], true[::-1], strict=False))
            assert same >= 0.8 * len(true)
    assert flagged >= 0.8 * len(mrnas)
    assert np.median(errors) <= 20


def test_a_selenocysteine_of_a_known_protein_is_read_through(example, tmp_path):
    sequence, codon = example[OTC], 200
    at = START + 3 * codon
    mutant = {"sec": sequence[:at] + "TGA" + sequence[at + 3 :]}
    protein = translated(sequence[START:END])
    protein = protein[:codon] + "U" + protein[codon + 1 :]
    (known := tmp_path / "known.faa").write_text(fasta({"p": protein}))
    model = lncfast.add_proteins(known)
    (row,) = listed(mutant, model=model)
    assert (row["start"], row["end"], row["flags"]) == (START + 1, END, "readthrough")
    assert row["protein"] == protein
    lncfast.write_predictions(mutant, proteins=tmp_path / "pep.fa", model=model)
    assert read_fasta(tmp_path / "pep.fa") == {"sec": protein}


def test_any_other_stop_that_is_read_through_is_an_x(mrnas):
    whole = []
    for sequence, start, end in mrnas.values():
        at = start + (end - start) // 6 * 3
        main = listed({"read": sequence[:at] + "TAG" + sequence[at + 3 :]})[0]
        if "readthrough" in main["flags"]:
            whole.append(main["protein"].count("X") == 1 and main["end"] == end)
        assert "*" not in main["protein"]
    assert len(whole) >= len(mrnas) / 2
    assert all(whole)


def test_real_selenoproteins_are_whole(shared):
    orfs = listed(shared / "cases/real/selenoproteins.fa.gz")
    assert [row["flags"] for row in orfs] == ["readthrough"] * 5
    assert (len(orfs[0]["protein"]), orfs[0]["protein"].count("U")) == (381, 10)


def test_most_mrnas_that_are_cut_in_their_cds_are_partial(mrnas):
    cut = [
        sequence[start + offset :]
        for sequence, start, _ in mrnas.values()
        for offset in (40, 101, 201)
    ]
    assert np.mean(lncfast.predict(cut).orf_type == "5prime_partial") >= 0.7


@pytest.mark.parametrize("code", sorted(unambiguous_dna_by_id.keys() - {1}))
def test_all_lists_an_orf_from_each_start_codon_of_an_ncbi_table(code):
    table = unambiguous_dna_by_id[code]
    stops = set(table.stop_codons) - table.forward_table.keys()
    codons = [
        codon for codon in table.forward_table if codon[1:] == "TG" or codon in table.start_codons
    ]
    records = {codon: f"CC{min(stops, default='CCC')}{codon}{'GCC' * 20}C" for codon in codons}
    orfs = listed(records, genetic_code=code, all=True, strand="forward")
    started = {row["id"] for row in orfs if row["start"] == 6 and row["protein"].startswith("MAA")}
    assert started == set(table.start_codons)


def test_a_gene_starts_at_gtg_only_where_the_table_says_so(example):
    sequence = example[OTC][:START] + "GTG" + example[OTC][START + 3 :]
    main = listed({"gtg": sequence}, genetic_code=11)[0]
    assert (main["start"], main["type"], main["protein"][:4]) == (START + 1, "complete", "MLFN")
    assert listed({"gtg": sequence})[0]["start"] != START + 1


def test_all_has_every_orf_once_with_its_role_context_and_rank(example):
    orfs = listed(example, all=True, min_length=60, strand="forward")
    labels = dict(zip(example, lncfast.predict(example, strand="forward").label, strict=True))
    for name, sequence in example.items():
        own = [row for row in orfs if row["id"] == name]
        stops = {
            found.end(1)
            for found in re.finditer(
                "(?=(ATG(?:(?!TAA|TAG|TGA)...){18,}(?:TAA|TAG|TGA)))", sequence.upper()
            )
        }
        ends = [row["end"] for row in own if row["type"] == "complete"]
        assert len(set(ends)) == len(ends)
        if all(row["frameshifts"] == "." and "readthrough" not in row["flags"] for row in own):
            assert stops - {row["end"] for row in own} == set() == set(ends) - stops
        assert sorted(row["rank"] for row in own) == list(range(1, len(own) + 1))
        assert [row["orf_id"] for row in own] == [f"{name}.p{n + 1}" for n in range(len(own))]
        for row in own[labels[name] == "coding" :]:
            place = (
                "upstream"
                if row["end"] < own[0]["start"]
                else "downstream"
                if row["start"] > own[0]["end"]
                else "overlapping"
            )
            assert row["role"] == (place if labels[name] == "coding" else "small")
    (otc,) = (row for row in orfs if row["orf_id"] == f"{OTC}.p1")
    context = example[OTC][START - 6 : START + 4].lower()
    assert otc["start_context"] == f"{context[:6]}ATG{context[9]}"


def test_ribosomes_are_expected_at_the_first_of_two_like_orfs():
    orf = "GCCACCATG" + "GAACTGCGT" * 8 + "TAA"
    rng = random.Random(0)
    filler = "".join(rng.choice(["CTAA", "CCTAG", "TTC"]) for _ in range(60))
    orfs = listed(
        {"lnc": "CTAGCTAGCTAGC" + orf + filler + orf + filler}, all=True, strand="forward"
    )
    assert min(orfs, key=lambda row: row["rank"])["start"] == 20


def test_options_change_no_orfs_number(example):
    def numbers(**options):
        return {row["orf_id"]: (row["start"], row["end"]) for row in listed(example, **options)}

    assert numbers().items() < numbers(all=True, min_length=150).items() < numbers(all=True).items()


def test_repeats_and_reversed_mrnas_are_flagged(example, mrnas):
    odd = {"repeat": "CAGT" * 100, "reversed": reverse_complement(example[OTC])}
    calls = lncfast.predict(
        {name: mrna for name, (mrna, *_) in mrnas.items()} | odd, strand="oriented"
    )
    assert calls["flags"].tolist() == ["."] * len(mrnas) + ["low_complexity", "codes_in_reverse"]


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize(("after_stop", "flags"), [(50, "."), (51, "nmd")])
def test_a_stop_over_50_nt_before_the_last_junction_brings_decay(
    example, tmp_path, strand, after_stop, flags
):
    sequence, junction = example[OTC], END + after_stop
    genome = sequence[:junction] + "GT" + "C" * 96 + "AG" + sequence[junction:]
    exons = [(1, junction), (junction + 101, len(genome))]
    if strand == "-":
        exons = [(len(genome) + 1 - end, len(genome) + 1 - start) for start, end in exons]
    (tmp_path / "g.fa").write_text(
        fasta({"c": genome if strand == "+" else reverse_complement(genome)})
    )
    (gtf := tmp_path / "a.gtf").write_text(
        "".join(f'c\t.\texon\t{a}\t{b}\t.\t{strand}\t.\ttranscript_id "t";\n' for a, b in exons)
    )
    for call in (lncfast.predict, lncfast.orfs):
        assert call(gtf, genome=tmp_path / "g.fa")["flags"].tolist() == [flags]


def blast_row(query, first, last, subject_length, e_value="1e-20"):
    return f"{query}\tsp|P1\t90.0\t50\t5\t0\t{first}\t{last}\t1\t{subject_length}\t{e_value}\t99\n"


def test_orfs_with_a_hit_are_kept(example, tmp_path):
    small = next(
        row
        for row in listed(example, all=True, min_length=150)
        if row["role"] == "small" and row["orf_id"].endswith(".p2")
    )
    domain = "PF1 PF00001.1 50 {} - 60 1e-9 40 0 1 1 1e-9 1e-9 40 0 1 50 1 50 1 50 0.9 A domain\n"
    swapped = "{} - 60 PF1 PF00001.1 50 1e-9 40 0 1 1 1e-9 1e-9 40 0 1 50 1 50 1 50 0.9 -\n"
    tables = [
        "\ufeffquery,target,a,b,c,d,e,f,g,h,evalue,bits\r\n"
        + blast_row(small["orf_id"], 1, 40, 40).replace("\t", ","),
        "# BLASTX\n" + blast_row(small["id"], small["start"] + 3, small["start"] + 122, 40),
        "# hmmscan\n" + domain.format(small["orf_id"]),
        swapped.format(small["orf_id"]),
    ]
    plain = {row["orf_id"] for row in listed(example)}
    for text in tables:
        (hits := tmp_path / "hits").write_text(text + blast_row(f"{OTC}.p2", 1, 9, 9, "0.3"))
        assert {row["orf_id"] for row in listed(example, homologs=hits)} == plain | {
            small["orf_id"]
        }


def test_hits_that_fit_nothing_are_named(tmp_path):
    (hits := tmp_path / "hits.tsv").write_text(blast_row("other.p1", 1, 40, 40))
    assert b"warning: " in cli("orfs", EXAMPLE, "--homologs", hits, "-q").stderr
    assert "overwrite" in refusal("orfs", EXAMPLE, "--homologs", hits, "-o", hits)
    assert "line 1: not a table of hits" in refusal("orfs", EXAMPLE, "--homologs", EXAMPLE)
    assert "--all" in refusal("orfs", EXAMPLE, "--min-length", 300, status=2)


def test_any_coding_model_lists_orfs_and_threads_change_no_byte(tmp_path):
    assert len(rows(cli("orfs", EXAMPLE, "-m", "lncrnapred").stdout)) >= 20
    (many := tmp_path / "many.fa").write_text(EXAMPLE.read_text() * 30)
    assert len({cli("orfs", many, "--all", "-t", threads).stdout for threads in (1, 3)}) == 1


def test_no_odd_sequence_breaks_an_orfs_coordinates(mrnas):
    rng, records = random.Random(5), {}
    for number, (sequence, start, end) in enumerate([*mrnas.values()] * 25):
        piece = sequence[rng.randrange(start + 200) : rng.randrange(end - 200, len(sequence))]
        noisy = (
            rng.choice(["", "N", base + "A", "T"]) if rng.random() < 0.006 else base
            for base in piece
        )
        text = "T" * rng.choice([0, 1, 14]) + "".join(noisy) + "A" * rng.choice([0, 2, 20])
        records[str(number)] = reverse_complement(text) if number % 2 else text
    for code in (1, 11):
        orfs = listed(records, all=True, min_length=6, strand="both", genetic_code=code)
        assert sum("," in row["frameshifts"] for row in orfs) > 20
        for row in orfs:
            letters = records[row["id"]][row["start"] - 1 : row["end"]]
            letters = reverse_complement(letters) if row["strand"] == "-" else letters
            assert len(letters) % 3 == 0
            assert "*" not in row["protein"]
            if row["frameshifts"] == "." and "N" not in letters and "X" not in row["protein"]:
                assert row["protein"][1:] == translated(letters)[1:]
