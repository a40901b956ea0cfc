"""Keeps Ctrl-C and SIGTERM working during a long fit."""

import pickle
import sys
from collections.abc import Callable, Iterable
from multiprocessing.pool import ThreadPool
from subprocess import PIPE, Popen
from typing import Any

from lncfast.errors import LncfastError

_FIT = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
estimator, rows, labels = pickle.load(sys.stdin.buffer)
pickle.dump(estimator.fit(rows, labels), sys.stdout.buffer)
"""


def interruptible_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> list[Result]:
    """Does work of the core on other threads, while this one waits and can handle a signal.

    Python handles signals only in its main thread, and not while that is in compiled code. Unlike
    an executor, this pool does not wait for unfinished work when it is left, or when Python exits.
    """
    with ThreadPool(threads) as pool:
        return pool.map(work, items, chunksize=1)


def interruptible[Result](work: Callable[..., Result], *arguments: object) -> Result:
    """One such call."""
    return interruptible_map(lambda given: work(*given), [arguments], 1)[0]


def fit_in_a_process(estimator: Any, rows: object, labels: object) -> Any:
    """A fitted copy of a scikit-learn estimator, from a process that is killed if this one stops.

    A thread will not do: it would still be calling BLAS when Python exits, and crash.
    """
    order = pickle.dumps(sys.path) + pickle.dumps((estimator, rows, labels))
    with Popen([sys.executable, "-P", "-c", _FIT], stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        try:
            fitted, complaint = process.communicate(order)
        finally:
            process.kill()
            process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise LncfastError(
            f"the process that fits the model failed ({cause or f'status {process.returncode}'}); "
            "check that the job has memory to spare"
        )
    return pickle.loads(fitted)
