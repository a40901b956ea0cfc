"""The methods that `train` offers. A new one is a file or a folder, and a line in `METHODS`."""

from typing import NamedTuple

from lncfast.errors import UsageError


class Method(NamedTuple):
    """What the trainer, the command line and the report need to know of a method."""

    fit: str
    """`module:function` in this package, from a `Dataset` and `Settings` to a `Fit`. It is only
    named, so that `lncfast train --help` need not import scikit-learn."""
    variants: tuple[str, ...] = ()
    """The values of that function's keyword `variant`, if it has one."""
    keeps_short_rnas: bool = False
    """Whether it learns from non-coding records that are too short for lncRNAs."""
    importance_axis: str = ""
    """The unit of its `Fit.importance`, if that comes from shuffling features."""


_RNACON_VARIANTS = ("k1", "k2", "k3", "k4", "k5", "selected", "hybrid")
METHODS = {
    "universal": Method("universal.method:fit"),
    "lncrnapred": Method(
        "lncrnapred.fit:fit_lncrnapred", importance_axis="loss of out-of-bag accuracy"
    ),
    "rnacon": Method("rnacon:fit_rnacon", _RNACON_VARIANTS, keeps_short_rnas=True),
}
DEFAULT_METHOD = "universal"


def check_method(name: str, variant: str | None) -> None:
    """Refuses a method that is unknown, or that has no such variant."""
    if name not in METHODS:
        raise UsageError(f"method must be one of {', '.join(METHODS)}, not {name!r}")
    if variant is not None and variant not in METHODS[name].variants:
        offers = (f"{n}, and is {', '.join(m.variants)}" for n, m in METHODS.items() if m.variants)
        raise UsageError(f"a variant needs the method {'; or '.join(offers)}")
