"""Files as they really come give the clean table, or one line that names the cause."""

import bz2
import gzip
import io
import lzma
import os
import random
import struct
import tarfile
import threading
import zipfile
from compression import zstd
from functools import partial

import pytest
from Bio import SeqIO, bgzf
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import lncfast
from helpers import cli, fasta, refusal, rows
from limits import cap_memory
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job

LIMIT = 10_000_000


@pytest.fixture(scope="module")
def records(example):
    return list(example.items())[:8]


def bgzip(content):
    (packed := io.BytesIO()).close = lambda: None
    with bgzf.BgzfWriter(fileobj=packed) as writer:
        for at in range(0, len(content), 200):
            writer.write(content[at : at + 200])
            writer.flush()
    return packed.getvalue()


def zstd_frame(content):
    return zstd.compress(content, options={zstd.CompressionParameter.checksum_flag: True})


def pzstd(content):
    """As pzstd writes: each frame follows a skippable one that holds its size."""
    frame = zstd_frame(content)
    return struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame


def zstd_long(content):
    """As `zstd --long=31` writes from a pipe, where it cannot narrow its window to the content."""
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.checksum_flag: True})
    frame = bytearray(packer.compress(content) + packer.flush())
    frame[5] = (31 - 10) << 3
    with pytest.raises(zstd.ZstdError, match="too much memory"):
        zstd.decompress(frame)
    return bytes(frame)


PACKERS = {
    "gzip": gzip.compress,
    "bgzf": bgzip,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd_frame,
    "pzstd": pzstd,
}


def fastq(records, width=10**6):
    def wrapped(text):
        return "".join(f"{text[at : at + width]}\n" for at in range(0, len(text), width))

    return "".join(f"@{name}\n{wrapped(s)}+\n{wrapped('@' * len(s))}" for name, s in records)


def numbered(records):
    def blocks(s, at):
        return f"{at + 1:9} " + " ".join(s[i : i + 10].lower() for i in range(at, at + 60, 10))

    return "".join(
        "\n".join([f">{name}", *(blocks(s, at) for at in range(0, len(s), 60)), "//\n"])
        for name, s in records
    )


def in_streams(packer, records):
    text = fasta(records).encode()
    return b"".join(map(packer, (text[:1001], b"", text[1001:5000], text[5000:])))


def zero_padded(packer, records):
    """Two archives, each filled up to a tape's block, and joined."""
    halves = (packer(fasta(half).encode()) for half in (records[:3], records[3:]))
    return b"".join(packed + bytes(-len(packed) % 10240 + 1) for packed in halves)


FORMS = {
    "one line": lambda r: fasta(r, 10**6),
    "one column": lambda r: fasta(r, 1),
    "crlf": lambda r: fasta(r).replace("\n", "\r\n"),
    "cr": lambda r: fasta(r).replace("\n", "\r"),
    "byte-order mark": lambda r: fasta(r).encode("utf-8-sig"),
    "joined marks": lambda r: b"".join(fasta([one]).encode("utf-8-sig") for one in r),
    "utf-16": lambda r: fasta(r).replace("\n", "\r\n").encode("utf-16"),
    "utf-16 gzip": lambda r: gzip.compress(f"\ufeff{fasta(r)}".encode("utf-16-be")),
    "blank lines": lambda r: "\n \n" + fasta(r).replace("\n", "\n\n"),
    "no final newline": lambda r: fasta(r).rstrip(),
    "lower-case rna": lambda r: fasta([(n, s.lower().replace("t", "u")) for n, s in r]),
    "trailing blanks": lambda r: fasta(r).replace("\n", " \t\n"),
    "indented": lambda r: "  " + fasta(r).replace("\n", "\n  "),
    "space before ids": lambda r: fasta(r).replace(">", "> "),
    "no-break spaces": lambda r: fasta([(n, s.replace("GG", "G\xa0G")) for n, s in r]),
    "aligned": lambda r: fasta([(n, s.replace("CA", "C--.A")) for n, s in r]),
    "comments": lambda r: ";a > b\n" + fasta([(f"{n}\n;note", s) for n, s in r]),
    "numbered blocks": numbered,
    "latin-1 titles": lambda r: fasta([(f"{n} café >x", s) for n, s in r]).encode("latin-1"),
    "fastq": fastq,
    "wrapped fastq": lambda r: fastq(r, 70).replace("\n", "\r\n"),
    "gzip after bgzf": lambda r: (
        bgzip(fasta(r[:3]).encode()) + gzip.compress(fasta(r[3:]).encode())
    ),
    **{f"{name} streams": partial(in_streams, packer) for name, packer in PACKERS.items()},
    **{f"{name} padded": partial(zero_padded, packer) for name, packer in PACKERS.items()},
    "zstd --long": lambda r: zstd_long(fasta(r).encode()),
    "biomart's closing stamp": lambda r: fasta(r) + "[success]\n",
}


