"""`lncfast predict`."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import get_args

import lncfast
from lncfast import _core
from lncfast.analysis.predict import MIN_LENGTH, Format
from lncfast.cli import console, options
from lncfast.commands.predict import RECORD_FILES, write_predictions

_FILES = {
    **RECORD_FILES,
    "summary": "counts and settings as JSON; MultiQC shows a file named *_mqc.json",
    "report": "an HTML page of counts and plots",
}


class _NoCoding(Action):
    def __call__(self, *_: object, **__: object) -> None:
        raise lncfast.UsageError(
            "predict has no --coding; to call a file, give it as INPUT, and to write the coding "
            "transcripts, use --mrna FILE"
        )


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser)
    options.add_calling(parser)
    options.add_genetic_code(parser, default=None)
    parser.add_argument(
        "--with-features", action="store_true", help="append the model's features to the table"
    )
    parser.add_argument(
        "--format",
        choices=get_args(Format),
        default="lncfast",
        help="the table's columns; IsoformSwitchAnalyzeR imports cpc2 and cpat (default: lncfast)",
    )
    parser.add_argument(
        "--classify",
        action="store_true",
        help="name the class of non-coding records, and keep housekeeping RNAs out of --lncrna",
    )
    parser.add_argument(
        "--class-model",
        metavar="NAME|PATH",
        help="the model for --classify, which it implies (default: rna-classes)",
    )
    options.add_running(parser)
    options.add_scheduler(parser)
    _add_annotation(parser)
    _add_files(parser)


def _add_annotation(parser: ArgumentParser) -> None:
    group = options.add_annotation(parser)
    group.add_argument(
        "--reference",
        metavar="FILE",
        help="an annotation of the known genes, for each transcript's position and nearest gene",
    )
    group.add_argument(
        "--min-exons",
        type=int,
        default=1,
        metavar="N",
        help="the fewest exons of a transcript in --lncrna (default: 1)",
    )


def _add_files(parser: ArgumentParser) -> None:
    group = options.add_files(parser, _FILES)
    group.add_argument(
        "--min-length",
        type=int,
        default=MIN_LENGTH,
        metavar="NT",
        help="the shortest transcript in --lncrna (default: %(default)s)",
    )
    # `train` and `evaluate` read the file of this option, so users try it here too.
    parser.add_argument("--coding", nargs="*", action=_NoCoding, help=SUPPRESS)


def run(given: Namespace) -> None:
    options.default_output(given, _FILES)
    summary = options.call(write_predictions, given, "coding")
    counts = summary.counts
    details = ": " + ", ".join(f"{counts[n]:,} {n}" for n in _core.LABELS)
    if given.format != "lncfast" and counts["unscored"]:
        details += f", which the {given.format} table leaves out"
    if counts["other_genetic_code"]:
        details += f"; {counts['other_genetic_code']:,} in another genetic code"
    if "named" in counts:
        details += f"; {counts['named']:,} named"
    if given.lncrna:
        details += f"; {counts['lncrna']:,} written as lncRNAs"
        if counts["housekeeping"]:
            details += f", without {counts['housekeeping']:,} housekeeping RNAs"
        if counts["may_be_reversed_mrna"]:
            details += f", without {counts['may_be_reversed_mrna']:,} that code in reverse"
    console.summarise(given, summary, details)
