"""`lncfast features`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.cli import console, options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser, "the table, or NumPy arrays for a name in .npz")
    parser.add_argument(
        "--kmer",
        type=int,
        metavar="K",
        help="the shares of the K-mers, from 1 to 5 (default: LncRNApred's 89 features)",
    )
    options.add_genetic_code(parser)
    options.add_running(parser)


def run(given: Namespace) -> None:
    with console.progress_bar(given) as progress:
        summary = lncfast.write_features(
            options.paths(given.inputs),
            given.output,
            kmer=given.kmer,
            genetic_code=given.genetic_code,
            threads=given.threads,
            progress=progress,
        )
    console.summarise(given, summary)
