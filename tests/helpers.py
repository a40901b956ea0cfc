"""What many tests need: the example, FASTA text, and the command line as users run it."""

import csv
import subprocess
import sys
from pathlib import Path

from Bio import SeqIO
from Bio.Seq import Seq

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "transcripts.fa"
LNCFAST = [sys.executable, "-m", "lncfast"]


def read_fasta(path):
    return {record.id: str(record.seq) for record in SeqIO.parse(path, "fasta")}


def fasta(records, width=60):
    """FASTA text for a dict, or a list of pairs, of titles and sequences."""
    lines = []
    for title, sequence in records.items() if isinstance(records, dict) else records:
        lines += [
            f">{title}",
            *(sequence[at : at + width] for at in range(0, len(sequence), width)),
        ]
    return "".join(f"{line}\n" for line in lines)


def reverse_complement(sequence):
    return str(Seq(sequence).reverse_complement())


def cli(*arguments, status=0, **options):
    """Runs lncfast and checks its exit status. Its output is bytes."""
    done = subprocess.run([*LNCFAST, *map(str, arguments)], capture_output=True, **options)
    assert done.returncode == status, done.stderr.decode()
    return done


def refusal(*arguments, status=1, **options):
    """The one line with which lncfast refuses."""
    (line,) = cli(*arguments, status=status, **options).stderr.decode().splitlines()
    return line


def rows(table):
    """The rows of tab-separated bytes, as dicts."""
    return list(csv.DictReader(table.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
