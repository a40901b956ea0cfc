"""Self-contained HTML pages about a run or a model. They need the extra `plots`."""

from lncfast.engine.optional_libraries import require_extra

require_extra("plots", "a report")
