"""`lncfast train`."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

import lncfast
from lncfast.cli import console, options
from lncfast.training.coding.methods import DEFAULT_METHOD, METHODS


def add_arguments(parser: ArgumentParser) -> None:
    options.add_labelled_sets(parser, required=False)
    parser.add_argument(
        "--classes",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="train a model for classify instead, on RNAs with class=NAME in their titles, or on "
        "one file for each class",
    )
    parser.add_argument(
        "--proteins",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FASTA",
        help="proteins that the model is to know too; alone, they are added to the default model",
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help="where to write the model"
    )
    parser.add_argument(
        "--method", choices=list(METHODS), default=DEFAULT_METHOD, help="(default: %(default)s)"
    )
    parser.add_argument(
        "--variant",
        choices=[variant for method in METHODS.values() for variant in method.variants],
        help="rnacon's features: k-mers of one length, the paper's 14 selected 3-mers, or an SVM "
        "on the scores of k1 to k5 (default: k3)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="of every random choice (default: 0)"
    )
    parser.add_argument(
        "--annotation",
        type=Path,
        metavar="FILE",
        help="GTF or GFF3 whose biotypes give both sets, in place of --coding; needs --genome",
    )
    parser.add_argument("--genome", metavar="FASTA", help="the annotation's genome")
    options.add_any_splice_sites(parser)
    options.add_genetic_code(parser)
    options.add_report(parser)
    options.add_running(parser)


def run(given: Namespace) -> None:
    if bool(given.annotation) != bool(given.genome) or (given.annotation and given.coding):
        raise lncfast.UsageError("give --annotation and --genome together, and without --coding")
    given.coding = [given.annotation] if given.annotation else given.coding
    if not given.coding and not given.classes and (given.noncoding or not given.proteins):
        raise lncfast.UsageError("nothing to train on; give --coding mrna.fa, or --classes")
    started = time.monotonic()

    def step(work: str) -> None:
        console.say(given, f"{time.monotonic() - started:4.0f} s  {work}")

    has_method = given.variant or given.method != DEFAULT_METHOD
    if given.classes:
        if given.coding or given.noncoding or given.proteins or has_method:
            raise lncfast.UsageError(
                "--classes takes no --coding, --noncoding, --proteins or method; drop it"
            )
        model = lncfast.train_classes(
            given.classes,
            output=given.output,
            report=given.report,
            seed=given.seed,
            threads=given.threads,
            step=step,
        )
        step(f"wrote {given.output}")
        print(model.card, end="")
        return
    if not given.coding:
        if has_method or given.report or given.genetic_code != 1:
            raise lncfast.UsageError(
                "--proteins alone trains nothing, so it takes no method, report or genetic code"
            )
        lncfast.add_proteins(given.proteins, output=given.output)
        step(f"wrote {given.output}")
        return
    training = lncfast.train(**options.keywords(given, "classes", "annotation"), step=step)
    step(f"wrote {given.output}")
    for note in training.notes:
        console.say(given, note)
    print(f"Expected accuracy, from cross-validation:\n\n{training}")
