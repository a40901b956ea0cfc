"""The web page and its JSON API. They need the extra `web`."""

# ruff: noqa: E402
from lncfast.engine.optional_libraries import require_extra

require_extra("web", "the web page")

from lncfast.web.app import create_app
from lncfast.web.server import serve
from lncfast.web.unpacking import Limits

__all__ = ["Limits", "create_app", "serve"]
