"""Times every command and Python entry point beside a peer or a baseline."""

import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

BENCHES = Path(__file__).parent.parent
sys.path.append(str(BENCHES))

import commands  # noqa: E402
import headline  # noqa: E402
import library  # noqa: E402
from inputs import Inputs  # noqa: E402
from timing import machine  # noqa: E402

OWN = {
    "headline": headline.against_reading,
    "peers": headline.against_peers,
    "shapes": headline.shapes,
    "commands": commands.every_command,
    "python": library.entry_points,
}
# These have a script each, with these arguments after the data folder.
SCRIPTS = {
    "annotation": ["{work}"],
    "folding": [],
    "rna_classes": [],
    "training": ["{work}", "--all-species"],
    "web": ["{work}"],
}

parser = ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
parser.add_argument("work", type=Path, help="a folder for about 12 GB of generated inputs")
parser.add_argument("--only", nargs="+", choices=[*OWN, *SCRIPTS], default=[*OWN, *SCRIPTS])
parser.add_argument(
    "--peers", type=Path, help="an environment with cpc2 and cpat, and CPAT's models in models/"
)
given = parser.parse_args()
inputs = Inputs(given.data, given.work)
print(machine(), end="\n\n")
for name in given.only:
    print(f"## {name}\n", flush=True)
    if name == "peers":
        headline.against_peers(inputs, given.peers) if given.peers else print("Needs --peers.\n")
    elif name in OWN:
        OWN[name](inputs)
    else:
        more = [argument.format(work=given.work) for argument in SCRIPTS[name]]
        subprocess.run([sys.executable, BENCHES / f"{name}.py", given.data, *more], check=True)
