"""Which rows make which transcripts, in the files of many sources."""

import re

import pytest

import lncfast
from annotations import write
from helpers import cli, rows

pytestmark = pytest.mark.filterwarnings("ignore::lncfast.LncfastWarning")
GENOME = dict.fromkeys(("c", "d", "a|b"), "ACCTGA" * 500)


def lines_of(text):
    """Expands rows of `type start end attributes`, which may begin with `contig:strand:phase`."""
    for line in map(str.strip, text.strip().splitlines()):
        if line.startswith(("#", ">")) or " " not in line:
            yield line
            continue
        place = "c:+:."
        if line.split()[0].count(":") == 2:
            place, line = line.split(" ", 1)
        contig, strand, phase = place.split(":")
        kind, start, end, attributes = line.split(" ", 3)
        yield "\t".join([contig, "x", kind, start, end, ".", strand, phase, attributes])


def found(folder, lines):
    annotation, genome = write(folder, GENOME, lines)
    table = lncfast.predict(annotation, genome=genome)
    return sorted(
        map("{} {} {}".format, table["id"], table["gene_id"], table["length"], strict=True)
    )


IN_ANY_ORDER = {
    "TAIR10": (
        """gene 1 300 ID=g
        mRNA 1 300 ID=t;Parent=g
        protein 11 290 ID=t-Protein;Derives_from=t
        exon 1 100 Parent=t
        exon 201 300 Parent=t
        CDS 11 100 Parent=t,t-Protein;
        CDS 201 290 Parent=t,t-Protein;
        transposable_element_gene 501 600 ID=te
        mRNA_TE_gene 501 600 ID=te.1;Parent=te
        exon 501 600 Parent=te.1""",
        ["t g 200", "te.1 te 100"],
    ),
    "a protein without a row": (
        """mRNA 1 100 ID=t
        CDS 1 99 Parent=p,t""",
        ["t t 99"],
    ),
    "a CDS of the protein alone": (
        """mRNA 1 300 ID=t
        polypeptide 1 300 ID=p;Derives_from=t
        CDS 1 100 Parent=p
        CDS 201 300 Parent=p""",
        ["t t 200"],
    ),
    "accessions": (
        """SO:0000178 1 900 ID=o
        SO:0000704 1 400 ID=g;Parent=o
        SO:0000234 1 400 ID=t;Parent=g
        SO:0000147 1 100 Parent=t
        SO:0000200 201 300 Parent=t
        SO:0000205 301 400 Parent=t
        SO:0001621 1 50 ID=u;Parent=g
        SO:0000147 1 50 Parent=u
        SO:0000253 801 870 ID=trna;Parent=o""",
        ["t g 300", "trna trna 70", "u g 50"],
    ),
    "types of any name": (
        """chromosome 1 3000 ID=c
        locus 1 300 ID=g;Parent=c
        transcript_region 1 300 ID=t;Parent=g
        five_prime_coding_exon 1 100 Parent=t
        interior_exon 201 300 Parent=t
        TF_binding_site 1 9 ID=site;Parent=g
        conserved_segment 1 9 ID=s
        stop_codon 298 300 Parent=cds1""",
        ["t g 200"],
    ),
    "escapes": (
        """a%7Cb:+:. gene 1 300 ID=g%3B1
        a|b:+:. mRNA 1 300 Note="5;ID=t%2c1%09x;Parent=g%3b1
        a%7cb:+:. exon 1 100 Parent=t%2C1%09x""",
        ["t,1_x g;1 100"],
    ),
    "a transcript on several rows": (
        """gene 1 300 ID=g
        lnc_RNA 1 100 ID=t;Parent=g
        lnc_RNA 201 300 ID=t;Parent=g
        CDS 501 560 ID=p
        CDS 601 660 ID=p""",
        ["p p 120", "t g 200"],
    ),
    "parents that are ancestors too": (
        """gene 1 300 ID=g;Parent=o
        operon 1 300 ID=o
        mRNA 1 300 ID=t;Parent=o,g
        exon 1 100 Parent=t,g
        exon 201 300 Parent=g,t
        CDS 11 100 ID=cds;Parent=g""",
        ["t g 200"],
    ),
    "Prokka and barrnap": (
        """gene 1 90 ID=p_gene
        mRNA 1 90 ID=p_mRNA
        CDS 1 90 ID=p;Parent=p_gene,p_mRNA
        CDS 101 160 ID=q
        tRNA 201 270 ID=r
        rRNA 301 400 Name=5S_rRNA
        repeat_region 1 50 note=CRISPR""",
        ["c:301-400 c:301-400 100", "p_mRNA p_gene 90", "q q 60", "r r 70"],
    ),
    "CDS rows straight under genes": (
        """gene 1 300 ID=one
        CDS 1 90 ID=a;Parent=one
        gene 401 700 ID=two
        CDS 401 490 ID=b;Parent=two
        CDS 611 700 ID=b;Parent=two
        CDS 401 520 ID=c;Parent=two
        gene 801 1000 ID=parts
        c:+:0 CDS 801 840 ID=d1;Parent=parts
        c:+:2 CDS 951 1000 ID=d2;Parent=parts""",
        ["b two 180", "c two 120", "one one 90", "parts parts 90"],
    ),
    "an ID for each CDS row of an mRNA": (
        """mRNA 1 300 ID=t
        CDS 1 90 ID=t.1;Parent=t
        CDS 211 300 ID=t.2;Parent=t""",
        ["t t 180"],
    ),
    "parts beside exons": (
        """UTR 1 50 Parent=t
        exon 101 200 Parent=t
        exon 301 400 Parent=t
        CDS 101 420 Parent=t
        stop_codon 421 423 Parent=t""",
        ["t t 273"],
    ),
    "introns alone": (
        """tRNA 1 100 ID=t
        intron 41 60 Parent=t""",
        ["t t 80"],
    ),
    "a cycle": (
        """mRNA 1 100 ID=t;Parent=g
        gene 1 100 ID=g;Parent=t
        exon 1 100 Parent=t""",
        ["t g 100"],
    ),
    "MAKER's evidence": (
        """expressed_sequence_match 1 300 ID=m
        match_part 1 300 Parent=m
        cDNA_match 1 300 ID=n
        exon 1 100 Parent=t""",
        ["t t 100"],
    ),
    "alignments alone": (
        """cDNA_match 1 100 ID=a;Target=x 1 100
        cDNA_match 201 300 ID=a;Target=x 101 200
        EST_match 1 300 ID=b;Gap=M50 D2 M48 I3 D100 M100
        match 1 300 ID=c
        match_part 1 50 ID=c1;Parent=c
        match_part 251 300 ID=c2;Parent=c
        protein_match 1 300 ID=d
        match_part 1 50 Parent=d""",
        ["a a 200", "b b 200", "c c 100"],
    ),
    "CDS rows without ids": (
        """CDS 1 90 product=a
        CDS 101 160 product=a""",
        ["c:1-90 c:1-90 90", "c:101-160 c:101-160 60"],
    ),
    "BRAKER": (
        """gene 1 300 g1
        transcript 1 300 g1.t1
        initial 1 100 transcript_id "file_1_g1.t1"; gene_id "file_1_g1";
        intron 101 200 transcript_id "file_1_g1.t1"; gene_id "file_1_g1";
        terminal 201 300 transcript_id "file_1_g1.t1"; gene_id "file_1_g1";
        transcript 501 590 g2.t1
        mRNA 501 590 transcript_id "g2.t1"; gene_id "g2";
        CDS 501 590 transcript_id "g2.t1"; gene_id "g2";""",
        ["file_1_g1.t1 file_1_g1 200", "g2.t1 g2 90"],
    ),
    "isoforms that do not overlap": (
        """exon 1 100 gene_id "g"; transcript_id "t";
        exon 201 250 gene_id "g"; transcript_id "u";""",
        ["t g 100", "u g 50"],
    ),
}

