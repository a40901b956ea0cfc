"""`lncfast features`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.analysis.graph import MAX_LENGTH
from lncfast.cli import console, options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser, "the table, or NumPy arrays for a name in .npz")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument(
        "--kmer",
        type=int,
        metavar="K",
        help="the shares of the K-mers, from 1 to 5 (default: LncRNApred's 89 features)",
    )
    kinds.add_argument(
        "--graph",
        action="store_true",
        help="RNAcon's 20 graph properties of each predicted structure",
    )
    parser.add_argument(
        "--structures",
        action="store_true",
        help="with --graph, the inputs hold dot-brackets: Vienna, or a table of them",
    )
    options.add_genetic_code(parser)
    options.add_running(parser)


def run(given: Namespace) -> None:
    if given.structures and not given.graph:
        raise lncfast.UsageError("--structures needs --graph")
    if given.graph:
        source = given.source
        given.source, given.structures = (None, source) if given.structures else (source, None)
        summary = options.call(
            lncfast.write_graph_properties, given, "graph", "kmer", "genetic_code"
        )
    else:
        summary = options.call(lncfast.write_features, given, "graph", "structures")
    too_long = summary.counts["too_long"]
    details = f": {too_long:,} over {MAX_LENGTH:,} nt, so NA" if too_long else ""
    console.summarise(given, summary, details)
