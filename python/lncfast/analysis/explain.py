"""Why one transcript got its call."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from lncfast import _core
from lncfast.analysis.classify import classify
from lncfast.analysis.features import features, spectrum
from lncfast.analysis.fold import fold
from lncfast.analysis.orfs import OrfListing
from lncfast.analysis.predict import DEFAULT_MODEL, Prediction
from lncfast.analysis.reasons import reasons
from lncfast.analysis.records import one_sequence, read_records
from lncfast.engine.job import Job
from lncfast.engine.model import ModelLike, load_model
from lncfast.engine.sources import SequenceRecord

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from lncfast.analysis.attribution import Weights

SHORTEST_ORF = 30
# A record shows these codes again by itself.
_FOUND_CODES = (1, *_core.MITOCHONDRIAL_CODES)


class Orf(NamedTuple):
    """Placed as in the table: 1-based, inclusive, stop included, start <= end on either strand."""

    frame: int
    """1 to 3 from the 5' end of the sequence as given; -1 to -3 from that of the other strand."""
    start: int
    end: int
    has_start: bool
    has_stop: bool


class Explanation:
    """A transcript's call and the evidence for it. Each part is computed when first read."""

    def __init__(self, sequence: str, work: Prediction) -> None:
        self.sequence, self._work = sequence, work
        self.model = load_model(work.model)
        job = Job({"sequence": sequence}, work, 1, is_subjob=True)
        table = job.table()
        self._features = table.matrix[0]
        names = [name for name in table.columns[1:] if name not in table.matrix_columns]
        self.call: dict[str, Any] = {name: table[name].tolist()[0] for name in names}
        """The row of `predict`, without `id`."""
        self.is_reverse: bool = self.call["strand"] == "-"
        self._reads_both = job.counts["both_strands"] > 0

    @cached_property
    def reasons(self) -> list[str]:
        """The verdict and what it rests on, in a few plain sentences."""
        orf = self.chosen_orf
        scores = self.codon_scores[orf.start - 1 : orf.end] if orf else self.codon_scores[:0]
        codons = scores[::-1][3:-3:3] if self.is_reverse else scores[3:-3:3]
        return reasons(self.call, self.protein, self.frameshifts, float(codons.sum()))

    @cached_property
    def _listed(self) -> list[dict[str, Any]]:
        """The rows of `orfs --all`, each with its `cds`."""
        work = OrfListing(replace(self._work, with_features=False), all=True, streams=("cds",))
        table = Job({"sequence": self.sequence}, work, 1, is_subjob=True).table()
        fasta = b"".join(text for piece in table.pieces for _, text in piece.streams)
        columns = {name: values.tolist() for name, values in table.items()}
        columns["cds"] = read_records(fasta, threads=1)["sequence"].tolist()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    @cached_property
    def _main(self) -> dict[str, Any] | None:
        is_coding = self.call["label"] == "coding"
        return next((orf for orf in self._listed if is_coding and orf["role"] == "main"), None)

    @property
    def protein(self) -> str:
        """That of the chosen ORF, repaired at any frameshift. A non-coding record has one too."""
        if self._main:
            return str(self._main["protein"])
        return _core.translate(self.cds, self.call["genetic_code"]).removesuffix("*")

    @property
    def cds(self) -> str:
        """The bases that the protein comes from, 5' to 3', with the same repair."""
        if self._main:
            return str(self._main["cds"])
        bases = self.sequence[max(self.call["orf_start"] - 1, 0) : self.call["orf_end"]]
        return _core.reverse_complement(bases) if self.is_reverse else bases

    @property
    def frameshifts(self) -> list[int]:
        """About where the frame of the protein changes."""
        places = self._main["frameshifts"] if self._main else "."
        return [] if places == "." else [int(place) for place in places.split(",")]

    @property
    def other_orfs(self) -> list[dict[str, Any]]:
        """The rows of `lncfast orfs --all` but the chosen ORF's: coding ones, then by rank."""
        own = [self.call[name] for name in ("strand", "orf_start", "orf_end")]
        others = (orf for orf in self._listed if orf is not self._main)
        others = (orf for orf in others if [orf["strand"], orf["start"], orf["end"]] != own)
        return sorted(others, key=lambda orf: (not orf["coding_probability"] >= 0.5, _rank(orf)))

    @cached_property
    def known_stretches(self) -> list[Orf]:
        """The stretches of the reported strand that look like known protein."""
        spans = self._view(self.is_reverse).known_stretches()
        return [Orf(self._frame(a, b, self.is_reverse), a + 1, b, False, False) for a, b in spans]

    @cached_property
    def orfs(self) -> list[Orf]:
        """The ORFs of all six frames that have 30 nt or more, by frame and start."""
        return sorted(
            Orf(self._frame(start, end, is_reverse), start + 1, end, *ends)
            for is_reverse in (False, True)
            for start, end, *ends in self._view(is_reverse).orfs()
            if end - start >= SHORTEST_ORF
        )

    @cached_property
    def chosen_orf(self) -> Orf | None:
        """The ORF of the table. It may begin at a later start codon than its entry in `orfs`."""
        start, end, kind = (self.call[name] for name in ("orf_start", "orf_end", "orf_type"))
        if kind == "none":
            return None
        ends = (kind in ("complete", partial) for partial in ("3prime_partial", "5prime_partial"))
        return Orf(self._frame(start - 1, end, self.is_reverse), start, end, *ends)

    @cached_property
    def codon_scores(self) -> NDArray[np.float32]:
        """For each base, the log-odds that the codon starting there is part of a CDS.

        The codons are those of the reported strand; the index is on the sequence as given.
        """
        return self._view(self.is_reverse).codon_scores()

    @cached_property
    def spectrum(self) -> NDArray[np.float64]:
        """The power spectrum, as from `lncfast.spectrum`."""
        return spectrum(self.sequence)

    @cached_property
    def snr(self) -> float:
        """The power at period 3 over the mean power."""
        return float(features({"sequence": self.sequence}, threads=1)["snr"][0])

    @cached_property
    def weights(self) -> Weights:
        """How far each feature of the reported strand moved the model's score."""
        from lncfast.analysis.attribution import attribute

        return attribute(self.model, self._view(self.is_reverse), self._features)

    @cached_property
    def rna_class(self) -> dict[str, Any]:
        """`class`, `probability` and `best_class`; from both strands if the call read both."""
        source = {"sequence": self.sequence}
        table = classify(source, strand="both" if self._reads_both else "forward", threads=1)
        return {name: table[name].tolist()[0] for name in ("class", "probability", "best_class")}

    @cached_property
    def structure(self) -> str:
        """The dot-bracket of the sequence as given."""
        return str(fold({"sequence": self.sequence}, threads=1)["structure"][0])

    def _view(self, is_reverse: bool) -> _core.StrandView:
        model = self.model.evaluator(_core.CodingModel)
        return _core.StrandView(model, self.sequence, is_reverse, self.call["genetic_code"])

    def _frame(self, start: int, end: int, is_reverse: bool) -> int:
        return -1 - (len(self.sequence) - end) % 3 if is_reverse else 1 + start % 3

    def __repr__(self) -> str:
        return f"<lncfast.Explanation: {len(self.sequence)} nt, {self.call['label']}>"


