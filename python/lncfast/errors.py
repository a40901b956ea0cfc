"""Failures that a caller can cause. Each message is one line: the place, the fault, the remedy."""


class LncfastError(Exception):
    """The base of every error that lncfast raises on purpose."""


class ClusterError(LncfastError):
    """A cluster cannot be reached, or cannot do the work."""


class InputError(LncfastError, ValueError):
    """An input is damaged, over a limit, or of the wrong kind."""


class InputTypeError(InputError, TypeError):
    """An object is neither a path nor a sequence, nor a collection of them."""


class MissingInputError(InputError, FileNotFoundError):
    """An input file does not exist."""


class ModelError(LncfastError, ValueError):
    """A model is unknown, damaged, or made for another job or a newer release."""


class OutputError(LncfastError, OSError):
    """An output cannot be written, or would overwrite something that the run needs."""


class UsageError(LncfastError, ValueError):
    """An option has a value that makes no sense."""
