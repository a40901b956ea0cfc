"""The tied features of the folding model, and the core's flat scores that they add up to.

Features are CONTRAfold's and carry its names, plus those marked as ours.
"""

from scipy.sparse import csr_array

from lncfast import _core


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


def _by_role(context: str) -> dict[str, list[str]]:
    """A pair's features in each role. `context` has its bases, then their neighbours in a loop."""
    pair, after, before = context[:2], context[2], context[3]
    own = _unordered("base_pair", pair)
    closing = f"helix_closing_{pair}"
    mismatch = [closing, f"terminal_mismatch_{context}"]
    dangles = [closing, f"dangle_left_{pair}{after}", f"dangle_right_{pair}{before}"]
    # Ours: hairpins have mismatches of their own, as in Turner's model.
    hairpin = [own, *mismatch, f"hairpin_mismatch_{context}", f"hairpin_ends_{after}{before}"]
    bulge = [own, *mismatch, *_loop_size(0, 1)]
    one_by_one = _unordered("internal_1x1_nucleotides", after + before)
    return {
        "Hairpin": hairpin,
        "Tetraloop": [*hairpin, *_at_least("hairpin_length", 4, 0), f"tetraloop_{context}"],
        "Stack": [own, _unordered("helix_stacking", context)],
        "Bulge5": [*bulge, f"bulge_0x1_nucleotides_{after}"],
        "Bulge3": [*bulge, f"bulge_0x1_nucleotides_{before}"],
        "Mismatch": [own, *mismatch, *_loop_size(1, 1), one_by_one],
        "Loop": [own, *mismatch],
        "Multi": [own, *dangles, "multi_base", "multi_paired"],
        "InLoop": mismatch,
        "InMulti": [*dangles, "multi_paired"],
        "InExterior": [*dangles, "external_paired"],
    }


def _features(score: str) -> list[str]:
    """The features whose weights add up to the core's score of this name."""
    match score.split():
        case ["HairpinSize", size]:
            return _at_least("hairpin_length", int(size), 0)
        case ["LoopSize", left, right]:
            return _loop_size(int(left), int(right))
        case [role, context]:
            return _by_role(context)[role]
        case own_feature:
            # Of these, `hairpin_excess` is ours: CONTRAfold gives all long hairpins one score.
            return own_feature


def design() -> tuple[list[str], csr_array]:
    """The features' names, and the matrix that turns their weights into the core's scores."""
    columns: dict[str, int] = {}
    indices: list[int] = []
    starts = [0]
    for features in map(_features, _core.fold_score_names()):
        # A feature of an ambiguous or missing base scores nothing.
        known = (name for name in features if "N" not in name)
        indices += [columns.setdefault(name, len(columns)) for name in known]
        starts.append(len(indices))
    return list(columns), csr_array(([1.0] * len(indices), indices, starts))
