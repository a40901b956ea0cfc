"""A call and its reasons, in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# A micropeptide's ORF has 30 to 303 nt with its stop.
_LONGEST_SMALL_ORF = 303
_KNOWN_SHARE = 0.25
_ENDS = {
    "5prime_partial": ", which runs off the 5' end",
    "3prime_partial": ", which runs off the 3' end",
    "internal": ", which runs off both ends",
}
_FLAGS = {
    "readthrough": "The protein goes on past a stop codon, which is shown as X.",
    "nmd": "The stop lies well before the last splice junction, so the transcript is probably "
    "destroyed by nonsense-mediated decay.",
    "more_orfs": "Another ORF probably codes too, so two genes may be joined here.",
    "low_complexity": "Much of it is a short repeat, so treat the call with care.",
    "codes_in_reverse": "Its other strand looks coding, so it may be antisense to an mRNA, or an "
    "mRNA that was read backwards.",
}


def reasons(
    call: Mapping[str, Any], protein: str, frameshifts: Sequence[int], coding_score: float
) -> list[str]:
    """The verdict, its main reasons, and a sentence for each flag.

    `coding_score` is the sum of the ORF's codon scores.
    """
    if call["label"] == "unscored":
        return ["This record is empty or mostly ambiguous, so there is nothing to judge."]
    sentences = [_verdict(call), _about_the_orf(call, protein, coding_score)]
    is_small = call["orf_end"] - call["orf_start"] < _LONGEST_SMALL_ORF
    looks_real = coding_score > 0 or call["known_protein"] >= _KNOWN_SHARE
    # A low confidence for a low probability comes from the signs of a micropeptide, or a flag.
    is_doubted = call["coding_probability"] < 0.1 and "codes_in_reverse" not in call["flags"]
    is_unsure = call["confidence"] == "low"
    if is_unsure and is_small and call["orf_type"] == "complete" and (looks_real or is_doubted):
        sentences.append("This may be a micropeptide, which sequence alone cannot settle.")
    return [*sentences, *_about_the_flags(call, protein, frameshifts)]


def _verdict(call: Mapping[str, Any]) -> str:
    is_coding, is_sure = call["label"] == "coding", call["confidence"] == "high"
    strand = " on its reverse strand" if is_coding and call["strand"] == "-" else ""
    if is_sure:
        words = (
            f"very likely codes for a protein{strand}" if is_coding else "is very likely non-coding"
        )
        return f"This transcript {words}."
    words = f"probably codes for a protein{strand}" if is_coding else "is probably non-coding"
    return f"This transcript {words}, but the call is unsure."


def _about_the_orf(call: Mapping[str, Any], protein: str, coding_score: float) -> str:
    if call["orf_type"] == "none":
        return "It has no open reading frame (ORF) of 30 nt or more."
    known, is_coding = call["known_protein"], call["label"] == "coding"
    only = "only " if not is_coding and 3 * len(protein) < _LONGEST_SMALL_ORF else ""
    size = f"{only}{len(protein):,} amino acids{_ENDS.get(call['orf_type'], '')}"
    is_broken = "frameshift" in call["flags"]
    subject = "whole coding sequence" if is_broken else "likeliest open reading frame (ORF)"
    if known >= _KNOWN_SHARE:
        joint, likeness = (
            "and" if is_coding else "although",
            f"{known:.0%} of it looks like known protein",
        )
    else:
        is_usual = coding_score > 0
        joint = "and" if is_usual == is_coding else "although"
        likeness = f"its codons are {'like' if is_usual else 'unlike'} those of genes"
        # A model that knows no proteins has NaN here.
        likeness += ". It resembles no known protein" if known < _KNOWN_SHARE / 2 else ""
    return f"Its {subject} has {size}, {joint} {likeness}."


def _about_the_flags(
    call: Mapping[str, Any], protein: str, frameshifts: Sequence[int]
) -> Iterator[str]:
    if call["genetic_code"] in (2, 5):
        yield f"It is read in the code of animal mitochondria (table {call['genetic_code']})."
    for flag in call["flags"].split(","):
        if flag == "frameshift":
            places = " and ".join(f"{place:,}" for place in frameshifts[:3])
            yield (
                f"The reading frame shifts near base {places}, as after a sequencing error or a "
                "retained intron, and the protein is repaired there."
            )
        elif flag == "readthrough" and "U" in protein:
            yield "It is a selenoprotein: a TGA codon stands for selenocysteine, shown as U."
        elif flag in _FLAGS:
            yield _FLAGS[flag]
