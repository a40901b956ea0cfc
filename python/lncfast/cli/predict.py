"""`lncfast predict`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.cli import console, options
from lncfast.prediction import DEFAULT_MODEL

# Oriented files stay below this share of non-coding records that code in reverse.
_SUSPICIOUS_SHARE = 0.15


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser)
    parser.add_argument(
        "-m",
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|PATH",
        help="a shipped model or a model file (default: %(default)s)",
    )
    parser.add_argument(
        "--strand",
        choices=["auto", "forward", "both"],
        default="auto",
        help="the strands to read; auto decides from the head of each input (default: auto)",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help="the least probability that is called coding (default: the model's)",
    )
    options.add_genetic_code(parser)
    parser.add_argument(
        "--with-features", action="store_true", help="append the model's features to the table"
    )
    options.add_running(parser)


def run(given: Namespace) -> None:
    with console.progress_bar(given) as progress:
        summary = lncfast.write_predictions(
            options.paths(given.inputs),
            given.output,
            model=given.model,
            strand=given.strand,
            threshold=given.threshold,
            genetic_code=given.genetic_code,
            with_features=given.with_features,
            threads=given.threads,
            progress=progress,
        )
    counts = summary.counts
    details = ": " + ", ".join(f"{counts[n]:,} {n}" for n in ("coding", "noncoding", "unscored"))
    if counts["codes_in_reverse"] > _SUSPICIOUS_SHARE * counts["noncoding"]:
        details += (
            f"; {counts['codes_in_reverse']:,} noncoding records code in reverse, so use "
            "--strand both unless all of the input is oriented"
        )
    console.summarise(given, summary, details)