IN_THIS_ORDER = {
    "one id for a gene and its mRNA": (
        """gene 1 300 ID=g
        mRNA 1 300 ID=g;Parent=g
        exon 1 100 Parent=g
        exon 201 300 Parent=g""",
        ["g g 200"],
    ),
    "a sorted transcript on two rows": (
        """gene 1 300 ID=g
        mRNA 1 100 ID=t;Parent=g
        exon 1 100 Parent=t
        mRNA 201 300 ID=t;Parent=g
        exon 201 300 Parent=t""",
        ["t g 200"],
    ),
    "joined GFF3 without headers": (
        """gene 1 100 ID=g
        mRNA 1 100 ID=t;Parent=g
        exon 1 100 Parent=t
        gene 201 250 ID=g
        mRNA 201 250 ID=t;Parent=g
        exon 201 250 Parent=t""",
        ["t g 100", "t_dup1 g_dup1 50"],
    ),
    "closed features": (
        """tRNA 1 70 ID=t
        ###
        tRNA 201 280 ID=t
        ###
        exon 201 280 Parent=t""",
        ["t t 70", "t_dup1 t_dup1 80"],
    ),
    "joined after FASTA": (
        f"""exon 1 100 Parent=t
        ##FASTA
        >c\tand more
        {"ACGT" * 600_000}
        exon 201 250 Parent=t""",
        ["t t 100", "t_dup1 t_dup1 50"],
    ),
    "genes joined to their exons": (
        """##gff-version 3
        mRNA 1 300 ID=t;Parent=g
        ##gff-version 3
        exon 1 100 Parent=t
        exon 201 300 Parent=t""",
        ["t g 200"],
    ),
    "joined samples, sorted by type": (
        """transcript 1 100 gene_id "g"; transcript_id "t";
        transcript 201 250 gene_id "g"; transcript_id "t";
        exon 1 100 gene_id "g"; transcript_id "t";
        exon 201 250 gene_id "g"; transcript_id "t";""",
        ["t g 100", "t_dup1 g_dup1 50"],
    ),
    "joined samples that overlap, sorted by place": (
        """transcript 1 300 gene_id "g"; transcript_id "t";
        exon 1 100 gene_id "g"; transcript_id "t";
        transcript 51 300 gene_id "g"; transcript_id "t";
        exon 51 100 gene_id "g"; transcript_id "t";
        exon 201 300 gene_id "g"; transcript_id "t";
        exon 251 300 gene_id "g"; transcript_id "t";""",
        ["t g 0", "t_dup1 g 0"],
    ),
    "joined samples with one gene id": (
        """exon 1 100 gene_id "g"; transcript_id "g.1";
        # StringTie version 3.0.0
        exon 201 250 gene_id "g"; transcript_id "g.2";""",
        ["g.1 g 100", "g.2 g_dup1 50"],
    ),
    "exon numbers that start again": (
        """c:-:. exon 1 100 gene_id "g"; transcript_id "t"; exon_number 2;
        c:-:. exon 201 300 gene_id "g"; transcript_id "t"; exon_number 1;
        c:-:. CDS 201 290 gene_id "g"; transcript_id "t"; exon_number 1;
        c:-:. exon 501 550 gene_id "g"; transcript_id "t"; exon_number 2;
        c:-:. exon 601 650 gene_id "g"; transcript_id "t"; exon_number 1;""",
        ["t g 200", "t_dup1 g_dup1 100"],
    ),
    "NCBI's organelles": (
        """exon 1 70 gene_id ""; transcript_id "u"; exon_number "1";
        CDS 101 187 gene_id ""; transcript_id "u"; protein_id "a";
        stop_codon 188 190 gene_id ""; transcript_id "u"; protein_id "a";
        CDS 201 260 gene_id ""; transcript_id "u"; protein_id "b";""",
        ["u u 70", "u_dup1 u_dup1 90", "u_dup2 u_dup2 60"],
    ),
    "a suffix that is taken": (
        """exon 1 100 gene_id "g"; transcript_id "t";
        d:+:. exon 1 50 gene_id "g"; transcript_id "t";
        exon 201 220 gene_id "h"; transcript_id "t_dup1";""",
        ["t g 100", "t_dup1 h 20", "t_dup2 g_dup1 50"],
    ),
}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("case", IN_ANY_ORDER)
def test_rows_in_any_order(tmp_path, case, step):
    text, expected = IN_ANY_ORDER[case]
    assert found(tmp_path, list(lines_of(text))[::step]) == expected


