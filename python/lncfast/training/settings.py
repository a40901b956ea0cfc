"""What every trainer is told."""

from collections.abc import Callable
from dataclasses import dataclass

from lncfast.errors import UsageError

type Step = Callable[[str], object]
"""Told each step of the work as it starts."""


@dataclass(frozen=True)
class Settings:
    """How to fit."""

    genetic_code: int = 1
    seed: int = 0
    threads: int | None = None
    step: Step = lambda _: None
    folds: int = 5

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise UsageError(f"seed must be from 0 to {2**32 - 1}, not {self.seed}")
