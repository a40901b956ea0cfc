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
    evaluation = options.call(lncfast.evaluate, given, "json")
    console.say_notes(given, evaluation.notes)
    print(json.dumps(evaluation.to_dict(), indent=2) if given.json else evaluation)
