"""`lncfast fold`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.analysis.fold import DEFAULT_MODEL
from lncfast.cli import console, options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser, "the structures")
    parser.add_argument(
        "--format",
        choices=["vienna", "tsv"],
        default="vienna",
        help="title, sequence and dot-bracket on three lines, or a table (default: vienna)",
    )
    options.add_model(parser, DEFAULT_MODEL)
    options.add_running(parser)
    options.add_scheduler(parser)


def run(given: Namespace) -> None:
    console.summarise(given, options.call(lncfast.write_structures, given))
