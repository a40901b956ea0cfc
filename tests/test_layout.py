"""Imports point one way, in both languages."""

import re
import subprocess
import sys
from graphlib import TopologicalSorter
from itertools import count
from pathlib import Path
from pkgutil import resolve_name

import grimp

import lncfast
from helpers import ROOT
from lncfast.training.coding.methods import METHODS

RUST = ROOT / "rust"
# A module may use those of the layers before its own.
RUST_LAYERS = [
    {"error", "simd"},
    {"threads", "model_file", "testing"},
    {"sequence", "word_filter"},
    {"proteins"},
    {"input", "output", "orf", "features", "structure", "scoring", "orientation"},
    {"models", "pipeline"},
    {"tasks"},
    {"bindings"},
]
WITHIN_A_LAYER = {("features", "orf"), ("orientation", "orf")}
FITS = [f"lncfast.training.coding.{method.fit}" for method in METHODS.values()]


def test_python_keeps_the_contracts_in_pyproject():
    script = "import sys, importlinter.cli as c; sys.exit(c.lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_python_files_import_each_other_in_a_circle():
    """This also sees what the contracts cannot: the public names, and the methods' functions."""
    graph = grimp.build_graph("lncfast", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    for name, imported in imports.items():
        # grimp knows no compiled module, and takes an import of it for one of the package.
        details = graph.get_import_details(importer=name, imported="lncfast")
        lines = {detail["line_contents"] for detail in details}
        if lines <= {"from lncfast import _core", "from lncfast import _core, plots"}:
            imported.discard("lncfast")
    public = (getattr(lncfast, name) for name in lncfast.__all__ if name != "__version__")
    imports["lncfast"] = {thing.__module__ for thing in public}
    imports["lncfast.training.coding.trainer"] |= {fit.partition(":")[0] for fit in FITS}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_what_is_only_named_can_be_imported():
    assert all(callable(resolve_name(fit)) for fit in FITS)
    assert all(hasattr(lncfast, name) for name in lncfast.__all__)


def modules_used(file):
    """The top-level modules that a Rust file names, from `crate::` or by enough `super::`."""
    text = re.sub(r"//.*", "", file.read_text())
    depth = len(file.relative_to(RUST).parts) - (file.name == "mod.rs")
    for start in re.finditer(rf"\b(crate::|(super::){{{depth},}})", text):
        rest = text[start.end() :]
        if rest.startswith("{"):
            end = next(at for at in count(1) if rest.count("{", 0, at) == rest.count("}", 0, at))
            yield from re.findall(r"(?<![:\w])\w+", re.sub(r"::\{[^{}]*\}", "", rest[1:end]))
        else:
            yield re.match(r"\w*", rest)[0]


def test_rust_modules_use_only_those_below_them():
    layer = {module: place for place, modules in enumerate(RUST_LAYERS) for module in modules}
    assert {path.stem for path in RUST.iterdir()} - {"lib"} == set(layer)
    wrong = {
        f"{file.relative_to(RUST)} uses {used}"
        for file in RUST.rglob("*.rs")
        if (user := Path(file.relative_to(RUST).parts[0]).stem) != "lib"
        for used in modules_used(file)
        if used in layer and used != user
        if layer[used] >= layer[user] and (user, used) not in WITHIN_A_LAYER
    }
    assert not wrong
