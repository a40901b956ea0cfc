"""Adds a user's proteins to a model's table of known ones."""

from lncfast import _core
from lncfast.engine.model import Model
from lncfast.engine.sources import StrPath
from lncfast.errors import UsageError
from lncfast.training.data.sets import file_name

OWN = "proteins.own"


def own_words(paths: list[StrPath]) -> Model:
    """A model that holds only the words of the proteins in these FASTA files, and their credit."""
    words, count = _core.protein_filter(paths, set())
    files = ", ".join(map(file_name, paths))
    return Model.from_parts({"card": f"{count:,} proteins of {files}"}, {OWN: words})


def with_own_words(model: Model, words: Model) -> Model:
    """`model` with the result of `own_words` in its table, and a line on that in its card."""
    if "known_protein" not in model.header.get("features", ()):
        raise UsageError(f"{model.name} does not use known proteins; choose the method universal")
    if model.arrays(OWN):
        raise UsageError(f"{model.name} has added proteins already; add all files in one step")
    added = f"{words.card} were added after the figures were measured."
    card = f"{model.card}\n## Added proteins\n\n{added}\n"
    return model.changed(card=card).with_arrays_of(words)