def saved(folder, content, name="input.fa"):
    (path := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def table_text(path, chunk_bytes=None, threads=None):
    pieces = Job(path, Prediction(), threads, chunk_bytes=chunk_bytes).pieces(as_text=True)
    return b"".join(content for piece in pieces for _, content in piece.streams)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_table_wherever_chunks_end(records, tmp_path, form):
    expected = table_text(saved(tmp_path, fasta(records), "clean.fa"))
    assert expected.count(b"\n") == len(records)
    path, choose = saved(tmp_path, FORMS[form](records)), random.Random(form)
    for chunk_bytes in (None, 1, *(choose.randrange(2, 5000) for _ in range(4))):
        assert table_text(path, chunk_bytes, choose.randint(1, 4)) == expected


def test_standard_input_and_named_pipes_read_like_files(records, tmp_path):
    text = fasta(records).encode()
    expected = cli("predict", saved(tmp_path, text)).stdout
    assert cli("predict", "-", input=gzip.compress(text)).stdout == expected
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[text], daemon=True).start()
    assert cli("predict", pipe).stdout == expected


def test_ids_are_untouched_and_duplicates_kept(records, tmp_path):
    ids = [
        b"tx#2'b",
        b"gi|12|ref|NM_3.1|",
        b"=1+1",
        b"<b>x</b>",
        b"caf\xe9",
        b'"q',
        b"a",
        b"a",
        b"",
    ]
    path = saved(tmp_path, b"".join(b">%s\nACGTTGCA\n" % name for name in ids))
    assert [line.split(b"\t")[0] for line in cli("predict", path).stdout.splitlines()[1:]] == ids
    assert [name.encode(errors="surrogateescape") for name in lncfast.predict(path).id] == ids


def test_records_with_nothing_to_judge_are_unscored(records, tmp_path):
    mrna = records[0][1]
    dotted = "".join(mrna[at : at + 99] + "RYSWKMBDHVN"[at % 11] for at in range(0, 1100, 100))
    given = {"hollow": "", "gap": "N" * 300 + "ACGT" * 20, "iupac": dotted, "last": ""}
    done = cli("predict", saved(tmp_path, fasta(given)))
    assert [
        (r["label"], r["length"], r["coding_probability"] == "NA") for r in rows(done.stdout)
    ] == [
        ("unscored", "0", True),
        ("unscored", "380", True),
        ("coding", "1100", False),
        ("unscored", "0", True),
    ]
    assert b"3 unscored" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "Sequence unavailable",
        "No UTR is annotated for this transcript",
        "SEQUENCEUNAVAILABLE",
        "No UTR is annotated \r\nfor this transcript\r\n",
    ],
)
def test_biomarts_placeholders_are_empty_records(records, tmp_path, words):
    mrna = records[0][1]
    expected = table_text(saved(tmp_path, fasta({"a": "", "b": mrna, "c": ""})))
    assert expected.count(b"\t0\tunscored") == 2
    path = saved(tmp_path, f">a\n{words}\n>b\n{mrna}\n>c\n{words}\n[success]\n")
    assert table_text(path) == table_text(path, chunk_bytes=3) == expected
    assert table_text({"a": words, "b": mrna, "c": words}) == expected


@pytest.mark.parametrize("contig", ["BZ1", "BZh9", "BZh91AY", "P*M"])
def test_text_that_starts_like_an_archive_is_text(records, tmp_path, contig):
    genome = saved(tmp_path, fasta({contig: records[0][1]}))
    bed = saved(tmp_path, f"{contig}\t100\t400\tt\t0\t+\n", "a.bed")
    assert [r["length"] for r in rows(cli("predict", bed, "--genome", genome).stdout)] == ["300"]


