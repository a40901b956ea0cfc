"""What a model gives for the sequences in `expected/`, as a table that can be kept and compared.

After rebuilding a shipped model, rewrite its table: python tests/expected_outputs.py universal
"""

import argparse
from pathlib import Path

import pytest

import lncfast
from helpers import read_fasta, rows
from lncfast import _core
from mitochondria import ND3
from rnas import RRNA_PIECE

EXPECTED = Path(__file__).parent / "expected"
TRANSCRIPTS = EXPECTED / "transcripts.fa"
NCRNAS = EXPECTED / "ncrnas.fa"
STRANDS = ("forward", "both")
# The last printed digit may differ where another system's exp() rounds the other way.
TOLERANCE = 2e-6


def printed(table):
    """The rows of a `lncfast.Table`, with the text that a file would hold."""

    def text(value):
        return f"{value:.6f}".replace("nan", "NA") if isinstance(value, float) else str(value)

    columns = [map(text, table[name].tolist()) for name in table]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


def outputs(model):
    """The model's rows, on each choice of strands that its job has."""
    if model.method == "fold":
        folded = printed(lncfast.fold(NCRNAS, model=model))
        return [{"id": row["id"], "structure": row["structure"]} for row in folded]
    if model.method == "housekeeping":
        rnas = read_fasta(NCRNAS) | {"rRNA": RRNA_PIECE}
        screen = model.evaluator(_core.Screen)
        return [{"id": name, "is_known": str(screen.knows(rna))} for name, rna in rnas.items()]
    if "classes" in model.header:
        job, source, extra = lncfast.classify, NCRNAS, {}
    else:
        # An explanation starts from the model's typical transcript, which no call uses.
        first = next(iter(read_fasta(TRANSCRIPTS).values()))
        typical = lncfast.explain(first, model=model, strand="forward").weights.typical_score
        job, source, extra = lncfast.predict, TRANSCRIPTS, {"typical_score": f"{typical:.6f}"}
        if model.arrays("codes."):
            source = read_fasta(TRANSCRIPTS) | {name: gene.mrna for name, gene in ND3.items()}
    found = [
        {"strands_read": strand, **row, **extra}
        for strand in STRANDS
        for row in printed(job(source, model=model, strand=strand))
    ]
    if model.arrays("cds."):
        orfs = lncfast.orfs(source, model=model, strand="forward", all=True)
        for row in found:
            row["orf_ranks"] = "/".join(map(str, orfs["rank"][orfs["id"] == row["id"]][:8]))
    return found


def differences(found, table):
    """Where the rows `found` differ from the file `table`. Columns that it lacks are ignored."""

    def agree(ours, kept):
        try:
            return float(ours) == pytest.approx(float(kept), abs=TOLERANCE)
        except ValueError:
            return ours == kept

    return [
        f"{expected['id']}: {name} is {row[name]}, not {value}"
        for row, expected in zip(found, rows(table.read_bytes()), strict=True)
        for name, value in expected.items()
        if not agree(row[name], value)
    ]


def write_outputs(model, table):
    found = outputs(model)
    lines = [found[0].keys(), *(row.values() for row in found)]
    table.write_text("".join("\t".join(line) + "\n" for line in lines))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rewrite shipped models' expected outputs.")
    parser.add_argument("models", nargs="+", choices=lncfast.shipped_models())
    for name in parser.parse_args().models:
        write_outputs(lncfast.load_model(name), EXPECTED / "shipped" / f"{name}.tsv")
