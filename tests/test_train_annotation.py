import pytest

import lncfast
from annotations import Model, embed, lines_of, stringtie, write
from helpers import cli, refusal
from lncfast.engine.annotation import Annotation
from lncfast.training.data.biotypes import read_annotation
from species import Species

pytestmark = pytest.mark.filterwarnings("ignore:.*came twice")
# By the first letter of an id: an mRNA, a lncRNA, a coding gene's other isoform, a pseudogene.
KINDS = "mlip"


@pytest.fixture(scope="module")
def transcripts():
    species = Species(3)
    made = species.mrnas(60), species.lncrnas(100), species.lncrnas(3), species.mrnas(3)
    named = {f"{k}{n}": s for k, own in zip(KINDS, made, strict=True) for n, s in enumerate(own)}
    return {**named, "l_short": "ACGT" * 49}


@pytest.fixture(scope="module")
def embedded(transcripts):
    genome, models = embed(transcripts)
    return genome, [m._replace(gene=m.gene.replace("_i", "_m")) for m in models]


def kind(model, *names):
    return names[KINDS.index(model.id[0])]


def gencode(m):
    own = kind(m, "protein_coding", "lncRNA", "retained_intron", "processed_pseudogene")
    gene = kind(m, "protein_coding", "lncRNA", "protein_coding", "processed_pseudogene")
    return stringtie(m, f' gene_type "{gene}"; transcript_type "{own}";')


def ensembl_exons(m):
    own = kind(m, "protein_coding", "lincRNA", "lncRNA", "pseudogene")
    return m.rows("exon", f'{m.ids} transcript_biotype "{own}";')


def flybase(m):
    own = kind(m, "mRNA", "ncRNA", "ncRNA", "pseudogene")
    return [m.row(own, m.span, m.ids), *m.rows("exon", m.ids)]


def ncbi_gff3(m):
    own = kind(m, "mRNA", "lnc_RNA", "transcript", "transcript")
    key = kind(m, "mRNA", "ncRNA", "misc_RNA", "misc_RNA")
    gene = kind(m, "protein_coding", "lncRNA", "protein_coding", "pseudogene")
    return [
        m.row("gene", m.span, f"ID={m.gene};gene_biotype={gene}"),
        m.row(own, m.span, f"ID={m.id};Parent={m.gene};gbkey={key}"),
        *m.rows("exon", f"Parent={m.id}"),
    ]


def cds_rows_only(m):
    return [*stringtie(m), *(m.rows("CDS", m.ids) if m.id[0] == "m" else [])]


@pytest.mark.parametrize("dialect", [gencode, ensembl_exons, flybase, ncbi_gff3, cds_rows_only])
def test_biotypes_give_the_sets(dialect, embedded, transcripts, tmp_path):
    files, notes = write(tmp_path, embedded[0], lines_of(embedded[1], dialect)), []
    mrnas, lncrnas = read_annotation(Annotation(*files), 1, notes)
    assert list(mrnas.sequences) == [transcripts[f"m{n}"] for n in range(60)]
    assert list(mrnas.genes) == [f"g_m{n}" for n in range(60)]
    if dialect is cds_rows_only:
        assert lncrnas is None
    else:
        assert list(lncrnas.sequences) == [transcripts[f"l{n}"] for n in range(100)]
        assert "left out 7 " in notes[0]


def test_bacterial_genes_and_bed_rows_that_are_orfs_are_mrnas(tmp_path):
    genome = {"c": ("ATG" + "GCC" * 98 + "TAA") * 2 + "CTAATTAG" * 50}
    starts = {"a": 0, "b": 300, "other": 600}
    bed = [f"c\t{at}\t{at + 300}\t{name}\t0\t+\t{at}\t{at + 300}" for name, at in starts.items()]
    gff3 = []
    for m in (
        Model(name, name, "c", "+", [(starts[name] + 1, starts[name] + 300)]) for name in "ab"
    ):
        gff3.append(m.row("gene", m.span, f"ID={m.id};gbkey=Gene;gene_biotype=protein_coding"))
        gff3.append(m.row("CDS", m.span, f"ID=cds-{m.id};Parent={m.id}"))
    for lines in (bed, gff3):
        mrnas, _ = read_annotation(Annotation(*write(tmp_path, genome, lines)), 1, [])
        assert list(mrnas.genes) == ["a", "b"]


def test_an_annotation_trains_the_model_of_its_transcripts(embedded, transcripts, tmp_path):
    gtf, genome = write(tmp_path, embedded[0], lines_of(embedded[1], gencode))
    path = tmp_path / "my.model"
    cli("train", "--annotation", gtf, "--genome", genome, "--method", "rnacon", "-o", path)
    sets = [[s for n, s in transcripts.items() if n[0] == k and len(s) > 200] for k in "ml"]
    expected = lncfast.train(*sets, method="rnacon").model.arrays()
    assert all((expected[name] == a).all() for name, a in lncfast.load_model(path).arrays().items())
    assert "together" in refusal("train", "--annotation", gtf, "-o", path, status=2)


def test_an_assembly_without_biotypes_is_refused(embedded, tmp_path):
    gtf, genome = write(tmp_path, embedded[0], lines_of(embedded[1]))
    with pytest.raises(lncfast.InputError, match="no transcript has a CDS or the biotype"):
        lncfast.train(gtf, genome=genome)
