"""Rebuilds the model `rna-classes`: python recipes/rna_classes.py DATA_FOLDER [OUTPUT]."""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import lncfast
from lncfast.engine.model import SHIPPED
from lncfast.training.classes.labelled_rnas import OTHER, LabelledRna, read_labelled_rnas, shuffled
from lncfast.training.classes.trainer import fit_classes
from shipping import written_card

FURTHER = {"splicing": "snRNA", "rRNA": "rRNA"}
"""Rfam's types of `other` that get a name."""
PER_CLUSTER = 4
TRANSCRIPTS_PER_FILE = {"lncrna": 400, "coding": 100}
RAGGED_SHARE = 0.12
FOLDING_GATE = [200, 0.2]
"""From this length, `predict` folds a record only if its sequence gives a class this probability.
That spares eleven in twelve of the training lncRNAs of 200 to 400 nt."""


def rfam(data: Path, rng: random.Random) -> list[LabelledRna]:
    """A few RNAs of each cluster."""
    file = data / "rna_classes" / "train.fa.gz"
    rnas = list(zip(read_labelled_rnas([file]), lncfast.read_records(file)["title"], strict=True))
    rng.shuffle(rnas)
    taken, chosen = Counter[str](), []
    for rna, title in rnas:
        if rna.label == OTHER:
            rna = rna._replace(label=FURTHER.get(title.rpartition("type=")[2], OTHER))
        taken[rna.cluster] += 1
        if taken[rna.cluster] <= PER_CLUSTER // (2 if rna.label == OTHER else 1):
            chosen.append(rna)
    return chosen


def transcripts(data: Path, rng: random.Random) -> Iterator[LabelledRna]:
    """lncRNAs and mRNAs, which have no class."""
    for kind, count in TRANSCRIPTS_PER_FILE.items():
        for file in sorted((data / "transcripts" / "train").glob(f"*.{kind}.fa.gz")):
            table = lncfast.read_records(file)
            for at in rng.sample(range(len(table)), min(count, len(table))):
                group = table["title"][at].partition("group=")[2].split()[0]
                yield LabelledRna(table["sequence"][at], OTHER, cluster=f"transcripts {group}")


def as_assembled(rna: LabelledRna, rng: random.Random) -> Iterator[str]:
    """Copies with the ends that assemblies have, where Rfam's are exact."""
    bases, length = rna.sequence, len(rna.sequence)

    def flank(size: int) -> str:
        return "".join(rng.choices("ACGT", k=size))

    if rng.random() < RAGGED_SHARE:
        start, end = (rng.randint(-40, length // 10) for _ in range(2))
        yield flank(-start) + bases[max(0, start) : length - max(0, end)] + flank(-end)
    if rna.label == "rRNA" and length > 1000:
        for size in (rng.randint(200, 400), rng.randint(400, 1000), rng.randint(700, length)):
            start = rng.randint(0, length - size)
            yield bases[start : start + size]
        yield flank(rng.randint(0, 3000)) + bases + flank(rng.randint(0, 500))
    if rna.label == "SSU-rRNA5" and rng.random() < 0.5:
        # The class is the 5' third of the molecule.
        rest = shuffled(bases * 3, rng, keep_dinucleotides=True)
        yield flank(rng.randint(0, 200)) + bases + rest[: rng.randint(0, len(rest))]


def training_set(data: Path) -> list[LabelledRna]:
    rng = random.Random(0)
    rnas = rfam(data, rng)
    copies = [rna._replace(sequence=copy) for rna in rnas for copy in as_assembled(rna, rng)]
    return [*rnas, *copies, *transcripts(data, rng)]


def main(data: Path, output: Path = SHIPPED / "rna-classes.model") -> None:
    rnas = training_set(data)
    print(f"{len(rnas):,} RNAs")
    model = fit_classes(rnas, "rna-classes", further=list(FURTHER.values()), step=print)
    model.changed(folding_gate=FOLDING_GATE, card=written_card("rna-classes")).save(output)
    print(model.card)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
