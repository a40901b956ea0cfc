"""The features of the `universal` method, by name."""

from collections import Counter

import numpy as np
from Bio.Seq import Seq

from helpers import reverse_complement
from reference import codon_network
from reference.codon_pairs import composition
from reference.orf_finder import Strand, choose

GRID = 24
STRETCH_SHIFT_COST = 6
PATH_SHIFT_COST = 5.5


def grid_scores(strand):
    """For each step of the grid, the score of each frame."""
    return [
        [sum(map(strand.pair, range(start + frame, start + GRID, 3))) for frame in range(3)]
        for start in range(0, strand.scored, GRID)
    ]


def stretches(strand):
    """Each frame's best sum of consecutive steps, from the highest down."""
    sums = np.cumsum([[0, 0, 0], *grid_scores(strand)], axis=0)
    best = np.max([(sums[start:] - sums[start]).max(axis=0) for start in range(len(sums))], axis=0)
    return sorted(best, reverse=True)


def shifting_stretches(strand):
    """The best stretch that ends with each step. A change of frame skips the step of the indel."""
    by_frame, best = [0, 0, 0], []
    for scores in grid_scores(strand):
        entry = max(best[-2] - STRETCH_SHIFT_COST, 0) if len(best) >= 2 else 0
        by_frame = [max(own, entry) + score for own, score in zip(by_frame, scores, strict=True)]
        best.append(max(by_frame))
    return best


def coding_path(strand):
    """The score and the spans of the best run of codons near the best stretch, indels allowed."""
    profile = shifting_stretches(strand)
    last = profile.index(max(profile))
    breaks = [s for s in range(1, last) if profile[s] <= 0 and profile[s - 1] <= STRETCH_SHIFT_COST]
    best, previous = {}, {}
    for at in range(max(breaks, default=0) * GRID, min((last + 2) * GRID, strand.scored)):
        # In order of preference: a new path, the same frame, a lost base, an inserted base.
        ways = {None: 0, at - 3: best.get(at - 3, 0)}
        ways |= {at - step: best.get(at - step, 0) - PATH_SHIFT_COST for step in (2, 4)}
        previous[at] = max(ways, key=ways.get)
        best[at] = max(ways[previous[at]] + strand.pair(at), 0)
    at = max(reversed(best), key=best.get)
    score, runs = best[at], []
    if score > 0:
        runs = [[at, at + 6]]
        while (before := previous[at]) is not None:
            if before == at - 3:
                runs[0][0] = before
            else:
                runs.insert(0, [before, before + 3])
            at = before
    return score, runs


def quick_features(strand, best, rival):
    orf, length = best.orf, len(strand.bases)
    own, second, third = (strand.coding(orf.start, orf.sense_end, shift) for shift in range(3))
    codons = max((min(orf.sense_end, strand.scored) - orf.start) // 3, 1)
    whole = sum(strand.coding(0, length // 3 * 3, shift) for shift in range(3))
    by_frame, (gc, cg_ratio) = stretches(strand), composition(strand.bases)
    return {
        "trimmed_length": length,
        "scored_length": strand.scored,
        "orf_length": orf.length,
        "orf_coverage": orf.length / length,
        "orf_coding": own,
        "orf_coding_mean": own / codons,
        "orf_frame2_margin": (own - second) / codons,
        "orf_frame3_margin": (own - third) / codons,
        "orf_has_start": orf.has_start,
        "orf_has_stop": orf.has_stop,
        "orf_score": best.score,
        "start_score": best.start_score,
        "utr5_length": orf.start,
        "utr3_length": length - orf.end,
        "upstream_starts": strand.starts_before(orf.start),
        "rival_length": rival.orf.length,
        "rival_score": rival.score,
        "rival_coding": strand.coding(rival.orf.start, rival.orf.sense_end),
        "longest_complete": strand.longest_complete,
        "longest_open": strand.longest.length,
        "stretch1": by_frame[0],
        "stretch2": by_frame[1],
        "stretch3": by_frame[2],
        "shifting_gain": max(0, *shifting_stretches(strand)) - by_frame[0],
        "background": whole / strand.scored,
        "trimmed_gc": gc,
        "cg_ratio": cg_ratio,
    }


def flank_features(strand, orf):
    start, end = orf.start, orf.end
    before = [strand.coding(max(start - 90, start % 3), start, shift) for shift in range(3)]
    after = [strand.coding(end, end + 90, shift) for shift in range(3)]
    return {
        "head_coding": strand.coding(start, min(orf.sense_end, start + 60)),
        "before_coding": before[0],
        "before_shifted": max(before[1:]),
        "after_coding": after[0],
        "after_shifted": max(after[1:]),
    }


def other_strand_features(model, strand, orf, path_start, path_end):
    start = max(min(path_start, orf.start) - 120, 0)
    end = min(max(path_end, orf.sense_end) + 120, strand.scored, len(strand.bases) - 2)
    back = Strand(model, reverse_complement(strand.bases[start:end]))
    back_coding = back.coding(back.longest.start, back.longest.sense_end)
    return {
        "back_stretch": stretches(back)[0],
        "back_margin": stretches(strand)[0] - stretches(back)[0],
        "back_orf_length": back.longest.length,
        "back_orf_margin": strand.coding(orf.start, orf.sense_end) - back_coding,
    }


def amino_acid(codon):
    return str(Seq(codon).translate()) if len(codon) == 3 and "N" not in codon else "X"


def universal_features(model, sequence):
    strand = Strand(model, sequence)
    best, rival = choose(model, strand)
    orf, (score, runs) = best.orf, coding_path(strand)
    start, end = (runs[0][0], runs[-1][1]) if runs else (0, 0)
    places = [at for run in runs for at in range(*run, 3)]
    codons = max(len(places), 1)
    own, second, third = (sum(strand.coding(*run, shift) for run in runs) for shift in range(3))
    residues = Counter(amino_acid(strand.bases[at : at + 3]) for at in places)
    equal_pairs = sum(count * (count - 1) for count in residues.values())
    features = {
        **quick_features(strand, best, rival),
        **flank_features(strand, orf),
        **other_strand_features(model, strand, orf, start, end),
        "path_score": score,
        "path_length": end - start,
        "path_mean": score / codons,
        "path_frame2_margin": (own - second) / codons,
        "path_frame3_margin": (own - third) / codons,
        "path_shifts": max(len(runs) - 1, 0),
        "path_stops": residues["*"],
        "path_longest_run": max((last - first for first, last in runs), default=0),
        "path_offset": start,
        "path_remainder": len(strand.bases) - end,
        "path_in_orf": sum(at in range(orf.start, orf.end, 3) for at in places) / codons,
        "path_repetition": equal_pairs / max(codons * (codons - 1), 1),
    }
    inputs = np.array([features[name] for name in model.header["features"] if name != "network"])
    regions, bags = codon_network.tokens(strand, orf, places)
    network = codon_network.log_odds(model.arrays()["network"], regions, bags, inputs)
    return features | {"network": network}
