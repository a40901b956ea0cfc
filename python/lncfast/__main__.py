"""`python -m lncfast`."""

import sys

from lncfast.cli import main

sys.exit(main())