@pytest.mark.parametrize(
    "content", [b"", b"\n \n", b"\xef\xbb\xbf", gzip.compress(b""), bgzip(b"")]
)
def test_an_empty_file_gives_the_header_and_a_note(tmp_path, content):
    done = cli("predict", saved(tmp_path, content))
    assert done.stdout.startswith(b"id\tlength\tlabel\t")
    assert done.stdout.count(b"\n") == 1
    assert b"empty" in done.stderr


def by_biopython(layout):
    record = SeqRecord(Seq("ATGGCCAAGTAA"), "X1", "X1", annotations={"molecule_type": "DNA"})
    SeqIO.write([record], text := io.StringIO(), layout)
    return text.getvalue()


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.fa", text)
    return packed.getvalue()


def tarred(text):
    (member := tarfile.TarInfo("a.fa")).size = len(text)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


OTHER_FORMATS = {
    **{
        name: (by_biopython(name.lower()), "seqret")
        for name in ("GenBank", "EMBL", "Stockholm", "Clustal", "NEXUS", "PHYLIP")
    },
    "SAM": ("r\t0\tc\t1\t60\t4M\t*\t0\t0\tACGT\tIIII\n", "samtools fasta"),
    "2bit": (gzip.compress(struct.pack("<IIII", 0x1A412743, 0, 0, 0)), "the file itself"),
    "VCF": ("##fileformat=VCFv4.2\n", "transcripts"),
    "zip": (zipped(">a\nACGT\n"), "unpack"),
    "tar": (tarred(">a\nACGT\n"), "unpack"),
    "inside an archive": (gzip.compress(gzip.compress(b">a\nACGT\n")), "decompress"),
    "web page": ("<!DOCTYPE html>\n<html\n>404</html>\n", "download"),
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_a_well_known_format_is_named_with_a_way_to_fasta(tmp_path, name):
    content, remedy = OTHER_FORMATS[name]
    with pytest.raises(lncfast.InputError, match=f"line 1: this is .*{name}.*; .*{remedy}"):
        lncfast.predict(saved(tmp_path, content))


def test_numbers_are_no_sequence_in_memory_either():
    with pytest.raises(lncfast.InputError, match="numbers, not bases"):
        lncfast.predict({"r1": "40 40 38 12"})


BAD = {
    "qualities": (">r1\n40 40 38 12\n", "line 1", ".qual"),
    "reactivities": (">a\nACGT\n>b\n0.12 -0.05 NA 1.30\n", "line 3", "numbers"),
    "colour space": (">r1\nT0123012301230123\n", "line 1", "colour-space"),
    "colour-space fastq": ("@r1\nT01230123\n+\nIIIIIIIII\n", "line 1", "colour-space"),
    "genbank after fasta": (">a\nACGT\n" + by_biopython("genbank"), "line 3", "GenBank"),
    "placeholder after bases": (">a\nACGT\nSequence unavailable\n", "line 3", "'e'"),
    "protein": (">ok\nACGT\n>p1 x\nMKVLAAGIVPEQLLSS*\n", "line 4", "protein"),
    "gtf": ('chr1\tx\texon\t1\t90\t.\t+\t.\tgene_id "g";\n', "line 1", "--genome"),
    "gff3": ("##gff-version 3\nc\t.\tgene\t1\t9\t.\t+\t.\tID=g\n", "line 1", "--genome"),
    "bed": ("chr1\t0\t90\tt\n", "line 1", "--genome"),
    "no title": ("\nACGTACGT\n", "line 2", "title line"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "line 1", "binary"),
    "sam": ("@HD\tVN:1.6\n@SQ\tSN:c\tLN:9\n", "line 2", "samtools"),
    "glued": (">a\nACGT\nACGT>b\nACGT\n", "line 3", "newline"),
    "stray character": (">a\r\nACGT\r\nAC?GT\r\n", "line 3", "'?'"),
    "zeroed block": (b">a\nACGT\nAC\0\0\0\0", "line 3", "binary"),
    "fastq cut short": ("@a\nACGT\n+\nIIII\n@b\nACGT\n+\nII", "line 5", "cut short"),
    "fastq uneven": ("@a\nACGT\n+\nII\n@bcd\nACGT\n+\nIIII\n", "line 1", "differ"),
    "long title": (">" + "x" * 100_001 + "\nACGT\n", "line 1", "100000"),
}


@pytest.mark.parametrize("kind", BAD)
def test_bad_input_is_named_with_its_place_and_remedy(tmp_path, kind):
    content, place, cause = BAD[kind]
    path = saved(tmp_path, content)
    line = refusal("predict", path, "-o", tmp_path / "out.tsv")
    assert f"{path}, {place}:" in line
    assert cause in line.partition(place)[2]
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(lncfast.InputError, match=place):
        table_text(path, chunk_bytes=3)


@pytest.mark.parametrize("packer", PACKERS)
def test_a_cut_or_damaged_archive_is_never_read_as_whole(records, tmp_path, packer):
    packed, choose = PACKERS[packer](fasta(records).encode()), random.Random(0)
    # 28 bytes are BGZF's closing block, without which each block is still whole gzip.
    for end in (
        len(packed) - 1,
        len(packed) - 28,
        2,
        10,
        *choose.sample(range(20, len(packed)), 9),
    ):
        with pytest.raises(lncfast.InputError, match="cut short" if end > 2 else "input.fa"):
            lncfast.predict(saved(tmp_path, packed[:end]))
    damaged = packed[:60] + bytes(8) + packed[68:]
    assert "input.fa" in refusal("predict", saved(tmp_path, damaged))


@pytest.mark.parametrize("packer", PACKERS)
def test_padding_hides_neither_a_cut_nor_what_follows_it(records, tmp_path, packer):
    packed = PACKERS[packer](fasta(records).encode())
    for content in (packed[:-28] + bytes(512), packed + bytes(512) + b">lost\nACGTACGTACGT\n"):
        with pytest.raises(lncfast.InputError, match="cut short"):
            lncfast.predict(saved(tmp_path, content))


def test_missing_files_and_folders_are_refused_before_any_work(records, tmp_path):
    good = saved(tmp_path, fasta(records))
    done = cli("predict", good, tmp_path / "absent.fa", status=1)
    assert (done.stdout, done.stderr.count(b"absent.fa: no such file")) == (b"", 1)
    assert "folder" in refusal("predict", tmp_path)
    with pytest.raises(FileNotFoundError):
        lncfast.predict("absent.fa")


def test_the_longest_record_is_read_and_one_more_base_is_not(tmp_path):
    longest = "ACGGT" * (LIMIT // 5)
    assert lncfast.predict(saved(tmp_path, fasta({"a": longest}))).length[0] == LIMIT
    with pytest.raises(lncfast.InputError, match="genome"):
        lncfast.predict({"a": longest + "C"})


@pytest.mark.parametrize("start", [b">chr1\n", b"@chr1\n"])
def test_a_chromosome_is_refused_under_a_memory_cap(tmp_path, start):
    gigabyte = gzip.compress(start) + gzip.compress((b"ACGT" * 15 + b"\n") * 2**14) * 1000
    line = refusal("predict", saved(tmp_path, gigabyte), "--threads", 2, preexec_fn=cap_memory)
    assert '"chr1" is longer' in line
    assert "genome" in line


def test_a_plain_chromosome_is_refused_at_its_line(tmp_path):
    path = saved(tmp_path, b">a\nACGT\n>chr1\n" + b"ACGTN" * (LIMIT * 4))
    assert 'line 3: record "chr1" is longer' in refusal("predict", path)


def test_the_shared_awkward_files_give_the_clean_table(shared):
    folder = shared / "awkward"
    cases = [line.split("\t") for line in (folder / "cases.tsv").read_text().splitlines()]
    same = [name for name, result in cases if result.startswith("same table as clean.fa")]
    same.remove("glued_files.fa")
    assert len(same) > 15
    assert {table_text(folder / name) for name in same} == {table_text(folder / "clean.fa")}


@pytest.mark.parametrize("case", ["sequence-unavailable/a.fa", "zero-padded-gzip/a.fa.gz"])
def test_the_shared_cases_of_sequence_files_have_their_lengths(shared, case):
    cases = {row["case"]: row for row in rows((shared / "cases/cases.tsv").read_bytes())}
    lengths = sorted(lncfast.predict(shared / "cases" / case).length)
    assert ",".join(map(str, lengths)) == cases[case.split("/")[0]]["lengths"]
