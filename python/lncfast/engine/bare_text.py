"""Tells whether text without a title is one sequence.

The core skips line ends, spaces and digits, and most letters are IUPAC codes. Left to itself, it
would join several sequences into one, and read a name such as BRCA1 as four bases.
"""

import re

# Anything shorter is a block, as GenBank's tens and codons are, or a name.
_SHORTEST_SEQUENCE = 15
SHORT_TEXT = 100
"""A word of more letters than this is never taken for a name."""
_ROUND_WIDTHS = range(10, 121, 10)
_USUAL_WIDTHS = (50, 60, 70, 80)
_RARER_WIDTHS = (64, 72, 79, 120)
_NARROWEST_ODD_WIDTH = 50
_MANY_LINES = 8
_WORD = re.compile(r"\S+")
_COMMON_LETTERS = re.compile(r"\s*[ACGTUNacgtun]*\s*")
_RARE_LETTER = re.compile(r"(?![ACGTUN])[A-Z]", re.IGNORECASE)
_NO_BASE = re.compile(r"[EFIJLOPQZ]", re.IGNORECASE)
_RUN_OF_BASES = re.compile(r"[ACGTUN]{10}", re.IGNORECASE)
_NAME_WITH_DIGIT = re.compile(r"\S*?([A-Z][-_.]?\d|\d[A-Z])", re.IGNORECASE)
_FILE_NAME = re.compile(r"[\w.~-]/[\w.]|\.(?![ACGTUN]+\b)[A-Z]\w{0,5}$", re.IGNORECASE)
_WITHOUT_NUMBERING = dict.fromkeys(map(ord, "0123456789/\ufeff\x1a"))
_WITHOUT_SPACES = dict.fromkeys(map(ord, " \t\xa0"))
_GIVE_TITLES = "write it as FASTA, with a line such as >name above each sequence"


def is_plain(text: str | bytes) -> bool:
    """A quick test that most sequences pass, and that leaves no need for `fault_of`."""
    if not isinstance(text, str):
        text = text.decode("latin-1")
    if len(text) <= SHORT_TEXT:
        return bool(_COMMON_LETTERS.fullmatch(text))
    text = text.strip()
    if " " in text or "\t" in text or "\r" in text or "/" in text:
        return False
    return "\n" not in text or _is_wrapped_as_fasta(text)


def _is_wrapped_as_fasta(text: str) -> bool:
    width = text.find("\n")
    line_ends, last_line = text[width :: width + 1], text[len(text) - len(text) % (width + 1) :]
    return width in _USUAL_WIDTHS and not line_ends.strip("\n") and last_line.isalpha()


def fault_of(text: str) -> str | None:
    """Why the text is not one sequence, and the remedy. Bad letters are left to the core."""
    words = text.split(maxsplit=2)
    if not words:
        return None
    if words[0].startswith((">", "@")):
        return "starts with a title, but only a sequence's letters belong here; remove the title"
    if len(words) == 1:
        if _FILE_NAME.search(words[0]):
            return f"is {words[0][:SHORT_TEXT]!r}, which looks like a path; give the sequence"
        if _has_name_with_digit(words[0]):
            return f"is {words[0]!r}, which looks like a name; give the sequence"
        return None
    if not _RUN_OF_BASES.search(text) and _NO_BASE.search(text):
        # Prose or a protein, for which the core has a better message.
        return None
    if name := _name_beside_sequence(words[0], words[1], text.rsplit(maxsplit=1)[1]):
        return f"has {name!r}, which looks like a name; {_GIVE_TITLES}"
    widths, has_blank_line = _layout(text)
    if len(widths) > 1 and widths[0] < min(widths[1], _SHORTEST_SEQUENCE):
        return f"starts with {words[0]!r}, which looks like a name; {_GIVE_TITLES}"
    if has_blank_line:
        return f"has blank lines but no titles, so it may be several sequences; {_GIVE_TITLES}"
    if not _is_wrapped(widths):
        shown = ", ".join(f"{width:,}" for width in widths[:4]) + (", ..." if widths[4:] else "")
        return (
            f"has lines or words of {shown} letters, so it may be several sequences; {_GIVE_TITLES}"
        )
    return None


def _has_name_with_digit(word: str) -> bool:
    if len(word) > SHORT_TEXT or not _NAME_WITH_DIGIT.match(word):
        return False
    return sum(map(str.isalpha, word)) < _SHORTEST_SEQUENCE


def _name_beside_sequence(first: str, second: str, last: str) -> str | None:
    for word in (first, last):
        if _has_name_with_digit(word):
            return word
    # A block with an IUPAC code in it is as wide as the next block, which a name seldom is.
    is_odd = len(first) < _SHORTEST_SEQUENCE and len(first) != len(second)
    return first if is_odd and _RARE_LETTER.search(first) else None


def _layout(text: str) -> tuple[list[int], bool]:
    """The letters in each piece that could be a sequence, and whether blank lines part any."""
    text = text.translate(_WITHOUT_NUMBERING).replace("\r\n", "\n").replace("\r", "\n")
    lines, widths = text.translate(_WITHOUT_SPACES).strip(), _widths(text)
    if max(widths, default=0) < _SHORTEST_SEQUENCE:
        widths = _widths(lines)
    gaps = lines.count("\n\n")
    is_double_spaced = gaps == len(widths) - 1 > 1 and widths[-1] < widths[-2]
    return widths, gaps > 0 and not is_double_spaced


def _widths(text: str) -> list[int]:
    return [len(word[0]) for word in _WORD.finditer(text)]


def _is_wrapped(widths: list[int]) -> bool:
    """Whether lines of these widths are one sequence, cut at one width."""
    if len(widths) < 2:
        return True
    *full, last = widths
    # A selection may start in the middle of a line.
    if len(full) > 2 and full[0] < full[1]:
        full = full[1:]
    width = full[0]
    if set(full) != {width} or last > width:
        return False
    if last == width:
        # Reads, and windows cut from transcripts, are all of one length too.
        return width in _USUAL_WIDTHS or (width in _RARER_WIDTHS and len(full) >= _MANY_LINES)
    # Small RNAs, such as miRNAs, are often of one length by chance.
    fewest_full = 2 if width >= _NARROWEST_ODD_WIDTH else _MANY_LINES
    return width in _ROUND_WIDTHS or len(full) >= fewest_full
