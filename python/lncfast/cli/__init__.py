"""The command line. Each command is a module with `add_arguments` and `run`."""

import argparse
import signal
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from types import FrameType

from lncfast import LncfastError, UsageError, __version__
from lncfast.cli.console import one_line_warnings
from lncfast.cli.streams import checked_output, unchecked_messages

COMMANDS = {
    "catalogue": "turn an assembly into a lncRNA catalogue, with proteins and a report",
    "predict": "call transcripts coding or non-coding, and find their ORFs",
    "orfs": "list the ORFs of transcripts, with their proteins",
    "classify": "name the class of non-coding RNAs",
    "fold": "predict secondary structures, pseudoknots included",
    "features": "tabulate the features of sequences",
    "train": "train a model on your own transcripts",
    "evaluate": "measure a model on transcripts of known class",
    "models": "list the shipped models, or show a model's card",
    "serve": "serve a web page and its JSON API",
}
_KILLED_BY = 128


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 1 for bad input, 2 for bad usage, and 128 plus the number of a signal."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        # A signal that the caller ignores, as nohup does, stays ignored.
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, _unwind)
    with unchecked_messages(), one_line_warnings():
        try:
            with checked_output():
                _run(sys.argv[1:] if arguments is None else arguments)
        except LncfastError as error:
            print(f"lncfast: error: {error}", file=sys.stderr)
            return 2 if isinstance(error, UsageError) else 1
        except BrokenPipeError:
            return _KILLED_BY + signal.SIGPIPE
        except KeyboardInterrupt:
            return _KILLED_BY + signal.SIGINT
    return 0


def _run(arguments: Sequence[str]) -> None:
    try:
        options = parse(arguments)
    except SystemExit as leaving:
        # argparse also leaves in this way after --help and --version, whose text may have failed.
        if leaving.code:
            raise
    else:
        options.run(options)


def _unwind(number: int, _: FrameType | None) -> None:
    """Leaves by an exception, so that unfinished outputs are removed."""
    raise SystemExit(_KILLED_BY + number)


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    # Only the chosen command is imported: the others may bring heavy libraries.
    parser, commands = _parsers(filled=arguments[:1])
    if arguments and arguments[0] in commands:
        return commands[arguments[0]].parse_intermixed_args(arguments[1:])
    return parser.parse_args(arguments)


def whole_parser() -> argparse.ArgumentParser:
    """Every command with its options, from which the manual's reference is made."""
    return _parsers(filled=COMMANDS)[0]


def _parsers(
    filled: Collection[str],
) -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The program's parser and each command's. Only the `filled` commands get their options."""
    parser = argparse.ArgumentParser(
        prog="lncfast",
        description="Tell protein-coding transcripts from long non-coding RNAs.",
        epilog="Start with: lncfast catalogue transcripts.fa -o catalogue",
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"lncfast {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            suggest_on_error=True,
        )
        if name in filled:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser, commands.choices
