"""`lncfast classify`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.analysis.classify import DEFAULT_MODEL
from lncfast.cli import console, options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser)
    options.add_model(parser, DEFAULT_MODEL)
    parser.add_argument(
        "--strand",
        choices=["forward", "both"],
        default="forward",
        help="both judges each record by the strand that fits a class better (default: forward)",
    )
    options.add_report(parser)
    options.add_running(parser)
    options.add_scheduler(parser)


def run(given: Namespace) -> None:
    summary = options.call(lncfast.write_classes, given)
    console.summarise(given, summary, f": {summary.counts['named']:,} named")
