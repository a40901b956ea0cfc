"""Every command and option on 1, 1,000 and 1,000,000 transcripts."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from inputs import Inputs
from timing import LNCFAST, measure, print_table

FILES = " ".join(f"--{name} {name}.fa" for name in ("lncrna", "mrna", "cds", "proteins"))
# Each command line, and whether a million transcripts is a sensible input for it.
COMMANDS = {
    "predict": True,
    "predict --strand both": True,
    "predict --genetic-code 2": True,
    "predict --with-features": True,
    "predict --format cpc2": True,
    "predict -o calls.tsv.gz": True,
    f"predict {FILES} --summary s.json": True,
    "predict --lncrna lnc.fa": True,
    "catalogue -o catalogue": True,
    "orfs": True,
    "predict --report r.html": True,
    "predict --model rnacon": True,
    "features": True,
    "features -o f.npz": True,
    "features --kmer 4": True,
    "predict --classify": False,
    "classify": False,
    "fold": False,
    "features --graph": False,
}


def seconds_in_new_folder(command: list[object], work: Path) -> float:
    """A catalogue is not written over an earlier one."""
    with TemporaryDirectory(dir=work) as folder:
        return measure(command, 1, cwd=Path(folder)).wall


def every_command(inputs: Inputs) -> None:
    files = [inputs.first(1), inputs.first(1000), inputs.million()]
    numpy = measure([sys.executable, "-c", "import numpy"], 9).wall
    baselines = [measure(["seqkit", "stats", path], 5).wall for path in files]
    rows = [['`python -c "import numpy"`', numpy, "", "", ""], ["`seqkit stats`", *baselines, 1.0]]
    for line, takes_a_million in COMMANDS.items():
        command, *options = line.split()
        runs = [[*LNCFAST, command, path, *options, "-t", 2] for path in files]
        seconds = [
            median(seconds_in_new_folder(run, inputs.work) for _ in range(repeats))
            for run, repeats in zip(runs[: 2 + takes_a_million], (5, 1, 1), strict=False)
        ]
        ratio = [seconds[2] / baselines[2]] if takes_a_million else ["", ""]
        rows.append([f"`{line.replace(FILES, '(four FASTA files)')}`", *seconds, *ratio])
    both = [[*LNCFAST, "evaluate", "--coding", path, "--noncoding", files[1]] for path in files]
    seconds = [measure(command, 1).wall for command in both]
    rows.append(["`evaluate`", *seconds, seconds[2] / baselines[2]])
    rows.append(["`models`", measure([*LNCFAST, "models"]).wall, "", "", ""])
    print_table(["Seconds for", "1", "1,000", "1,000,000", "Over `seqkit stats`"], rows)
