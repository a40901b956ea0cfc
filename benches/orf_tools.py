"""`lncfast orfs` beside TransDecoder and TD2, on a Trinity assembly of S. pombe.

python benches/orf_tools.py DATA WORK, with both tools' commands on the PATH.
"""

import gzip
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from orfs import assembly_genes, found_and_right, spans_of
from timing import LNCFAST, machine, measure, print_table

# The assembly is oriented, and each tool is told so.
TOOLS = {
    "lncfast orfs": [[*LNCFAST, "orfs", "t.fa", "--strand", "forward", "--proteins", "t.fa.pep"]],
    "TransDecoder": [
        ["TransDecoder.LongOrfs", "-t", "t.fa", "-S"],
        ["TransDecoder.Predict", "-t", "t.fa", "--no_refine_starts"],
    ],
    "TD2": [
        ["TD2.LongOrfs", "-t", "t.fa", "-S", "-O", "td2"],
        ["TD2.Predict", "-t", "t.fa", "-O", "td2"],
    ],
}


def main(data: Path, work: Path) -> None:
    assembly = gzip.decompress((data / "pipelines" / "pombe_trinity.fa.gz").read_bytes())
    genes, rows = assembly_genes(data), []
    for name, commands in TOOLS.items():
        with TemporaryDirectory(dir=work) as folder:
            Path(folder, "t.fa").write_bytes(assembly)
            cpu = sum(measure(command, 1, cwd=Path(folder)).cpu for command in commands)
            (proteins,) = Path(folder).glob("t.fa*.pep")
            spans = spans_of(re.findall(r" (\S+):(\d+)-(\d+)\(\+\)", proteins.read_text()))
        rows.append([name, *found_and_right(genes, spans), cpu, cpu / rows[0][3] if rows else 1.0])
    print(machine())
    print_table(["Tool", "Genes found, %", "ORFs right, %", "CPU seconds", "Over lncfast"], rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
