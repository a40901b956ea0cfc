"""Options that several commands share."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, get_args

import lncfast
from lncfast.analysis.predict import DEFAULT_MODEL, Strand
from lncfast.cli import console


def add_inputs_and_output(parser: ArgumentParser, output: str = "the table") -> None:
    # As a `Path`, an input is a file even if its name reads as a sequence.
    parser.add_argument(
        "source",
        type=Path,
        nargs="+",
        metavar="INPUT",
        help="FASTA or FASTQ (plain or compressed), BAM or 2bit; - for standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help=f"where to write {output}; a name in .gz compresses (default: standard output)",
    )


def add_labelled_sets(parser: ArgumentParser, *, required: bool) -> None:
    for name, content in (("coding", "mRNAs"), ("noncoding", "non-coding transcripts")):
        parser.add_argument(
            f"--{name}",
            type=Path,
            nargs="+",
            action="extend",
            required=required,
            metavar="FILE",
            help=f"known {content}",
        )


def add_calling(parser: ArgumentParser) -> None:
    add_model(parser, DEFAULT_MODEL)
    parser.add_argument(
        "--strand",
        choices=get_args(Strand.__value__),
        default="auto",
        help="the strands to read; auto follows what each input shows (default: auto)",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help="the least probability that is called coding (default: the model's)",
    )


def add_model(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-m",
        "--model",
        default=default,
        metavar="NAME|PATH",
        help="a shipped model or a model file (default: %(default)s)",
    )


def add_annotation(parser: ArgumentParser) -> _ActionsContainer:
    """Adds the options that make INPUT an annotation, and gives their group."""
    group = parser.add_argument_group("annotations")
    group.add_argument(
        "--genome",
        metavar="FASTA",
        help="splice from this FASTA or 2bit genome: INPUT is GTF, GFF3 or BED12",
    )
    add_any_splice_sites(group)
    return group


def add_reference(group: _ActionsContainer) -> None:
    group.add_argument(
        "--reference",
        metavar="FILE",
        help="an annotation of the known genes, with which each transcript is compared",
    )


def add_classes(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--classify", action="store_true", help="name the class of each non-coding record"
    )
    parser.add_argument(
        "--class-model",
        metavar="NAME|PATH",
        help="the model for --classify, which it implies (default: rna-classes)",
    )


def add_files(parser: ArgumentParser, files: Mapping[str, str]) -> _ActionsContainer:
    """Adds an option for each of `files`, given by name with its help, and gives their group."""
    group = parser.add_argument_group("more outputs")
    for name, content in files.items():
        group.add_argument(f"--{name}", metavar="FILE", help=content)
    parser.set_defaults(output=None)
    return group


def default_output(given: Namespace, files: Iterable[str]) -> None:
    """The table goes to standard output only if none of those `files` does."""
    if given.output is None and all(getattr(given, name) != "-" for name in files):
        given.output = "-"


def add_any_splice_sites(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--any-splice-sites",
        action="store_true",
        help="do not take introns without GT-AG ends for a sign of the wrong genome",
    )


def add_genetic_code(parser: ArgumentParser, default: int | None = 1) -> None:
    parser.add_argument(
        "--genetic-code",
        type=int,
        default=default,
        metavar="N",
        help="NCBI translation table (default: 1, the standard code)"
        if default
        else "NCBI translation table for every record (default: found from the input)",
    )


def add_report(parser: ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE", help="an HTML page of figures and plots")


def add_running(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-t",
        "--threads",
        type=int,
        metavar="N",
        help="worker threads (default: the CPUs granted to the job)",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="run on this Dask cluster, such as tcp://node1:8786, whose workers see the inputs; "
        "--threads is then for each piece (default: 1)",
    )


def keywords(given: Namespace, *own: str) -> dict[str, Any]:
    """The options as the library's keywords of the same names, less the command's `own`."""
    left_out = {"run", "quiet", "scheduler", *own}
    return {name: value for name, value in vars(given).items() if name not in left_out}


def call[Result](function: Callable[..., Result], given: Namespace, *own: str) -> Result:
    """Calls the library with those keywords, under a progress bar and on any cluster."""
    with _cluster(getattr(given, "scheduler", None)), console.progress_bar(given) as progress:
        return function(**keywords(given, *own), progress=progress)


def _cluster(scheduler: str | None) -> AbstractContextManager[None]:
    if scheduler is None:
        return nullcontext()
    import logging

    # Dask logs a traceback for each failure that we report in one line.
    logging.disable()
    return lncfast.on_cluster(scheduler)
