"""`lncfast predict`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.cli import console, options
from lncfast.prediction import MIN_LENGTH

# Oriented files stay below this share of non-coding records that code in reverse.
_SUSPICIOUS_SHARE = 0.15
_FILES = {
    "lncrna": "FASTA of the long non-coding transcripts",
    "coding": "FASTA of the coding transcripts",
    "cds": "FASTA of their coding sequences",
    "proteins": "FASTA of their proteins",
}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_inputs_and_output(parser)
    options.add_calling(parser)
    options.add_genetic_code(parser)
    parser.add_argument(
        "--with-features", action="store_true", help="append the model's features to the table"
    )
    options.add_running(parser)
    _add_files(parser)


def _add_files(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("more outputs")
    for name, content in _FILES.items():
        group.add_argument(f"--{name}", metavar="FILE", help=content)
    group.add_argument(
        "--min-length",
        type=int,
        default=MIN_LENGTH,
        metavar="NT",
        help="the shortest transcript in --lncrna (default: %(default)s)",
    )
    # The table yields standard output to any other file that asks for it.
    parser.set_defaults(output=None)


def run(given: Namespace) -> None:
    files = {name: getattr(given, name) for name in _FILES}
    if given.output is None and "-" not in files.values():
        given.output = "-"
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
            min_length=given.min_length,
            **files,
        )
    counts = summary.counts
    details = ": " + ", ".join(f"{counts[n]:,} {n}" for n in ("coding", "noncoding", "unscored"))
    if given.lncrna:
        details += f"; {counts['lncrna']:,} written as lncRNAs"
    if counts["codes_in_reverse"] > _SUSPICIOUS_SHARE * counts["noncoding"]:
        details += (
            f"; {counts['codes_in_reverse']:,} noncoding records code in reverse, so use "
            "--strand both unless all of the input is oriented"
        )
    console.summarise(given, summary, details)
