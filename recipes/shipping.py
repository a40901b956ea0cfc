"""Writes a trained model into the package, with a card that gives its figures on test sets."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

import lncfast
from lncfast.engine.model import SHIPPED
from lncfast.training.settings import Settings

SPECIES = ("human", "mouse", "zebrafish", "fly", "worm", "arabidopsis", "chicken")


def read_command_line(purpose: str | None) -> tuple[Path, Settings]:
    """The data folder, and how to fit."""
    parser = ArgumentParser(description=purpose)
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    return given.data, Settings(threads=given.threads, step=print)


def written_card(name: str) -> str:
    """The card of a model whose figures are in the manual."""
    return (Path(__file__).with_name("cards") / f"{name}.md").read_text(encoding="utf-8")


def panel(data: Path, name: str) -> tuple[Path, Path]:
    """The mRNAs and the lncRNAs of a test panel."""
    folder = data / "transcripts" / "test"
    return folder / f"{name}.coding.fa.gz", folder / f"{name}.lncrna.fa.gz"


def test_figures(tests: Mapping[str, lncfast.Evaluation]) -> str:
    """A table for a card."""
    rows = "".join(
        f"| {name} | {e.is_coding.sum():,} | {(~e.is_coding).sum():,} | {e.sensitivity:.1%} "
        f"| {e.specificity:.1%} | {e.balanced_accuracy:.1%} | {e.mcc:.3f} |\n"
        for name, e in tests.items()
    )
    return (
        "Coding is the positive class. Records are read on the forward strand.\n\n"
        "| Set | Coding | Non-coding | Sensitivity | Specificity | Balanced accuracy | MCC |\n"
        f"|---|---|---|---|---|---|---|\n{rows}"
    )


def ship(model: lncfast.Model, about: str, tests: str) -> None:
    """`about` opens the card, and its first sentence is what `lncfast models` lists."""
    title, rest = model.card.split("\n", 1)
    card = (
        f"{title}\n{about}{rest}\n## Test sets\n\n{tests}\n"
        f"`python recipes/{model.name}.py DATA` rebuilds this model and its card.\n"
    )
    model.changed(card=card).save(SHIPPED / f"{model.name}.model")
    print(card)
