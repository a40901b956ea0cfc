"""Options that several commands share."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path


def add_inputs_and_output(parser: ArgumentParser, output: str = "the table") -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="FASTA or FASTQ, plain or gzip, bzip2, xz or zstd; - for standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help=f"where to write {output}; a name in .gz compresses (default: standard output)",
    )


def add_genetic_code(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--genetic-code",
        type=int,
        default=1,
        metavar="N",
        help="NCBI translation table (default: 1, the standard code)",
    )


def add_running(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-t",
        "--threads",
        type=int,
        metavar="N",
        help="worker threads (default: the CPUs granted to the job)",
    )
    parser.add_argument(
        "-q", "--quiet", action="store_true", help="print no progress, notes or summary"
    )


def paths(names: Iterable[str]) -> list[Path]:
    """On the command line an input is always a file, even one whose name reads as a sequence."""
    return [Path(name) for name in names]
