"""`lncfast predict`."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import get_args

import lncfast
from lncfast import _core
from lncfast.analysis.predict import Format
from lncfast.cli import console, lncrnas, options
from lncfast.commands.predict import RECORD_FILES, write_predictions

_FILES = {
    **RECORD_FILES,
    "summary": "counts and settings as JSON; MultiQC shows them if FILE ends in _mqc.json",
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
        choices=get_args(Format.__value__),
        default="lncfast",
        help="the table's columns; IsoformSwitchAnalyzeR imports cpc2 and cpat (default: lncfast)",
    )
    options.add_classes(parser)
    options.add_running(parser)
    options.add_scheduler(parser)
    options.add_reference(options.add_annotation(parser))
    options.add_files(parser, _FILES)
    lncrnas.add_rules(parser).add_argument(
        "--select-lncrnas",
        action="store_true",
        help="add the column lncrna, as these options, --lncrna and --genome also do",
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
    console.summarise(given, summary, details)
    if "lncrna" in counts:
        console.say(given, lncrnas.outcome(counts))
