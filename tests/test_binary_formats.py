"""BAM reads, 2bit genomes, a genome inside GFF3, and structures below sequences."""

import re
import struct

import pytest
from Bio import SeqIO, bgzf

import lncfast
from annotations import embed, gff3, lines_of, write
from helpers import EXAMPLE, cli, fasta, refusal, reverse_complement

NCRNAS = EXAMPLE.with_name("ncrnas.fa")
UNMAPPED, REVERSE, FIRST_OF_PAIR, SECONDARY, SUPPLEMENTARY = 4, 16, 65, 256, 2048


def bam_record(name, letters, flags=UNMAPPED):
    """As section 4.2 of the SAM specification lays it out."""
    codes = ["=ACMGRSVTWYHKDBN".index(letter) for letter in letters] + [0]
    bases = bytes(high << 4 | low for high, low in zip(codes[::2], codes[1::2], strict=False))
    fixed = struct.pack(
        "<iiBBHHHIiii", -1, -1, len(name) + 1, 0, 0, 0, flags, len(letters), -1, -1, 0
    )
    body = fixed + name.encode() + b"\0" + bases + b"\xff" * len(letters) + b"npC\x07"
    return struct.pack("<I", len(body)) + body


def write_bam(path, records):
    with bgzf.BgzfWriter(path) as file:
        file.write(
            b"BAM\1" + struct.pack("<I", 11) + b"@HD\tVN:1.6\n" + bytes(4) + b"".join(records)
        )
    return path


def write_two_bit(path, genome):
    def blocks(pattern, letters):
        runs = [run.span() for run in re.finditer(pattern, letters)]
        numbers = [len(runs), *(start for start, _ in runs), *(end - start for start, end in runs)]
        return struct.pack(f"<{len(numbers)}I", *numbers)

    index, bodies = b"", b""
    first = 16 + sum(5 + len(name) for name in genome)
    for name, letters in genome.items():
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", first + len(bodies))
        digits = letters.upper().translate(str.maketrans("TCAGN", "01230")) + "000"
        packed = bytes(int(digits[at : at + 4], 4) for at in range(0, len(letters), 4))
        masks = blocks("[Nn]+", letters) + blocks("[a-z]+", letters)
        bodies += struct.pack("<I", len(letters)) + masks + bytes(4) + packed
    path.write_bytes(struct.pack("<4I", 0x1A412743, 0, len(genome), 0) + index + bodies)
    return path


def sequences(source, **options):
    table = lncfast.read_records(source, **options)
    return dict(zip(table["id"], table["sequence"], strict=True))


def test_unaligned_bam_gives_the_table_of_its_reads(tmp_path, example):
    path = write_bam(tmp_path / "reads.bam", [bam_record(*read) for read in example.items()])
    table = cli("predict", EXAMPLE).stdout
    assert (
        cli("predict", path).stdout == cli("predict", "-", input=path.read_bytes()).stdout == table
    )


def test_aligned_bam_gives_each_read_once_as_it_was_sequenced(tmp_path):
    flags = {"back": REVERSE, "mate": FIRST_OF_PAIR, "again": SECONDARY, "part": SUPPLEMENTARY}
    path = write_bam(
        tmp_path / "r.bam", [bam_record(name, "AACGNR", own) for name, own in flags.items()]
    )
    assert sequences(path) == {"back": reverse_complement("AACGNR"), "mate/1": "AACGNR"}
    assert sequences(write_bam(path, [])) == {}


@pytest.mark.parametrize("tail", [bam_record("r", "ACGT" * 9)[:-9], b"\xff" * 40, b"\5\0\0\0short"])
def test_damaged_bam_is_refused(tmp_path, tail):
    path = write_bam(tmp_path / "r.bam", [bam_record("whole", "ACGT"), tail])
    assert "cut short" in refusal("predict", path)


def test_a_genome_may_be_2bit_or_end_the_annotation(tmp_path, example):
    genome, models = embed(example)
    annotation, plain = write(
        tmp_path, genome, ["##gff-version 3", *lines_of(models, gff3)], "a.gff3"
    )
    packed = write_two_bit(tmp_path / "genome.2bit", genome)
    assert {record.id: str(record.seq) for record in SeqIO.parse(packed, "twobit")} == genome
    assert sequences(packed) == genome
    assert sequences(annotation, genome=packed) == example
    (joined := tmp_path / "j.gff3").write_text(f"{annotation.read_text()}##FASTA\n{fasta(genome)}")
    assert sequences(joined) == sequences(annotation, genome=joined) == example
    for command in ("predict", "orfs"):
        assert cli(command, joined).stdout == cli(command, annotation, "--genome", plain).stdout
    cli("catalogue", joined, "-o", tmp_path / "out")
    assert (tmp_path / "out/lncrnas.gtf").read_text()
    assert "not FASTA" in refusal("predict", annotation, "--genome", annotation)
    packed.write_bytes(packed.read_bytes()[:-4000])
    assert "cut short" in refusal("predict", annotation, "--genome", packed)


def test_classify_takes_the_output_of_fold():
    classes = cli("classify", NCRNAS).stdout
    assert cli("classify", "-", input=cli("fold", NCRNAS).stdout).stdout == classes
    assert [*lncfast.classify(lncfast.fold(NCRNAS))["class"]] == [
        *lncfast.classify(NCRNAS)["class"]
    ]
    of_rnafold = b">a\r\nGGGAAACCC\r\n(((...))) ( -1.20)\r\n>b\nAAAA\n.... (  0.00)\n"
    assert sequences(of_rnafold) == {"a": "GGGAAACCC", "b": "AAAA"}
    with pytest.raises(lncfast.InputError, match="line 3"):
        sequences(b">a\nGGGAAACCC\n(((..)))\n")
