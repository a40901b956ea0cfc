"""RNAs of known class, and decoys that have none."""

import math
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lncfast import _core
from lncfast.analysis.records import read_records
from lncfast.engine.sources import StrPath
from lncfast.errors import InputError

OTHER = _core.OTHER_CLASS
_TAG = re.compile(r"""(?<![^\s;|,\[])(class|family|cluster)=("[^"\t]+"|[^\s;|,\]]+)""", re.I)
_SUFFIXES = re.compile(r"(\.(fa|fasta|fna|fas|fq|fastq|txt))?(\.(gz|bz2|xz|zst))?$", re.I)
_RNAS_PER_DECOY = 6
_FEWEST_DECOYS = 300
_DECOY_LENGTHS = (10, 8000)
_LONG = 1000
_LONG_OTHERS = 100


class LabelledRna(NamedTuple):
    """A sequence and its class. Members of a family are homologs; of a cluster, near copies."""

    sequence: str
    label: str
    family: str = ""
    cluster: str = ""
    is_decoy: bool = False

    @property
    def relatives(self) -> str:
        """A key that its cluster shares or, where it has none, its exact copies."""
        return self.cluster or self.sequence.upper().replace("U", "T")


def read_labelled_rnas(paths: Sequence[StrPath]) -> list[LabelledRna]:
    """The records of FASTA files. Records without letters are left out.

    The class is a title's `class=`. Where no title of a file has one, it is the file's name if
    there are several files, or else the second of a title's two words.
    """
    rnas = []
    for path in map(Path, paths):
        table = read_records(path)
        tags = [{k.lower(): v.strip('"') for k, v in _TAG.findall(t)} for t in table["title"]]
        is_tagged = any("class" in tag for tag in tags)
        for title, sequence, tag in zip(table["title"], table["sequence"], tags, strict=True):
            words = title.split()
            if is_tagged:
                label = tag.get("class")
            elif len(paths) > 1:
                label = _SUFFIXES.sub("", path.name)
            else:
                label = words[1] if len(words) == 2 else None
            if not label:
                raise InputError(
                    f"{path}: record {''.join(words[:1])!r} has no class; "
                    "add class=NAME to each title, or give one file for each class"
                )
            if sequence:
                family, cluster = tag.get("family", ""), tag.get("cluster", "")
                rnas.append(LabelledRna(sequence, label, family, cluster))
    return rnas


def shuffled(sequence: str, rng: random.Random, *, keep_dinucleotides: bool) -> str:
    """The same letters in another order."""
    if not keep_dinucleotides:
        return "".join(rng.sample(sequence, len(sequence)))
    sequence = sequence.upper()
    # Swapping the stretches between two of one letter leaves every dinucleotide as it was.
    for letter in sorted(set(sequence)) * 2:
        first, *between = sequence.split(letter)
        last = between.pop()
        sequence = letter.join([first, *rng.sample(between, len(between)), last])
    return sequence


def decoys(rnas: Sequence[LabelledRna], seed: int) -> list[LabelledRna]:
    """Shuffled copies of some of the RNAs, as `other`. Half keep their dinucleotides.

    If few long RNAs are given as `other`, further decoys have every length: a model that had seen
    no long transcript would name one at random.
    """
    rng = random.Random(seed)
    chosen = rng.choices(rnas, k=max(_FEWEST_DECOYS, len(rnas) // _RNAS_PER_DECOY))
    copies = [
        shuffled(rna.sequence, rng, keep_dinucleotides=place % 2 == 0)
        for place, rna in enumerate(chosen)
    ]
    if sum(rna.label == OTHER and len(rna.sequence) > _LONG for rna in rnas) < _LONG_OTHERS:
        for rna in chosen[: len(chosen) // 2]:
            length = round(math.exp(rng.uniform(*map(math.log, _DECOY_LENGTHS))))
            copies.append("".join(rng.choices(rna.sequence, k=length)))
    return [LabelledRna(copy, OTHER, is_decoy=True) for copy in copies]
