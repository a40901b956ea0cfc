"""The tied features of the folding model, and the core's flat scores that they add up to.

Features are CONTRAfold's and carry its names, plus those marked as ours.
The order of the scores is that of ``rust/structure/scores.rs``.
"""

from collections.abc import Iterator
from itertools import product

from scipy.sparse import csr_array

MAX_LOOP = 30
_CODES = "ACGUN"
_PAIRS = ("AU", "UA", "CG", "GC", "GU", "UG")
_ROLES = 11


def _unordered(name: str, key: str) -> str:
    return f"{name}_{min(key, key[::-1])}"


def _at_least(name: str, size: int, first: int) -> list[str]:
    return [f"{name}_at_least_{x}" for x in range(first, size + 1)]


def _loop_size(left: int, right: int) -> list[str]:
    short, long = sorted((left, right))
    if short == 0:
        return _at_least("bulge_length", long, 1)
    features = _at_least("internal_length", short + long, 2)
    features += _at_least("internal_asymmetry", long - short, 1)
    if short == long:
        features += _at_least("internal_symmetric_length", short, 1)
    if long <= 4:
        features.append(f"internal_explicit_{short}_{long}")
    return features


def _roles(pair: str, after: str, before: str) -> list[list[str]]:
    """The features of each role, for a pair with these two neighbours in its loop."""
    context = pair + after + before
    own = _unordered("base_pair", pair)
    closing = f"helix_closing_{pair}"
    mismatch = [closing, f"terminal_mismatch_{context}"]
    dangles = [closing, f"dangle_left_{pair}{after}", f"dangle_right_{pair}{before}"]
    # Ours: hairpins have mismatches of their own, as in Turner's model.
    hairpin = [own, *mismatch, f"hairpin_mismatch_{context}", f"hairpin_ends_{after}{before}"]
    bulge = [own, *mismatch, *_loop_size(0, 1)]
    one_by_one = _unordered("internal_1x1_nucleotides", after + before)
    return [
        hairpin,
        [*hairpin, *_at_least("hairpin_length", 4, 0), f"tetraloop_{context}"],
        [own, _unordered("helix_stacking", context)],
        [*bulge, f"bulge_0x1_nucleotides_{after}"],
        [*bulge, f"bulge_0x1_nucleotides_{before}"],
        [own, *mismatch, *_loop_size(1, 1), one_by_one],
        [own, *mismatch],
        [own, *dangles, "multi_base", "multi_paired"],
        mismatch,
        [*dangles, "multi_paired"],
        [*dangles, "external_paired"],
    ]


def _scores() -> Iterator[list[str]]:
    for a, b, after, before in product(_CODES, repeat=4):
        yield from _roles(a + b, after, before) if a + b in _PAIRS else [[]] * _ROLES
    for size in range(MAX_LOOP + 1):
        yield _at_least("hairpin_length", size, 0)
    for left, right in product(range(MAX_LOOP + 1), repeat=2):
        yield _loop_size(left, right) if left + right <= MAX_LOOP else []
    yield ["multi_unpaired"]
    yield ["external_unpaired"]
    # Ours: CONTRAfold scores every longer hairpin loop as one of 30.
    yield ["hairpin_excess"]


def design() -> tuple[list[str], csr_array]:
    """The features' names, and the matrix that turns their weights into the core's scores."""
    columns: dict[str, int] = {}
    indices: list[int] = []
    starts = [0]
    for features in _scores():
        # A feature of an ambiguous or missing base scores nothing.
        known = (name for name in features if "N" not in name)
        indices += [columns.setdefault(name, len(columns)) for name in known]
        starts.append(len(indices))
    return list(columns), csr_array(([1.0] * len(indices), indices, starts))
