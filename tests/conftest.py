import os
from pathlib import Path

import pytest

from helpers import EXAMPLE, ROOT, read_fasta


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, which is not part of the project."""
    folder = Path(os.environ.get("LNCFAST_SHARED", ROOT.parent / "shared")) / "data"
    if not folder.is_dir():
        pytest.skip("the shared data folder is absent")
    return folder


@pytest.fixture(scope="session")
def example():
    """The example's sequences by id."""
    return read_fasta(EXAMPLE)
