"""`lncfast orfs`."""

from argparse import ArgumentParser, Namespace

from lncfast.analysis.orfs import MIN_LENGTH
from lncfast.cli import console, options
from lncfast.commands.orfs import ORF_FILES, write_orfs


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser)
    parser.add_argument(
        "--all",
        action="store_true",
        help="add the ORFs that probably do not code, with their start context and rank",
    )
    parser.add_argument(
        "--min-length",
        type=int,
        metavar="NT",
        help=f"the shortest ORF that --all adds, with its stop (default: {MIN_LENGTH})",
    )
    parser.add_argument(
        "--homologs",
        metavar="HITS",
        help="also list the ORFs with a hit in this table of BLAST, DIAMOND, MMseqs2 or HMMER",
    )
    options.add_calling(parser)
    options.add_genetic_code(parser, default=None)
    options.add_running(parser)
    options.add_scheduler(parser)
    options.add_annotation(parser).add_argument(
        "--genome-coordinates",
        action="store_true",
        help="place the ORFs of --gff3 and --bed on the genome, and not on their transcripts",
    )
    options.add_files(parser, ORF_FILES)


def run(given: Namespace) -> None:
    options.default_output(given, ORF_FILES)
    summary = options.call(write_orfs, given)
    counts = summary.counts
    details = f": {counts['coding_orfs']:,} coding ORFs in {counts['coding']:,} records"
    if others := counts["orfs"] - counts["coding_orfs"]:
        details += f", and {others:,} other ORFs"
    if given.homologs:
        details += f"; {counts['orfs_with_hits']:,} with a hit"
    if counts["frameshift"]:
        details += f"; {counts['frameshift']:,} repaired at a frameshift"
    console.summarise(given, summary, details)
