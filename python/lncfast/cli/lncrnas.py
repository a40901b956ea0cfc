"""The options of the rules for a lncRNA, and what is said of their outcome."""

from argparse import ArgumentParser, _ActionsContainer
from collections import Counter

from lncfast import _core
from lncfast.analysis.lncrnas import MIN_LENGTH, OPTIONAL_RULES

_SETTINGS = {
    "--min-length": (int, "NT", f"the shortest lncRNA (default: {MIN_LENGTH})"),
    "--min-exons": (int, "N", "the fewest exons of an annotated lncRNA (default: 1)"),
    "--min-tpm": (float, "X", "the least TPM, from the assembler's attributes"),
    "--min-coverage": (float, "X", "the least coverage by reads, from those too"),
    "--homologs": (str, "HITS", "leave out what has a hit of BLAST, DIAMOND, MMseqs2 or HMMER"),
    "--gene-map": (str, "TABLE", "the gene of each transcript, where the ids do not name it"),
}


def add_rules(parser: ArgumentParser) -> _ActionsContainer:
    """Adds the options, and gives their group."""
    group = parser.add_argument_group("what counts as a lncRNA")
    for option, (kind, value, purpose) in _SETTINGS.items():
        group.add_argument(option, type=kind, metavar=value, help=purpose)
    group.add_argument(
        "--confident-only",
        action="store_true",
        default=None,
        help="leave out the non-coding calls of low confidence",
    )
    group.add_argument(
        "--keep",
        action="append",
        metavar="RULE,...",
        help=f"turn these rules off: {', '.join(OPTIONAL_RULES)}",
    )
    return group


def outcome(counts: Counter[str]) -> str:
    """The number of lncRNAs, and of the non-coding records that each rule left out."""
    rules = _core.LNCRNA_RULES[_core.FIXED_LNCRNA_RULES :]
    left_out = ", ".join(f"{counts[count]:,} {name}" for name, count, _ in rules if counts[count])
    has_genes = "genes" in counts or "records_with_genes" in counts
    genes = f" of {_counted(counts['lncrna_genes'], 'gene')}" if has_genes else ""
    return _counted(counts["lncrna"], "lncRNA") + genes + (left_out and f"; left out: {left_out}")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
