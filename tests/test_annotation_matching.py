"""Whether an annotation, its genome and a reference belong together."""

import gzip
import subprocess

import pytest

import lncfast
from annotations import Model, embed, lines_of, needs_gffread, stringtie, write
from helpers import cli, refusal, rows

NO_ORF = "CTAATTAG" * 1000
ORF = "ATG" + "GCC" * 98 + "TAA"


def coding_gene(model):
    return stringtie(model, ' gene_type "protein_coding";')


def shifted(genome, contigs=None):
    return {name: "ACG" * (name in (contigs or genome)) + s for name, s in genome.items()}


@pytest.fixture(scope="module")
def embedded(example):
    return embed(example)


def test_another_assembly_is_refused_unless_any_splice_sites_will_do(tmp_path, embedded):
    genome, models = shifted(embedded[0]), embedded[1]
    annotation, path = write(tmp_path, genome, lines_of(models))
    with pytest.raises(lncfast.InputError, match=r"different assemblies.*--any-splice-sites"):
        lncfast.predict(annotation, genome=path)
    table = lncfast.read_records(annotation, genome=path, any_splice_sites=True)
    assert list(table["sequence"]) == [model.spliced(genome) for model in models]


def test_each_command_takes_any_splice_sites(tmp_path, embedded):
    annotation, genome = write(tmp_path, shifted(embedded[0]), lines_of(embedded[1]))
    predict = ["predict", annotation, "--genome", genome]
    assert len(rows(cli(*predict, "--any-splice-sites").stdout)) == len(embedded[1])
    train = ["train", "--annotation", annotation, "--genome", genome, "-o", tmp_path / "m", "-q"]
    assert "different assemblies" in refusal(*train)
    # The genome is accepted, and the lack of biotypes is what stops the training.
    assert "no transcript has a CDS" in refusal(*train, "--any-splice-sites")


def test_one_chromosome_of_another_assembly_is_refused_or_if_small_doubted(tmp_path):
    genome = shifted(dict.fromkeys("abc", ("A" * 10 + "GT" + "C" * 26 + "AG") * 101), ["b"])

    def paths(introns):
        exons = [(40 * n + 1, 40 * n + 10) for n in range(introns + 1)]
        return write(tmp_path, genome, lines_of([Model(c, c, c, "+", exons) for c in genome]))

    annotation, path = paths(100)
    assert '0 of 100 introns checked on "b"' in refusal("predict", annotation, "--genome", path)
    annotation, path = paths(30)
    assert (
        b'0 of 30 introns checked on "b"'
        in cli("predict", annotation, "--genome", path, "-q").stderr
    )


