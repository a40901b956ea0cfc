"""The names of the ways to train, which the command line needs without their libraries."""

METHODS = ("universal", "lncrnapred", "rnacon")
DEFAULT_METHOD = METHODS[0]
RNACON_VARIANTS = ("k1", "k2", "k3", "k4", "k5", "selected", "hybrid")
