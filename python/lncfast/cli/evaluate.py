"""`lncfast evaluate`."""

import json
from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.cli import console, options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_labelled_sets(parser, required=True)
    options.add_calling(parser)
    options.add_genetic_code(parser, default=None)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    options.add_report(parser)
    options.add_running(parser)


def run(given: Namespace) -> None:
    with console.progress_bar(given) as progress:
        evaluation = lncfast.evaluate(
            options.paths(given.coding),
            options.paths(given.noncoding),
            model=given.model,
            strand=given.strand,
            threshold=given.threshold,
            genetic_code=given.genetic_code,
            report=given.report,
            threads=given.threads,
            progress=progress,
        )
    for note in evaluation.notes:
        if not note.is_warning:
            console.say(given, str(note))
    print(json.dumps(evaluation.to_dict(), indent=2) if given.json else evaluation)
