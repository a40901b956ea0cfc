"""`lncfast catalogue`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lncfast.cli import console, lncrnas, options
from lncfast.commands.catalogue import catalogue


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="ASSEMBLY",
        help="transcripts as FASTA or FASTQ, or with --genome as GTF, GFF3 or BED12",
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="a new or empty folder"
    )
    options.add_calling(parser)
    options.add_genetic_code(parser, default=None)
    options.add_classes(parser)
    options.add_running(parser)
    options.add_scheduler(parser)
    options.add_reference(options.add_annotation(parser))
    lncrnas.add_rules(parser)


def run(given: Namespace) -> None:
    summary = options.call(catalogue, given)
    console.summarise(given, summary, f": {summary.counts['coding']:,} coding")
    console.say(given, lncrnas.outcome(summary.counts))
    console.say(given, f"open {Path(given.output, 'report.html')}")
