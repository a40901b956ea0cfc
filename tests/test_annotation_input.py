"""Reading annotations, and splicing their transcripts from a genome."""

import bz2
import gzip
import lzma
import random

import pytest
from Bio import SeqIO, bgzf

import lncfast
from annotations import DIALECTS, Model, bed12, embed, gff3, lines_of, stringtie, write
from helpers import cli, fasta, refusal, reverse_complement, rows

GENOME = {"chr1": "AACCGGTTACGTAGCTAGGATCCATGCAAT" * 4}
ONE = Model("t", "g", "chr1", "+", [(1, 10), (21, 30)])
TWO = Model("u", "h", "chr1", "+", [(41, 50), (61, 75)])


def spliced(annotation, genome, **options):
    table = lncfast.read_records(annotation, genome=genome, **options)
    return list(zip(table["id"], table["sequence"], strict=True))


@pytest.fixture(scope="module")
def embedded(example):
    return embed(example)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_transcripts(tmp_path, example, embedded, dialect, shuffled):
    genome, models = embedded
    lines = lines_of(models, dialect)
    if shuffled:
        random.Random(1).shuffle(lines)
    annotation, genome = write(tmp_path, genome, lines)
    found = spliced(annotation, genome)
    assert sorted(found) == sorted(example.items())
    assert shuffled or found == list(example.items())
    table = lncfast.predict(annotation, genome=genome)
    expected = {(m.id, m.id if dialect is bed12 else m.gene, len(m.exons)) for m in models}
    assert set(zip(table["id"], table["gene_id"], table["exons"], strict=True)) == expected
    assert {path.name for path in tmp_path.iterdir()} == {"in.gtf", "genome.fa"}


def bgzipped(content, path):
    with bgzf.BgzfWriter(path) as packed:
        packed.write(content)
    return path.read_bytes()


SAVED = {
    "crlf": lambda text, _: text.replace(b"\n", b"\r\n"),
    "cr": lambda text, _: text.replace(b"\n", b"\r"),
    "bom": lambda text, _: b"\xef\xbb\xbf" + text,
    "utf16": lambda text, _: text.decode().encode("utf-16"),
    "blanks": lambda text, _: b"\n" + text.replace(b"\n", b" \n\n").rstrip(),
    "gzip": lambda text, _: gzip.compress(text),
    "bgzip": bgzipped,
    "bzip2": lambda text, _: bz2.compress(text),
    "xz": lambda text, _: lzma.compress(text, preset=0),
}


@pytest.mark.parametrize("saved", SAVED)
def test_files_as_they_are_saved(tmp_path, example, embedded, saved):
    paths = write(tmp_path, embedded[0], lines_of(embedded[1]))
    for path in paths:
        path.write_bytes(SAVED[saved](path.read_bytes(), path))
    assert spliced(*paths) == list(example.items())


