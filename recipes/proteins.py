"""Makes the table of known proteins' words."""

from pathlib import Path

from lncfast import Model, _core


def protein_table(data: Path, without: frozenset[str] = frozenset()) -> Model:
    """A model that holds only the table, of the eukaryotes' proteins but for those named."""
    words, _ = _core.protein_filter([data / "proteins" / "eukaryotes.faa.xz"], set(without))
    return Model.from_parts({}, {"proteins.known": words})