def explain(
    sequence: str | bytes | SequenceRecord,
    *,
    model: ModelLike = DEFAULT_MODEL,
    strand: str = "auto",
    threshold: float | None = None,
    genetic_code: int | None = None,
) -> Explanation:
    """Calls one sequence, which is never taken for a path, and keeps the evidence.

    To explain a row of a larger run, pass that run's `notes[0].decision` as `strand`. If the
    run was in the ciliate code, which one sequence cannot show, pass 6 as `genetic_code`.
    """
    work = Prediction(model, strand, threshold, genetic_code, with_features=True)
    return Explanation(one_sequence(sequence), work)


def _rank(orf: dict[str, Any]) -> float:
    """An ORF without a start codon has none, and comes last."""
    return float(orf["rank"]) if orf["rank"] >= 1 else float("inf")


def _printed(value: object) -> str:
    return f"{value:.6f}".replace("nan", "NA") if isinstance(value, float) else str(value)


def explain_row(sequence: str, model: ModelLike, strand: str, row: dict[str, str]) -> Explanation:
    """Explains a printed row of a run whose first decision on strands was `strand`.

    A run may change its decision midway, so the others are tried until one gives that row.
    """
    code = int(row["genetic_code"])
    decisions = (strand, "both", "oriented", "unproven", "undecided", "forward")
    # Only an annotation shows this flag.
    flags = ",".join(flag for flag in row["flags"].split(",") if flag != "nmd") or "."
    for known_code, decision in product([None, code][code not in _FOUND_CODES :], decisions):
        found = explain(sequence, model=model, strand=decision, genetic_code=known_code)
        call = {name: _printed(value) for name, value in found.call.items()}
        if call["label"] == "unscored" or call.items() <= (row | {"flags": flags}).items():
            break
    found.call["flags"] = row["flags"]
    return found
