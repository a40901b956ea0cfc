"""An RNA's pair probabilities, by the inside-outside algorithm on a plain grammar."""

import math
from collections import defaultdict

from lncfast import _core

PAIRS = {"AU", "UA", "CG", "GC", "GU", "UG"}
SMALL_LOOPS = {(0, 0): "Stack", (1, 0): "Bulge5", (0, 1): "Bulge3", (1, 1): "Mismatch"}


def pair_probabilities(model, rna):
    """Log Z, and the probability of each pair that can form."""
    scores = zip(_core.fold_score_names(), model.arrays()["fold_scores"].tolist(), strict=True)
    factor, padded = {name: math.exp(score) for name, score in scores}, rna + "N"

    def in_role(role, a, b):
        return factor[f"{role} {padded[a]}{padded[b]}{padded[a + 1]}{padded[b - 1]}"]

    def partners(i, end):
        return [j for j in range(i + 4, end) if rna[i] + rna[j] in PAIRS]

    # Each symbol yields its rules, as a factor followed by the symbols that it multiplies.
    def pair(i, j):
        size = j - i - 1
        by_size = factor[f"HairpinSize {min(size, 30)}"]
        by_size *= factor["hairpin_excess"] ** max(size - 30, 0)
        yield (in_role("Tetraloop", i, j) if size == 4 else in_role("Hairpin", i, j) * by_size,)
        for p in range(i + 1, min(j, i + 32)):
            for q in partners(p, j):
                left, right = p - i - 1, j - q - 1
                if left + right <= 30:
                    role = SMALL_LOOPS.get((left, right), "Loop")
                    weight = in_role(role, i, j)
                    weight *= in_role("InLoop", q, p) if role != "Stack" else 1
                    weight *= factor[f"LoopSize {left} {right}"] if role == "Loop" else 1
                    yield weight, (pair, p, q)
        yield in_role("Multi", i, j), (loop, i + 1, j, "InMulti", 2)

    def loop(i, end, role, fewest_branches):
        if i == end:
            yield (float(fewest_branches == 0),)
            return
        unpaired = factor["multi_unpaired" if role == "InMulti" else "external_unpaired"]
        yield unpaired, (loop, i + 1, end, role, fewest_branches)
        for j in partners(i, end):
            rest = (loop, j + 1, end, role, max(fewest_branches - 1, 0))
            yield in_role(role, j, i), (pair, i, j), rest

    inside, uses = {}, {}

    def total(symbol):
        if symbol not in inside:
            rules = symbol[0](*symbol[1:])
            uses[symbol] = [(w * math.prod(map(total, parts)), parts) for w, *parts in rules]
            inside[symbol] = sum(weight for weight, _ in uses[symbol])
        return inside[symbol]

    whole = (loop, 0, len(rna), "InExterior", 0)
    log_z, probability = math.log(total(whole)), defaultdict(float, {whole: 1})
    # A symbol was finished after all of its parts, so this order has it before them.
    for symbol in filter(inside.get, reversed(inside)):
        for weight, parts in uses[symbol]:
            for part in parts:
                probability[part] += probability[symbol] * weight / inside[symbol]
    return log_z, {symbol[1:]: p for symbol, p in probability.items() if symbol[0] is pair}
