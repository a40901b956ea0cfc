"""Made-up RNAs and their structures."""


def random_rna(rng, length, letters="ACGU"):
    return "".join(rng.choices(letters, k=length))


def mutated(rng, sequence, rate):
    return "".join(rng.choice("ACGU") if rng.random() < rate else base for base in sequence)


def pairs(structure):
    found, waiting = set(), {")": [], "]": []}
    for at, symbol in enumerate(structure):
        if symbol in "([":
            waiting[")" if symbol == "(" else "]"].append(at)
        elif symbol != ".":
            found.add((waiting[symbol].pop(), at))
    assert not any(waiting.values())
    return found
