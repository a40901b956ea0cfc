"""`lncfast models`."""

from argparse import ArgumentParser, Namespace

import lncfast
from lncfast.analysis.predict import DEFAULT_MODEL


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        metavar="NAME|PATH",
        help="the model whose card to show (default: list the shipped models)",
    )


def run(given: Namespace) -> None:
    if given.model:
        model = lncfast.load_model(given.model)
        print(model.card.strip() or f"{model.name}: a model of method {model.method}, with no card")
        return
    names = lncfast.shipped_models()
    width = max(map(len, names))
    for name in names:
        mark = " (default)" if name == DEFAULT_MODEL else ""
        print(f"{name:<{width}}  {lncfast.load_model(name).summary}{mark}")
