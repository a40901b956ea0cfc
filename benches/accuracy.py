"""The default model on the test panels, beside other tools: python benches/accuracy.py DATA"""

import sys
from pathlib import Path

import numpy as np

import lncfast
from timing import print_table

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
from transcripts import read_cds, read_transcripts

PEERS = ("CPAT", "CPC2", "LncDC", "LncFinder", "TD2")
# Error in percent, measured once with each tool's published model; see docs/figures.md.
PEER_ERRORS = {
    "human": (6.8, 11.0, 6.0, 7.6, 9.2),
    "mouse": (10.6, 19.2, 16.2, 14.4, 14.1),
    "zebrafish": (17.2, 21.7, 21.2, 18.0, 19.1),
    "fly": (3.8, 8.0, 4.9, 7.1, 12.3),
    "worm": (4.6, 4.6, 4.7, 5.7, 3.6),
    "arabidopsis": (4.1, 3.9, 2.6, 3.5, 4.2),
    "chicken": (17.9, 15.8, 11.2, 16.0, 19.4),
    "short_orf": (31.7, 50.9, 33.3, 48.0, 38.8),
    "fragments": (22.0, 47.7, 46.4, 33.6, 14.2),
    "read_errors": (21.0, 30.1, 29.8, 29.9, 23.4),
    "unstranded": (12.0, 14.7, 10.8, 12.5, 15.7),
}
BIN_EDGES = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01)


def main(folder: Path) -> None:
    rows, confidence, exact, pooled = [], [], [], []
    for panel, peers in PEER_ERRORS.items():
        data, ids = read_transcripts(folder / "test", panel)
        order = np.random.default_rng(0).permutation(len(data))
        data, ids = data[order], ids[order]
        calls = lncfast.predict(data.sequences.tolist())
        found = lncfast.Evaluation(data.is_coding, np.nan_to_num(calls.coding_probability), 0.5, "")
        shares = (1 - found.balanced_accuracy, found.sensitivity, found.specificity)
        rows.append([panel, *(100 * s for s in shares), found.mcc, found.auc, *peers])
        weights = 1 / np.bincount(data.is_coding)[data.is_coding.astype(int)]
        pooled.append((found.probabilities, data.is_coding, weights))
        if panel in ("human", "mouse"):
            is_wrong = (calls.label == "coding") != data.is_coding
            confidence.append((panel, calls.confidence == "high", is_wrong))
        if panel in ("human", "mouse", "arabidopsis"):
            cds = read_cds(folder / "cds.tsv.gz", "test", ids)
            is_exact = (np.column_stack([calls.orf_start, calls.orf_end]) == cds).all(axis=1)
            exact += is_exact[data.is_coding & (cds[:, 0] > 0)].tolist()
        print(f"{panel}: {calls.notes[0].decision}", file=sys.stderr)

    rows.append(["**mean**", *np.mean([row[1:] for row in rows], axis=0).tolist()])
    print_table(
        ["Panel", "Error", "Sensitivity", "Specificity", "MCC", "AUC", *PEERS],
        [
            [
                name,
                f"**{e:.1f}**",
                f"{sn:.1f}",
                f"{sp:.1f}",
                f"{mcc:.3f}",
                f"{auc:.3f}",
                *(f"{p:.1f}" for p in peers),
            ]
            for name, e, sn, sp, mcc, auc, *peers in rows
        ],
    )
    _, *both = zip(*confidence, strict=True)
    confidence.append(("both", *map(np.concatenate, both)))
    print_table(
        ["Panel", "High confidence", "Wrong among those"],
        [
            [name, f"{high.mean():.1%}", f"{wrong[high].mean():.2%}"]
            for name, high, wrong in confidence
        ],
    )
    probabilities, is_coding, weights = map(np.concatenate, zip(*pooled, strict=True))
    bins = [np.digitize(probabilities, BIN_EDGES) == at for at in range(1, len(BIN_EDGES))]
    means = [
        [np.average(v[own], weights=weights[own]) for own in bins]
        for v in (probabilities, is_coding)
    ]
    print_table(
        ["Mean probability", *(f"{mean:.2f}" for mean in means[0])],
        [["Share that is coding", *(f"{mean:.2f}" for mean in means[1])]],
    )
    print(f"The ORF is exactly the annotated CDS in {np.mean(exact):.1%} of {len(exact):,} mRNAs.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "transcripts")