@pytest.mark.parametrize("case", IN_THIS_ORDER)
def test_ids_that_come_again(tmp_path, case):
    text, expected = IN_THIS_ORDER[case]
    assert found(tmp_path, lines_of(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c 0  100 t 0 +", ["t t 100"]),
        ("c\t0\t100 t 0 +", ["t t 100"]),
        ("c 0 300 t 0 + 0 0 0 2 100,100, 0,200,", ["t t 200"]),
        ("c some organism\t0\t100\tt", ["t t 100"]),
        ("c\t0\t100\tt\t0\t.\t5.5\t3.1\t-1\t50", ["t t 100"]),
        ("c\t0\t100\tt\t0\t+\tx\ty\tz\t4\t5\t6", ["t t 100"]),
        ("c\t0\t100\tt\t0\t+\t0\t100\t0\tnote", ["t t 100"]),
        ("c\t0\t100\tt\t0\t+\t0\t100\t0,0,0\t1\t100,\t0,\tgeneID=g;gene_name=G", ["t g 100"]),
        ('c\t0\t100\tt\t.\t+\tx\ttranscript\t.\tgene_id "g";', ["t g 100"]),
        (
            "c\t0\t300\tg\t.\t+\tx\tgene\t.\tID=g\n"
            "c\t0\t300\tt\t.\t+\tx\tmRNA\t.\tID=t;Parent=g\n"
            "c\t0\t100\t.\t.\t+\tx\texon\t.\tParent=t\n"
            "c\t200\t300\t.\t.\t+\tx\texon\t.\tParent=t",
            ["t g 200"],
        ),
    ],
)
def test_bed_of_many_tools(tmp_path, text, expected):
    assert found(tmp_path, [text]) == expected


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("exon 1 100 Parent=t\nexon 1 9 grp=e1\nCDS 1 9 src=M", "2 exon or CDS rows .* line 2"),
        ("mRNA 1 300 ID=t\nexon 1 100 Parent=t", '"t", .* cut short'),
        (
            "exon 1 100 Parent=t\nd:+:. exon 1 9 Parent=t",
            '1 transcript id and 1 gene id .* "t_dup1"',
        ),
    ],
)
def test_what_is_skipped_or_changed_is_said_even_with_quiet(tmp_path, text, warning):
    annotation, genome = write(tmp_path, GENOME, lines_of(text))
    done = cli("predict", annotation, "--genome", genome, "-q")
    assert rows(done.stdout)[0]["length"] == "100"
    assert re.search(warning, done.stderr.decode())


