"""The class model's descriptors of an RNA, by name and in the model's order."""

from itertools import product
from math import log, log1p

import numpy as np


def share(part, whole):
    return part / max(whole, 1)


def windows(rna, k):
    """The start and letters of each unambiguous k-mer."""
    return [(at, rna[at : at + k]) for at in range(len(rna) - k + 1) if "N" not in rna[at : at + k]]


def matches(rna, at, motif):
    """How many letters match. R is a purine, and a dot is not counted."""
    return sum(a in b.replace("R", "AG") for a, b in zip(rna[at:], motif, strict=False))


def composition(rna):
    n, dimers = len(rna), [word for _, word in windows(rna, 2)]
    found = {"length": log1p(n)} | {base: share(rna.count(base), n) for base in "ACGU"}
    for a, b in product("ACGU", repeat=2):
        found[a + b] = log((dimers.count(a + b) + 2) / (found[a] * rna.count(b) + 2))
    return found


def boxes(rna):
    n = len(rna)

    def first(count):
        return range(min(n, count))

    def last(far, near):
        return range(max(n - far, 0), n - near)

    def c_box(at):
        return matches(rna, at, "RUGAUGA") + matches(rna, at, "..GAU")

    def d_box(at):
        return matches(rna, at, "RUCUGA") + 2 * matches(rna, at, "..CUGA")

    def stem(c, d):
        pairs = zip(rna[:c][::-1][1:6], rna[d + 6 :], strict=False)
        return sum(a + b in ("AU", "UA", "CG", "GC") for a, b in pairs)

    def both_boxes(c):
        return 2 * c_box(c) + max((d_box(d) + stem(c, d) for d in last(30, 5)), default=0)

    def motif(letters):
        return lambda at: matches(rna, at, letters)

    inner = range(20, min(n, 300) - 20)
    searches = {
        "c_box_in_12": (c_box, first(12)),
        "c_box_in_30": (c_box, first(30)),
        "c_box_in_300": (c_box, first(300)),
        "d_box_in_16": (d_box, last(16, 5)),
        "d_box_in_30": (d_box, last(30, 5)),
        "inner_c_box": (c_box, inner),
        "inner_d_box": (d_box, inner),
        "both_boxes": (both_boxes, first(30)),
        "aca_box": (motif("ACA"), last(6, 5)),
        "ana_box": (motif("A.A"), last(6, 5)),
        "aca_box_nearby": (motif("ACA"), last(9, 3)),
        "last_u_tract": (motif("U" * 7), last(16, 6)),
        "last_start_codon": (motif("AUG"), last(16, 3)),
        "last_shine_dalgarno": (motif("AGGAGG"), last(30, 5)),
        "u_tract": (motif("U" * 8), first(300)),
    }
    return {name: max(map(score, places), default=0) for name, (score, places) in searches.items()}


def leader_peptide(rna):
    rna, found = rna[:300], [(0, 0, 0, 0)]
    starts = [at for at, word in windows(rna, 3) if word == "AUG"]
    for start in starts:
        codons = [rna[at : at + 3] for at in range(start, len(rna), 3)][:45]
        length = next((k for k, c in enumerate(codons) if c in ("UAA", "UAG", "UGA")), 0)
        if length >= 7:
            heads = [codon[:2] for codon in codons[1:length]]
            run = max(heads[at : at + 9].count(head) for at, head in enumerate(heads))
            upstream = range(max(start - 16, 0), start - 8)
            site = max((matches(rna, at, "AGGAGG") for at in upstream), default=0)
            found.append((run, site, run + site, run if start < 40 else 0))
    names = ("codon_run", "leader_site", "run_and_site", "early_codon_run")
    best = dict(zip(names, np.max(found, axis=0), strict=True))
    return best | {"start_codons": share(len(starts), len(rna))}