@pytest.mark.parametrize("width", [1, 61, 10**9])
def test_exons_that_overlap_and_cross_the_reader_s_blocks(tmp_path, width):
    choose = random.Random(width)
    genome = {name: "".join(choose.choices("ACGTacgtNRY", k=300_000)) for name in "abc"}
    models = []
    for number in range(200):
        ends = sorted(choose.sample(range(2, 300_000, 2), 2))
        ends = sorted(choose.sample(range(ends[0], ends[0] + 2000, 2), 6)) if number > 3 else ends
        exons = [(a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if b <= 300_000]
        models.append(
            Model(f"t{number}", f"g{number}", choose.choice("ac"), choose.choice("+-."), exons)
        )
    models = [m for m in models if m.exons] + [
        Model("all", "all", "b", "-", [(1, 1), (9, 300_000)])
    ]
    paths = write(tmp_path, genome, lines_of(models))
    paths[1].write_text(fasta({f"{name} a>b": s for name, s in genome.items()}, width))
    assert spliced(*paths, any_splice_sites=True) == [(m.id, m.spliced(genome)) for m in models]


@pytest.mark.parametrize(
    "name", ["fly_flybase.gtf", "human_refseq.gtf", "human_refseq.gff3", "human_stringtie.gtf"]
)
def test_splicing_equals_gffread(shared, name):
    folder = shared / "pipelines"
    with gzip.open(folder / f"{name.split('.')[0]}.gffread.fa.gz", "rt") as text:
        expected = [(record.id, str(record.seq)) for record in SeqIO.parse(text, "fasta")]
    found = spliced(folder / f"{name}.gz", folder / f"{name.split('_')[0]}_genome.fa.gz")
    assert sorted(found) == sorted(expected)


def test_awkward_cases(shared):
    folder = shared / "awkward"
    genome = ["--genome", folder / "genome.fa"]
    clean = cli("predict", folder / "clean.gtf", *genome).stdout
    assert [(row["label"], row["strand"]) for row in rows(clean)] == [("coding", s) for s in "++-"]
    for name in ("untidy", "question_strand"):
        assert cli("predict", folder / f"{name}.gtf", *genome).stdout == clean
    names = refusal("predict", folder / "other_chromosome_names.gtf", *genome)
    assert '"1"' in names and '"chr1"' in names
    assert '"beyond"' in refusal("predict", folder / "past_the_end.gtf", *genome)


def test_the_annotated_strand_is_trusted(tmp_path, example):
    letters = example["NM_000531"]
    models = [Model(f"t{s}", f"g{s}", "c", s, [(1, len(letters))]) for s in "+-.?"]
    annotation, genome = write(tmp_path, {"c": reverse_complement(letters)}, lines_of(models))
    table = lncfast.predict(annotation, genome=genome)
    assert list(table["strand"]) == ["+", "+", "-", "-"]
    assert list(table["label"][1:]) == ["coding"] * 3
    as_given = lncfast.predict([reverse_complement(letters)], strand="forward")
    assert table["coding_probability"][0] == as_given["coding_probability"][0]
    assert "both strands of 2" in table.notes[0].message
    assert lncfast.predict(annotation, genome=genome, strand="both")["strand"][0] == "-"


def exon(attributes, span=(1, 10), strand="+", contig="chr1"):
    return ONE._replace(strand=strand, contig=contig).row("exon", span, attributes)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        pytest.param(
            [exon("Parent=a,b"), exon("Parent=b", (21, 30)), "##FASTA", ">chr1", "ACGT"],
            [("a", "a", 10), ("b", "b", 20)],
            id="shared exons",
        ),
        pytest.param(
            [*gff3(ONE), ONE.row("miRNA", (2, 9), "ID=mi;Parent=t")],
            [("t", "g", 20), ("mi", "g", 8)],
            id="grandchild without exon rows",
        ),
        pytest.param(
            [
                ONE.row("pseudogene", (1, 10), "ID=p"),
                exon("Parent=p"),
                exon('gene_id "q"; transcript_id "";'),
            ],
            [("p", "p", 10), ("q", "q", 10)],
            id="exons of a gene",
        ),
        pytest.param(
            [exon(f'gene_id "{gene}"; transcript_id "unknown";') for gene in "aba"],
            [("unknown", "a", 10), ("unknown_dup1", "b", 10)],
            id="one id in two genes",
        ),
        pytest.param(
            [*stringtie(ONE), *stringtie(ONE._replace(exons=TWO.exons))],
            [("t", "g", 20), ("t_dup1", "g_dup1", 25)],
            id="joined files",
        ),
        pytest.param(
            [exon(ONE.ids), exon(ONE.ids, (5, 15)), exon(ONE.ids, (16, 20), ".")],
            [("t", "g", 20)],
            id="exons that overlap",
        ),
        pytest.param(
            lines_of([ONE, TWO, ONE._replace(id="a b")]),
            [("t", "g", 20), ("a_b", "g", 20), ("u", "h", 25)],
            id="isoforms apart",
        ),
        pytest.param(
            ["chr1\t0\t1e+02", "chr1\t5\t9\tx", "chr1\t5\t10\tx\t0\t-"],
            [("chr1:1-100", "chr1:1-100", 100), ("x", "x", 4), ("x_dup1", "x", 5)],
            id="short BED",
        ),
        pytest.param(["# StringTie version 3"], [], id="empty"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*came twice")
def test_rows_are_grouped(tmp_path, lines, expected):
    annotation, genome = write(tmp_path, GENOME, lines)
    table = lncfast.predict(annotation, genome=genome)
    assert list(zip(table["id"], table["gene_id"], table["length"], strict=True)) == expected


def test_gaps_in_a_genome_keep_their_coordinates(tmp_path):
    paths = write(tmp_path, {"chr1": "AC-.*GTTTT"}, [exon(ONE.ids, (2, 7))])
    assert spliced(*paths) == [("t", "CNNNGT")]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([exon(TWO.ids, contig="chrUn")], "contigs that the genome lacks"),
        ([exon(TWO.ids), exon(TWO.ids, (21, 30), "-")], "both strands"),
        ([exon(f'{TWO.ids} exception "trans-splicing";')], "trans-spliced"),
        ([exon("Parent=u;exception=trans-splicing", (30, 21))], "trans-spliced"),
        (
            [
                ONE.row("contig", (1, 120), "Is_circular=true"),
                exon("Parent=u", (111, 120)),
                exon("Parent=u"),
            ],
            "circular",
        ),
        ([stringtie(TWO)[0], *stringtie(TWO), exon(TWO.ids)], "defined twice"),
        ([ONE.row("region", (1, 120), "Is_circular=true"), exon(TWO.ids, (111, 130))], "circular"),
    ],
)
def test_a_transcript_that_cannot_be_spliced_is_unscored_and_named(tmp_path, lines, cause):
    annotation, genome = write(tmp_path, GENOME, [*stringtie(ONE), *lines])
    done = cli("predict", annotation, "--genome", genome)
    assert [row["label"] == "unscored" for row in rows(done.stdout)] == [False, True]
    message = done.stderr.decode()
    assert cause in message and '"u"' in message and "error" not in message


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([exon(ONE.ids, contig="1")], r'is on "1", but the genome .* has "chr1"'),
        (["#", exon(ONE.ids, (111, 121))], r'line 2: transcript "t" ends at 121, .* only 120'),
        ([exon(ONE.ids, (1, 10**7 + 1))], "longer than the limit"),
        ([exon(f'gene_id "g"; transcript_id "{n}"', (1, 10**7)) for n in range(51)], "each gene"),
        ([exon(ONE.ids, (0, 10))], "count from 1"),
        ([exon(ONE.ids, (10, 1))], "lower end first"),
        ([exon(ONE.ids, (1, "1.23E+07"))], "not a coordinate"),
        ([exon(ONE.ids, (1, 10**30))], "not a coordinate"),
        ([exon(ONE.ids, strand="plus")], "not a strand"),
        ([exon('gene_id "g";')], "names no transcript"),
        ([exon(ONE.ids).replace("\t", " ")], "need tabs"),
        ([exon(ONE.ids), exon(ONE.ids[:-2])], "line 2: .* cut short"),
        (["chr1\t0\t30\tt\t0\t+\t0\t0\t0\t2"], "blocks do not fit"),
        (["#\r", "\r", exon(ONE.ids)[:15]], "line 3: .* cut short"),
        (stringtie(ONE)[:1], "no transcript has an exon"),
        (["chr1\t0\t30\tt\t0\t+\t0\t0\t0\t2\t10,10\t0,25"], "blocks do not fit"),
        (["chr1\t5\t1.2E+07\t1\t0\t+\t0\t0"], "not a coordinate"),
        (["chr1\t5\t5\tt"], "no bases"),
        ([">t", "ACGT"], "leave out --genome"),
        (["CRAM\3\0\0"], "binary"),
        (["x" * 3_000_000], "line is longer than the limit"),
    ],
)
def test_a_faulty_annotation_is_refused(tmp_path, lines, message):
    with pytest.raises(lncfast.InputError, match=message):
        spliced(*write(tmp_path, GENOME, lines))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b">t\nACGT\n", "those are transcripts"),
        (b"", "has nothing"),
        (exon(ONE.ids).encode(), "not FASTA"),
        (fasta(GENOME).encode() * 2, 'two sequences are called "chr1"'),
        (b">chr1\nAC\nG!T\n", "'!' at base 4"),
        (gzip.compress(fasta(GENOME).encode())[:-9], "cut short"),
    ],
)
def test_a_faulty_genome_is_refused(tmp_path, content, message):
    annotation, genome = write(tmp_path, GENOME, stringtie(ONE))
    genome.write_bytes(content)
    with pytest.raises(lncfast.InputError, match=message):
        spliced(annotation, genome)


def test_a_shared_scaffold_does_not_hide_other_chromosome_names(tmp_path):
    models = [ONE._replace(contig=name) for name in ("chr1", "2", "3")]
    with pytest.raises(lncfast.InputError, match='is on "2", "3"'):
        spliced(*write(tmp_path, GENOME, lines_of(models)))


def test_usage(tmp_path):
    annotation, genome = write(tmp_path, GENOME, stringtie(ONE))
    command = ["predict", annotation, "--genome", genome]
    piped = cli("predict", "-", "--genome", genome, input=annotation.read_bytes())
    assert piped.stdout == cli(*command).stdout
    assert "would overwrite" in refusal(*command, "--lncrna", genome)
    assert "one annotation" in refusal(*command, annotation, status=2)
    assert "standard input" in refusal("predict", "-", "--genome", "-", status=2)
    for option in (["--gtf", tmp_path / "x"], ["--reference", annotation], ["--min-exons", 2]):
        assert "--genome" in refusal("predict", genome, *option, status=2)
