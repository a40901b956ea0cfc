"""A paragraph for the methods of a paper, from a run's own settings."""

from collections.abc import Callable

from lncfast import _core
from lncfast.analysis.lncrnas import LncrnaRules
from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job
from lncfast.engine.sources import StrPath


def methods_paragraph(job: Job, work: Prediction, name_of: Callable[[StrPath], str]) -> str:
    counts, rules = job.counts, work.lncrnas or LncrnaRules()
    strands = {
        "forward": "on the given strand",
        "both": "on both strands",
        "auto": f"with {counts['both_strands']:,} of them read on both strands",
    }[work.strand]
    code = "" if work.genetic_code is None else f" and NCBI genetic code {work.genetic_code}"
    paths = job.sources.paths
    origin = f" of {name_of(paths[0])}" if work.genome or len(paths) == 1 else ""
    origin += f", spliced from {name_of(work.genome)}," if work.genome else ""
    sentences = [
        f"The {counts['records']:,} transcripts{origin} were classified with lncfast "
        f"{_core.__version__} (model {work.models[0].name}), which builds on LncRNApred (Pian et "
        f"al. 2016) and RNAcon (Panwar et al. 2014), {strands}{code}. A transcript was called "
        f"coding from a probability of {work.cutoff:g}.",
    ]
    has_genes = work.genome is not None or "records_with_genes" in counts
    if reasons := _reasons(work, rules, has_genes, name_of):
        sentences.append(f"Non-coding transcripts were left out if they {_listed(reasons)}.")
    genes = f" of {counts['lncrna_genes']:,} genes" if has_genes else ""
    sentences.append(f"This left {counts['lncrna']:,} lncRNAs{genes}.")
    if work.reference is not None:
        sentences.append(
            f"They were compared with {name_of(work.reference)} by the class codes of GffCompare, "
            f"and {counts['known_lncrna']:,} of them matched a known transcript."
        )
    return " ".join(sentences)


def references() -> list[str]:
    """Those of the paragraph."""
    return [
        "Pian C, Zhang G, Chen Z, Chen Y, Zhang J, Yang T, Zhang L (2016). LncRNApred: "
        "classification of long non-coding RNAs and protein-coding transcripts by the ensemble "
        "algorithm with a new hybrid feature. PLoS ONE. doi:10.1371/journal.pone.0154567",
        "Panwar B, Arora A, Raghava GPS (2014). Prediction and classification of ncRNAs using "
        "structural information. BMC Genomics 15:127. doi:10.1186/1471-2164-15-127",
    ]


def _reasons(
    work: Prediction, rules: LncrnaRules, has_genes: bool, name_of: Callable[[StrPath], str]
) -> list[str]:
    """Those of the rules that were on, and had something to judge by."""
    limits = {"a TPM": rules.min_tpm, "a coverage": rules.min_coverage}
    least = [f"{name} below {limit:g}" for name, limit in limits.items() if limit is not None]
    reasons = {
        "too_short": rules.min_length and f"were shorter than {rules.min_length:,} nt",
        "too_few_exons": rules.min_exons > 1 and f"had fewer than {rules.min_exons} exons",
        "low_expression": least and f"had {' or '.join(least)}",
        "coding_isoform": has_genes and "came from a gene with a coding isoform",
        "known_coding_exons": work.reference
        and "shared exons with a known coding gene on their strand without being a known lncRNA",
        "housekeeping": "resembled rRNA, tRNA, snRNA, snoRNA, SRP RNA or RNase P RNA",
        "low_complexity": "were mostly a tandem repeat",
        "codes_in_reverse": work.strand == "auto"
        and not work.genome
        and "coded on their other strand while their orientation was unproven",
        "homolog": rules.homologs and f"had a hit in {name_of(rules.homologs)}",
        "low_confidence": rules.confident_only and "were non-coding with low confidence",
    }
    return [str(words) for name, words in reasons.items() if words and name not in rules.keep]


def _listed(parts: list[str]) -> str:
    return ", or ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