def test_gff3_that_ends_inside_a_parent_is_refused(tmp_path):
    lines = lines_of("mRNA 1 300 ID=t12\nexon 1 100 Parent=t12\nexon 201 300 Parent=t12")
    annotation, genome = write(tmp_path, GENOME, lines)
    annotation.write_text(annotation.read_text()[:-2])
    with pytest.raises(lncfast.InputError, match=r"line 3: .* cut short"):
        lncfast.predict(annotation, genome=genome)


def test_the_gtf_repeats_no_id(tmp_path):
    annotation, genome = write(
        tmp_path, GENOME, lines_of(IN_THIS_ORDER["a suffix that is taken"][0])
    )
    cli("predict", annotation, "--genome", genome, "--gtf", tmp_path / "out.gtf")
    heads = [line for line in (tmp_path / "out.gtf").read_text().splitlines() if "label" in line]
    assert [re.findall(r'_id "(.*?)"', head) for head in heads] == [
        ["g", "t"],
        ["g_dup1", "t_dup2", "g", "t"],
        ["h", "t_dup1"],
    ]


def test_real_cases(shared):
    cases = rows((shared / "cases" / "cases.tsv").read_bytes())
    for case in (case for case in cases if "--genome" in case["arguments"]):
        is_error = case["lengths"] == "error"
        folder = shared / "cases" / case["case"]
        done = cli("predict", *case["arguments"].split(), cwd=folder, status=int(is_error))
        table = rows(done.stdout)
        lengths = ",".join(sorted((row["length"] for row in table), key=int))
        assert is_error or lengths == case["lengths"], case
        assert case["genes"] in ("", str(len({row["gene_id"] for row in table}))), case
        assert re.search(case["says"], done.stderr.decode()), case
