"""For tests that a run's memory is bounded."""

import resource


def cap_memory():
    """As `preexec_fn`, lets the process have 300 MB."""
    resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))