def pairing(rna, fold):
    def mean(values):
        return share(sum(values), len(values))

    n, found, paired = len(rna), {}, mean(fold.opening)
    for tenth in range(10):
        part = slice(tenth * n // 10, (tenth + 1) * n // 10)
        found[f"opening_{tenth}"] = mean(fold.opening[part])
        found[f"closing_{tenth}"] = mean(fold.closing[part])
    kinds, gc = [{rna[i], rna[j]} for i, j in fold.nested], mean([base in "GC" for base in rna])
    found |= {
        "is_folded": 1,
        "paired": paired,
        "log_z": share(fold.log_z, n),
        "log_z_for_gc": share(fold.log_z, n) / (0.1 + gc),
        "certainty": sum(p**2 for p in fold.probabilities.values()) / (1 + paired * n),
        "first_opening": mean(fold.opening[:5]),
        "last_closing": mean(fold.closing[-6:]),
        "nested_pairs": share(len(fold.nested), n),
        "knot_pairs": share(fold.structure.count("["), n),
        "gc_pairs": mean([kind == set("GC") for kind in kinds]),
        "gu_pairs": mean([kind == set("GU") for kind in kinds]),
        "pair_span": mean([(j - i) / n for i, j in fold.nested]),
    }
    for base in "ACGU":
        symbols = [fold.structure[at] for at in range(n) if rna[at] == base]
        found[f"unpaired_{base}"] = mean([symbol not in "()" for symbol in symbols])
    return found


def loops(rna, fold):
    n, outermost = len(rna), fold.branches(-1, len(rna))
    inner = {pair: fold.branches(*pair) for pair in fold.nested}
    sides = [(b[0][0] - i - 1, j - b[0][1] - 1) for (i, j), b in inner.items() if len(b) == 1]
    counts = {
        "bulges": sum(min(pair) == 0 < max(pair) for pair in sides),
        "symmetric_loops": sum(0 < left == right for left, right in sides),
        "asymmetric_loops": sum(0 < min(pair) < max(pair) for pair in sides),
        "three_way_junctions": sum(len(branches) == 2 for branches in inner.values()),
        "wider_junctions": sum(len(branches) > 2 for branches in inner.values()),
        "largest_loop": max(map(sum, sides), default=0),
        "domains": len(outermost),
    }
    return {name: log1p(count) for name, count in counts.items()} | {
        "widest_domain": share(max((j - i for i, j in outermost), default=0), n),
        "free_5_end": log1p(outermost[0][0] if outermost else n),
        "free_3_end": log1p(n - 1 - outermost[-1][1] if outermost else n),
    }


def stem_loops(rna, fold):
    n, stems = len(rna), fold.stems()
    hairpins = [rna[i + 1 : j] for *_, (i, j) in stems]
    tetraloops = [hairpin for hairpin in hairpins if len(hairpin) == 4]
    terminator = 0
    if stems:
        end = stems[-1][0][1]
        tract = max(matches(rna, at, "U" * 7) for at in range(max(end - 5, 0), end + 2))
        terminator = tract * min(len(stems[-1]), 8)
    h_boxes = [at for at in range(n * 3 // 10, n * 7 // 10) if matches(rna, at, "A.A..A") == 3]
    depths = np.cumsum(fold.opening - fold.closing)[n * 35 // 100 :][: n * 3 // 10 + 1]
    found = {
        "hairpins": log1p(len(stems)),
        "gnra_loops": log1p(sum(matches(loop, 0, "G.RA") == 3 for loop in tetraloops)),
        "uncg_loops": log1p(sum(matches(loop, 0, "U.CG") == 3 for loop in tetraloops)),
        "largest_hairpin": log1p(max(map(len, hairpins), default=0)),
        "terminator": terminator,
        "free_h_box": max((sum(fold.unpaired[at : at + 6]) for at in h_boxes), default=0),
        "least_depth": log1p(abs(min(depths, default=0))),
        "most_depth": log1p(abs(max(depths, default=0))),
    }
    longest = sorted(stems, key=len)[::-1] + [[]] * 2
    for name, stem in zip(("longest", "second"), longest, strict=False):
        (i, j), (p, q) = (stem[0], stem[-1]) if stem else ((0, 0), (0, 1))
        found[f"{name}_stem"] = log1p(len(stem))
        found[f"{name}_stem_density"] = share(len(stem), j - i)
        found[f"{name}_stem_loop"] = log1p(q - p - 1)
    return found


def descriptors(rna, fold):
    found = composition(rna) | boxes(rna) | leader_peptide(rna)
    if fold is None:
        return found | {f"not_folded_{at}": 0 for at in range(80)}
    found |= {name: log1p(value) for name, value in fold.graph.items()}
    return found | pairing(rna, fold) | loops(rna, fold) | stem_loops(rna, fold)
