"""Made-up genomes, and their transcripts in each dialect of annotation."""

import random
import shutil
from itertools import pairwise
from typing import NamedTuple

import pytest

from helpers import fasta, reverse_complement

needs_gffread = pytest.mark.skipif(not shutil.which("gffread"), reason="gffread is not installed")
# The ends of an intron as the genome reads, for the plus strand and then the minus.
SPLICE_SITES = [("gt", "ag"), ("ct", "ac")]


class Model(NamedTuple):
    """Exons are 1-based and inclusive, in ascending order."""

    id: str
    gene: str
    contig: str
    strand: str
    exons: list

    @property
    def span(self):
        return self.exons[0][0], self.exons[-1][1]

    def spliced(self, genome):
        letters = "".join(genome[self.contig][start - 1 : end] for start, end in self.exons)
        return reverse_complement(letters) if self.strand == "-" else letters

    def row(self, kind, span, attributes, source="test"):
        fields = [self.contig, source, kind, *span, ".", self.strand, ".", attributes]
        return "\t".join(map(str, fields))

    def rows(self, kind, attributes):
        return [self.row(kind, exon, attributes) for exon in self.exons]

    @property
    def ids(self):
        return f'gene_id "{self.gene}"; transcript_id "{self.id}";'


def embed(transcripts, seed=0, strands="+-"):
    """A genome of three contigs that holds `transcripts`, cut at random, and their models."""
    choose = random.Random(seed)
    genome, models = {"chr1": "", "chr2": "", "scaffold|3": ""}, []
    for name, letters in transcripts.items():
        contig, strand = choose.choice(list(genome)), choose.choice(strands)
        letters = reverse_complement(letters) if strand == "-" else letters
        cuts = choose.sample(range(1, len(letters)), min(len(letters) - 1, choose.randrange(30)))
        exons = []
        for start, end in pairwise([0, *sorted(cuts), len(letters)]):
            donor, acceptor = SPLICE_SITES[strand == "-"]
            inner = "".join(choose.choices("acgtN", k=choose.randint(30, 200)))
            genome[contig] += donor + inner[2:-2] + acceptor
            exons.append((len(genome[contig]) + 1, len(genome[contig]) + end - start))
            genome[contig] += letters[start:end]
        models.append(Model(name, f"g_{name}", contig, strand, exons))
    return genome, models


def write(folder, genome, lines, name="in.gtf"):
    """The paths of the annotation and of its genome."""
    (folder / "genome.fa").write_text(fasta(genome))
    (folder / name).write_text("".join(f"{line}\n" for line in lines))
    return folder / name, folder / "genome.fa"


def stringtie(m, more=""):
    exons = [m.row("exon", e, f'{m.ids} exon_number "{n}";') for n, e in enumerate(m.exons, 1)]
    return [m.row("transcript", m.span, f'{m.ids} cov "2.5";{more}'), *exons]


def gffcompare(m):
    ids = f'transcript_id "{m.id}"; gene_id "{m.gene}";'
    return [m.row("transcript", m.span, f'{ids} class_code "u"'), *m.rows("exon", ids)]


def gencode(m):
    """Old releases give the gene's row a transcript_id; exons run from 5' to 3'."""
    gene = m.row("gene", m.span, f'gene_id "{m.gene}"; transcript_id "{m.gene}"; level 2;')
    parts = [
        *m.rows("exon", m.ids),
        m.row("CDS", m.exons[0], m.ids),
        m.row("UTR", m.exons[-1], m.ids),
    ]
    return ["##provider: x", gene, m.row("transcript", m.span, m.ids), *parts[::-1]]


def ncbi_gtf(m):
    gene = m.row("gene", m.span, f'gene_id "{m.gene}"; transcript_id ""; ')
    return [gene, *m.rows("exon", f'note "a; transcript_id b=c"; {m.ids} '), "###"]


def flybase_gtf(m):
    ids = f'gene_id "{m.gene}"; gene_symbol "l(2)gl"; transcript_id "{m.id}";'
    gene = m.row("gene", m.span, f'gene_id "{m.gene}";')
    return [gene, m.row("ncRNA", m.span, ids), m.row("5UTR", m.exons[0], ids), *m.rows("exon", ids)]


def cds_only(m):
    return m.rows("CDS", m.ids)


def gff3(m):
    return [
        m.row("region", (1, 10**6), f"ID={m.contig}:1"),
        m.row("ncRNA_gene", m.span, f"ID={m.gene};Name=a%3Bb"),
        m.row("lnc_RNA", m.span, f"ID={m.id};Parent={m.gene};transcript_id=other;product=a b"),
        *m.rows("exon", f"ID=e;Parent={m.id};transcript_id=other"),
        m.row("match", (-5, 9), "ID=m;Target=x 1 5"),
    ]


def gffread_gff3(m):
    head = m.row("transcript", m.span, f"ID={m.id};geneID={m.gene}")
    return [head, *m.rows("exon", f"Parent={m.id}")]


def bed12(m):
    start, end = m.span[0] - 1, m.span[1]
    sizes = "".join(f"{b - a + 1}," for a, b in m.exons)
    offsets = ",".join(str(a - 1 - start) for a, _ in m.exons)
    fields = [m.contig, start, end, m.id, 0, m.strand, end, end, 0, len(m.exons), sizes, offsets]
    return ["track name=x", "\t".join(map(str, fields))]


DIALECTS = [
    stringtie,
    gffcompare,
    gencode,
    ncbi_gtf,
    flybase_gtf,
    cds_only,
    gff3,
    gffread_gff3,
    bed12,
]


def lines_of(models, dialect=stringtie):
    return [line for model in models for line in dialect(model)]
