"""Repeats the papers' experiments on our data, and prints their figures beside ours."""

import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent), str(HERE.parent.parent / "recipes")]

if __name__ == "__main__":
    # Every other file here has a `main` that takes the data folder.
    names = sorted(file.stem for file in HERE.glob("[!_]*.py"))
    parser = ArgumentParser(prog="python benches/papers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    given = parser.parse_args()
    for name in given.only:
        import_module(name).main(given.data)