@pytest.mark.parametrize(
    ("intron", "count", "is_refused"),
    [
        ("CC" + "A" * 30 + "CC", 20, True),
        ("CC" + "A" * 30 + "CC", 19, False),
        ("CC" + "N" * 30 + "CN", 50, False),
        ("CCCC", 50, False),
        *(
            (f"{ends[:2]}{'A' * 30}{ends[2:]}", 50, False)
            for ends in ("guag", "GCAG", "ATAC", "CTAC")
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*only 0 of 19")
def test_only_many_introns_of_known_bases_refuse_a_genome(tmp_path, intron, count, is_refused):
    period = 10 + len(intron)
    exons = [(n * period + 1, n * period + 10) for n in range(count + 1)]
    isoforms = [Model(f"t{n}", "g", "c", "+", exons) for n in range(3)]
    annotation, genome = write(tmp_path, {"c": ("A" * 10 + intron) * 60}, lines_of(isoforms))
    if is_refused:
        with pytest.raises(lncfast.InputError, match="only 0 of 20 introns"):
            lncfast.read_records(annotation, genome=genome)
    else:
        assert len(lncfast.read_records(annotation, genome=genome)) == 3


def test_a_reference_of_another_assembly_is_refused(tmp_path, embedded):
    genome, models = embedded
    known = [m._replace(exons=[(a + 3, b + 3) for a, b in m.exons]) for m in models]
    reference, _ = write(tmp_path, genome, lines_of(known, coding_gene), "known")
    annotation, genome = write(tmp_path, genome, lines_of(models))
    with pytest.raises(lncfast.InputError, match=r"known: only .* use a reference for this genome"):
        lncfast.predict(annotation, genome=genome, reference=reference)


def test_a_real_genome_is_refused_once_it_is_shifted(shared, tmp_path):
    title, letters = gzip.decompress((shared / "pipelines/fly_genome.fa.gz").read_bytes()).split(
        b"\n", 1
    )
    (tmp_path / "genome.fa").write_bytes(title + b"\nACGTACG" + letters)
    with pytest.raises(lncfast.InputError, match="different assemblies"):
        lncfast.predict(shared / "pipelines/fly_flybase.gtf.gz", genome=tmp_path / "genome.fa")


def placed(folder, genome, models, reference_lines):
    """Each transcript's position and nearest gene, and the warnings."""
    reference, _ = write(folder, genome, reference_lines, "known")
    annotation, genome = write(folder, genome, lines_of(models))
    done = cli("predict", annotation, "--genome", genome, "--reference", reference, "-q")
    return [(r["position"], r["nearest_gene"]) for r in rows(done.stdout)], done.stderr.decode()


def one_on_each(contigs):
    return [Model(f"t{name}", f"g{name}", name, "+", [(1, 300)]) for name in contigs]


def test_other_spellings_of_contigs_are_matched(tmp_path):
    names = {
        "chr1": "chr1",
        "chr2": "2",
        "3": "Chr03",
        "chrM": "MT",
        "chrUn_KI270302v1": "KI270302.1",
    }
    known = lines_of(one_on_each(names.values()), coding_gene)
    found, warnings = placed(tmp_path, dict.fromkeys(names, NO_ORF), one_on_each(names), known)
    assert found == [("sense-overlapping", f"g{name}") for name in names.values()]
    assert "4 contigs" in warnings and '"2" for "chr2"' in warnings


@pytest.mark.parametrize(
    ("genome", "theirs", "expected"),
    [
        (["chr2"], ["NC_000002.12"], "unknown"),
        (["chr2"], ["2", "Chr2"], "unknown"),
        (["chr2", "2"], ["2"], "intergenic"),
        (["chr2"], [], "intergenic"),
    ],
)
def test_intergenic_needs_grounds(tmp_path, genome, theirs, expected):
    genome = dict.fromkeys(["chr1", *genome], NO_ORF)
    known = lines_of(one_on_each(["chr1", *theirs]), coding_gene)
    found, warnings = placed(tmp_path, genome, one_on_each(["chr1", "chr2"]), known)
    assert found == [("sense-overlapping", "gchr1"), (expected, "NA")]
    assert expected in warnings and '"chr2"' in warnings


def thick(name, start, end, thick_start, thick_end):
    return f"c\t{start}\t{end}\t{name}\t0\t+\t{thick_start}\t{thick_end}"


def test_a_row_that_is_all_thick_codes_only_if_it_is_an_orf(tmp_path):
    genome = {"c": NO_ORF[:3000] + ORF + NO_ORF}
    known = [thick("lnc", 0, 300, 0, 300), thick("orf", 3000, 3300, 3000, 3300)]
    models = one_on_each("c")
    assert placed(tmp_path, genome, models, known)[0] == [("intergenic", "orf")]
    # Where other rows are marked as non-coding, the thick part is meant.
    marked = [*known, thick("other", 5000, 5300, 5300, 5300)]
    assert placed(tmp_path, genome, models, marked)[0] == [("sense-overlapping", "lnc")]
    reference, genome = write(tmp_path, genome, known[:1], "known")
    with pytest.raises(lncfast.InputError, match="whole BED row"):
        lncfast.predict(tmp_path / "in.gtf", genome=genome, reference=reference)


@needs_gffread
@pytest.mark.parametrize("layout", [["--bed"], ["-T"], []])
def test_each_layout_of_gffread_is_the_same_reference(tmp_path, layout):
    mrna = Model("m", "coding", "c", "+", [(1001, 1300)])
    lncrna = Model("l", "lnc", "c", "+", [(1, 300)])
    lines = [*stringtie(lncrna), *stringtie(mrna), *mrna.rows("CDS", mrna.ids)]
    source, _ = write(tmp_path, {}, lines, "source.gtf")
    done = subprocess.run(["gffread", source, *layout], check=True, capture_output=True, text=True)
    found, _ = placed(tmp_path, {"c": NO_ORF}, [lncrna], done.stdout.splitlines())
    assert found == [("intergenic", "coding")]


@pytest.mark.parametrize(("strand", "mark"), [("+", ";exception=trans-splicing"), ("-", "")])
def test_the_gap_in_a_trans_spliced_gene_is_no_intron(tmp_path, strand, mark):
    first = Model("t", "g", "c", "+", [(1, 100), (501, 600)])
    second = Model("t", "g", "c", strand, [(7001, 7100)])
    known = [
        *(piece.row("gene", piece.span, f"ID=g{mark}") for piece in (first, second)),
        first._replace(strand="?").row("mRNA", (1, 7100), f"ID=t;Parent=g{mark}"),
        *(row for piece in (first, second) for row in piece.rows("CDS", "Parent=t")),
    ]
    spans = [(201, 400), (3001, 3300), (7001, 7300)]
    models = [Model(f"t{n}", f"g{n}", "c", "+", [span]) for n, span in enumerate(spans)]
    last = "sense-overlapping" if strand == "+" else "antisense"
    for lines, inner in ((known, "intronic"), (known[2:], "intergenic")):
        found, _ = placed(tmp_path, {"c": NO_ORF}, models, lines)
        assert [position for position, _ in found] == [inner, "intergenic", last]


def test_a_gene_s_row_marks_it_and_a_pseudogene_s_cds_does_not(tmp_path):
    near, far = (Model(f"t{n}", f"g{n}", "c", "+", [(n, n + 299)]) for n in (1, 5001))
    known = [
        near.row("pseudogene", near.span, "ID=g1"),
        near.row("CDS", near.span, "Parent=g1;pseudo=true"),
        far.row("gene", far.span, 'gene_id "g5001"; gene_biotype "protein_coding";'),
        *stringtie(far),
    ]
    assert placed(tmp_path, {"c": NO_ORF}, [near], known)[0] == [("intergenic", "g5001")]
