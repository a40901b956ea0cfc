"""Rebuilds the screen for housekeeping RNAs: python recipes/housekeeping.py DATA."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import lncfast
from lncfast import _core
from lncfast.engine.model import SHIPPED, Model
from shipping import SPECIES, panel, read_command_line

RFAM_RRNA = re.compile(r"class=(5S-rRNA|5\.8S-rRNA|SSU-rRNA5)|type=rRNA")
RNASE_P_AND_MRP = "RF00009|RF00010|RF00011|RF00030|RF00373|RF01577|RF02357|RF02472"
RFAM_SMALL = re.compile(
    rf"class=(tRNA|CD-BOX|HACA-BOX|SRP)|type=(splicing|snRNA|scaRNA)|family=({RNASE_P_AND_MRP})"
)
# The mitochondrial rRNAs of human, zebrafish and fly, which the training transcripts hold.
MITOCHONDRIAL = {
    *("ENST00000389680.2", "ENST00000387347.2", "ENSDART00000115891.3", "ENSDART00000117596.3"),
    *("FBtr0346224", "FBtr0100890", "FBtr0100888"),
}
# A word is kept if it is seen twice. Mitochondrial rRNAs are few, so they count double.
ALONE = 2
ABOUT = """\
# housekeeping

The screen that keeps rRNA and other housekeeping RNAs out of the lncRNAs. It holds the 16-mers
that two or more known RNAs share, from {rrnas:,} rRNAs and {small:,} tRNAs, snRNAs, snoRNAs, SRP
RNAs and RNase P or MRP RNAs. They come from SILVA 93, Rfam (CC0), GenBank and Ensembl. Of
mitochondrial rRNAs it knows those of human, zebrafish, fly, ants and wasps, so a remote animal's
may pass.

## Test sets

Each record was put through all the rules for a lncRNA, on the forward strand. For Rfam, the rule on
length was off.

| Records | Number | Left out as housekeeping RNAs | Selected as lncRNAs |
|---|---|---|---|
"""


def records(file: Path) -> list[tuple[str, str]]:
    table = lncfast.read_records(file)
    return list(zip(table["title"], table["sequence"], strict=True))


def rrnas(data: Path) -> Iterator[tuple[str, int]]:
    for title, sequence in records(data / "rrna" / "train.fa.gz"):
        yield sequence, ALONE if "kind=mitochondrial" in title else 1
    for file in sorted((data / "transcripts" / "train").glob("*.lncrna.fa.gz")):
        yield from (
            (own, ALONE) for title, own in records(file) if title.split()[0] in MITOCHONDRIAL
        )
    yield from ((own, 1) for own in of_rfam(data, "train", RFAM_RRNA))


def of_rfam(data: Path, part: str, kinds: re.Pattern[str]) -> list[str]:
    rnas = records(data / "rna_classes" / f"{part}.fa.gz")
    return [sequence for title, sequence in rnas if kinds.search(title)]


def windows(file: Path) -> list[str]:
    """Five of 300 to 1,500 nt from each record."""
    draw, found = random.Random(0), []
    for _, sequence in records(file) * 5:
        size = min(draw.randint(300, 1500), len(sequence))
        found.append(sequence[draw.randint(0, len(sequence) - size) :][:size])
    return found


def test_rows(data: Path) -> Iterator[str]:
    sets: dict[str, list[str] | Path] = {
        "Windows of 300 to 1,500 nt from the rRNAs of new genera": windows(
            data / "rrna" / "test.fa.gz"
        ),
        "Rfam's small RNAs, new clusters": of_rfam(data, "test_known_families", RFAM_SMALL),
        "Rfam's small RNAs, new families": of_rfam(data, "test_new_families", RFAM_SMALL),
        **{f"lncRNAs of {name}": panel(data, name)[1] for name in SPECIES},
    }
    for name, source in sets.items():
        keep = ["too_short"] if name.startswith("Rfam") else []
        verdicts = lncfast.predict(source, strand="forward", keep=keep)["lncrna"]
        shares = (f"{(verdicts == word).mean():.1%}" for word in ("housekeeping", "yes"))
        yield f"| {name} | {len(verdicts):,} | {' | '.join(shares)} |\n"


def main() -> None:
    data, _ = read_command_line(__doc__)
    large, small = list(rrnas(data)), [(own, 1) for own in of_rfam(data, "train", RFAM_SMALL)]
    arrays = {"rrna": _core.housekeeping_filter(large), "small": _core.housekeeping_filter(small)}
    model = Model.from_parts({"name": "housekeeping", "method": "housekeeping"}, arrays)
    # The figures are those of the shipped file, so it is saved before them too.
    model.save(SHIPPED / "housekeeping.model")
    card = ABOUT.format(rrnas=len(large), small=len(small)) + "".join(test_rows(data))
    card += "\n`python recipes/housekeeping.py DATA` rebuilds this model and its card.\n"
    model.changed(card=card).save(SHIPPED / "housekeeping.model")
    print(card)


if __name__ == "__main__":
    main()
