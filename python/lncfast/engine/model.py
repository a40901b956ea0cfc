"""Models: one versioned data file each, with no pickle and no code."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lncfast import _core
from lncfast.engine.outputs import open_outputs
from lncfast.engine.sources import StrPath
from lncfast.errors import ModelError

if TYPE_CHECKING:
    from numpy.typing import NDArray

SHIPPED = Path(__file__).parent.with_name("models")
MAX_MODEL_BYTES = 1 << 30


class ShippedName(str):
    """The name of a shipped model, which is never taken for a file's."""


class Model:
    """A trained model. It never changes, so threads can share it."""

    def __init__(self, file: _core.ModelFile, path: Path | None = None) -> None:
        self.file = file
        self.path = path
        self._evaluators: dict[object, Any] = {}

    @classmethod
    def from_parts(cls, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Model:
        """A model of settings that JSON can hold, and uint8, int16, int32 or float32 arrays."""
        flat = {name: array.ravel() for name, array in arrays.items()}
        return cls(_core.ModelFile(json.dumps(header), flat))

    @classmethod
    def from_bytes(cls, content: bytes, path: Path | None = None) -> Model:
        """The model that a file's bytes hold."""
        with _naming(path):
            return cls(_core.ModelFile.from_bytes(content), path)

    @cached_property
    def header(self) -> dict[str, Any]:
        """The settings: `name`, `method`, `features`, and those of the method."""
        header: dict[str, Any] = json.loads(self.file.header())
        return header

    @property
    def name(self) -> str:
        return str(self.header.get("name", self.method))

    @property
    def method(self) -> str:
        return str(self.header.get("method"))

    @property
    def paths(self) -> list[Path]:
        """The file that it came from, if any, which no output may replace."""
        return [self.path] if self.path else []

    @property
    def genetic_code(self) -> int:
        """The NCBI table that it was trained with."""
        code = self.header.get("genetic_code", 1)
        if not isinstance(code, int):
            raise ModelError(f"{self.path or 'model'}: damaged (bad genetic code); retrain it")
        return code

    @property
    def card(self) -> str:
        """What the model was trained on and how well it does, as Markdown."""
        return str(self.header.get("card", ""))

    @property
    def summary(self) -> str:
        """The first sentence of the card."""
        text = " ".join(line for line in self.card.splitlines() if line and line[0] != "#")
        return text.split(". ")[0].removesuffix(".")

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Copies of the flat arrays whose names start with `prefix`."""
        return self.file.arrays(prefix)

    def changed(self, **settings: object) -> Model:
        """A copy with other settings."""
        return self.from_parts({**self.header, **settings}, {}).with_arrays_of(self)

    def with_arrays_of(self, other: Model, prefix: str = "") -> Model:
        """A copy that shares the arrays of `other` whose names start with `prefix`."""
        return Model(self.file.with_arrays_of(other.file, prefix))

    def evaluator[Evaluator](self, build: Callable[[_core.ModelFile], Evaluator]) -> Evaluator:
        """What `build` makes of the file, made once."""
        if build not in self._evaluators:
            with _naming(self.path):
                self._evaluators[build] = build(self.file)
        evaluator: Evaluator = self._evaluators[build]
        return evaluator

    def save(self, path: StrPath) -> None:
        """Writes the model's file, whole or not at all."""
        with open_outputs({"model": path}) as outputs:
            outputs["model"].write(self.file.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path and self.path.parent == SHIPPED:
            return load_model, (ShippedName(self.path.stem),)
        return self.from_bytes, (self.file.to_bytes(),)

    def __repr__(self) -> str:
        return f"<lncfast.Model {self.name!r}, method {self.method}>"


type ModelLike = Model | StrPath


@cache
def shipped_models() -> tuple[str, ...]:
    """The names of the models that come with lncfast."""
    return tuple(sorted(ShippedName(path.stem) for path in SHIPPED.glob("*.model")))


def load_model(model: ModelLike) -> Model:
    """A shipped model by its name, or a model file by its path."""
    if isinstance(model, Model):
        return model
    if isinstance(model, str) and model in shipped_models():
        if not isinstance(model, ShippedName) and os.access(model, os.F_OK):
            _refuse_namesake(model)
        return _load_shipped(str(model))
    return _load_file(Path(model))


def _refuse_namesake(name: str) -> None:
    """A folder or a table of that name is no model, and a copy of the shipped one does no harm."""
    try:
        own = _load_file(Path(name)) if Path(name).is_file() else None
    except ModelError:
        return
    if own and own.file.to_bytes() != _load_shipped(name).file.to_bytes():
        raise ModelError(
            f"{name} is both a shipped model and a model file in this folder; "
            f"write ./{name} for the file, or rename it"
        )


@cache
def _load_shipped(name: str) -> Model:
    path = SHIPPED / f"{name}.model"
    with _naming(path):
        return Model(_core.ModelFile.mapped(path), path)


def _load_file(path: Path) -> Model:
    try:
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise ModelError(f"{path}: over 1 GiB, so not an lncfast model; check the path")
        content = path.read_bytes()
    except OSError as error:
        remedy = f"give a model file, or one of {', '.join(shipped_models())}"
        raise ModelError(f"{path}: cannot read the model: {error.strerror}; {remedy}") from error
    return Model.from_bytes(content, path)


@contextmanager
def _naming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{os.fspath(path or 'model')}: {error}") from None
