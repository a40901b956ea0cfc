"""The genetic code is found: for each mitochondrial gene, and for a ciliate's input as a whole."""

import random

import pytest
from Bio.Seq import Seq

import lncfast
from helpers import cli, fasta, read_fasta, refusal, reverse_complement, rows
from mitochondria import ND3
from species import Species


def proteins_of(records, tmp_path, **options):
    lncfast.write_predictions(records, proteins=tmp_path / "pep.fa", **options)
    return read_fasta(tmp_path / "pep.fa")


@pytest.mark.parametrize("name", ND3)
@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_mitochondrial_mrna_among_nuclear_ones_gets_its_code_and_protein(
    example, tmp_path, name, is_reversed
):
    gene = ND3[name]
    records = example | {name: gene.mrna}
    if is_reversed:
        records = {key: reverse_complement(sequence) for key, sequence in records.items()}
    calls = lncfast.predict(records)
    assert calls.genetic_code.tolist() == [1] * len(example) + [gene.code]
    assert (calls.label[-1], calls.orf_type[-1]) == ("coding", "complete")
    assert calls.known_protein[-1] > 0.5
    assert proteins_of(records, tmp_path)[name] == gene.protein


@pytest.mark.parametrize("stop", ["T", "TA"])
def test_a_stop_that_only_the_tail_would_complete_ends_the_protein(tmp_path, stop):
    gene = ND3["human_nd3"]._replace(stop=stop)
    calls = lncfast.predict({"nd3": gene.cds})
    assert (calls.orf_end[0], calls.orf_type[0]) == (len(gene.cds), "complete")
    assert proteins_of({"nd3": gene.cds}, tmp_path) == {"nd3": gene.protein}


@pytest.mark.parametrize("code", [1, 4])
def test_a_given_code_holds_for_every_record(example, code):
    records = example | {name: gene.mrna for name, gene in ND3.items()}
    assert set(lncfast.predict(records, genetic_code=code).genetic_code) == {code}


@pytest.fixture(scope="module")
def ciliate():
    """CDSs in which most glutamines are TAA or TAG."""
    rng = random.Random(0)

    def recoded(cds):
        codons = [cds[at : at + 3] for at in range(0, len(cds) - 3, 3)]
        is_changed = [codon in ("CAA", "CAG") and rng.random() < 0.8 for codon in codons]
        pairs = zip(codons, is_changed, strict=True)
        return "".join("T" + codon[1:] if changed else codon for codon, changed in pairs) + "TGA"

    return {f"g{number}": recoded(cds) for number, cds in enumerate(Species(0).cdss(300))}


def test_a_ciliates_input_is_read_in_its_code_with_a_note(ciliate, tmp_path):
    calls = lncfast.predict(ciliate)
    assert set(calls.genetic_code) == {6}
    assert "ciliate code (table 6)" in calls.notes[-1].message
    found = proteins_of(ciliate, tmp_path)
    is_right = [found.get(name) == Seq(cds[:-3]).translate(6) for name, cds in ciliate.items()]
    assert sum(is_right) >= 0.9 * len(ciliate)


def test_each_input_has_its_own_code_for_any_thread_count(ciliate, example, tmp_path):
    (first := tmp_path / "ciliate.fa").write_text(fasta(ciliate))
    (second := tmp_path / "human.fa").write_text(fasta(example))
    tables = {cli("predict", first, second, "-t", threads).stdout for threads in (1, 3)}
    (table,) = tables
    assert [row["genetic_code"] for row in rows(table)] == ["6"] * 300 + ["1"] * len(example)


def annotated(tmp_path, sequence, table):
    (genome := tmp_path / "genome.fa").write_text(fasta({"c": sequence}))
    place = f"c\t.\t%s\t1\t{len(sequence)}\t.\t+\t0\t"
    (gff := tmp_path / "genes.gff3").write_text(
        f"{place % 'mRNA'}ID=t\n{place % 'CDS'}Parent=t;transl_table={table}\n"
    )
    return "predict", gff, "--genome", genome


def test_an_annotations_table_is_honoured_unless_a_code_is_given(ciliate, tmp_path):
    cds = max(ciliate.values(), key=len)
    command = annotated(tmp_path, cds, 6)
    (row,) = rows(cli(*command, "--gtf", tmp_path / "out.gtf").stdout)
    assert (row["genetic_code"], row["orf_start"], row["orf_end"]) == ("6", "1", str(len(cds)))
    assert 'transl_table "6"' in (tmp_path / "out.gtf").read_text()
    assert rows(cli(*command, "--genetic-code", 1).stdout)[0]["genetic_code"] == "1"
    assert "transl_table" in refusal(*annotated(tmp_path, cds, 99))


def test_real_genes_in_other_codes_are_found(shared):
    human = lncfast.predict(shared / "cases/real/human_mitochondrion.fa.gz")
    is_mrna = ["RNR" not in name for name in human.id]
    assert ((human.label == "coding") & (human.genetic_code == 2)).tolist() == is_mrna
    for name, code in (("ant_mitochondria", 5), ("tetrahymena", 6)):
        calls = lncfast.predict(shared / f"other_codes/{name}.cds.fa.gz")
        assert ((calls.label == "coding") & (calls.genetic_code == code)).mean() >= 0.9


def test_hardly_any_nuclear_transcript_gets_another_code(shared):
    calls = lncfast.predict(sorted((shared / "transcripts/test").glob("*.fa.gz")), strand="both")
    assert (calls.genetic_code != 1).mean() < 0.001
