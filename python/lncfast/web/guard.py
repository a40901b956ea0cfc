"""Keeps other sites' pages away from the server."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SAFE_HEADERS = {
    # Inline styles are allowed because the SVG plots need them. Inline scripts are not.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_ANOTHER_NAME = "the server does not answer to this name; start it with --allow-host NAME"
_ANOTHER_SITE = "a page from another site cannot use this server; open lncfast's own page"


class Guard:
    """Refuses requests from another origin, and those sent to a name that is not ours.

    The second stops a site that points its own name at this machine (DNS rebinding).
    """

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self.app = app
        self.names = {"localhost", *filter(None, map(_name_in, names))}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFE_HEADERS)
            await send(message)

        objection = self._objection(scope) if scope["type"] == "http" else None
        app = JSONResponse({"error": objection}, 403) if objection else self.app
        await app(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return _ANOTHER_NAME
        is_own = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        # A link from elsewhere may open the page itself.
        if not (is_own or scope["path"] == "/"):
            return _ANOTHER_SITE
        origin = headers.get("origin", "").lower()
        # The page's own files hold nothing private, and its scripts come with an origin.
        if origin in ("", f"http://{host}", f"https://{host}") or "/api/" not in scope["path"]:
            return None
        return self._objection_behind_proxy(headers, host, origin.partition("://")[2])

    def _objection_behind_proxy(self, headers: Headers, host: str, origin: str) -> str | None:
        """A proxy may drop the port from `Host`, or put our own address there."""
        # Browsers send Sec-Fetch-Site only over HTTPS and to localhost, so the page adds a header
        # of its own. Another site's page would need a permission for that, which we never give.
        if headers.get("sec-fetch-site") == "same-origin" or "x-requested-with" in headers:
            return None if self._is_ours(origin) else _ANOTHER_NAME
        is_port_dropped = host == _name_in(origin) and host in self.names - {"localhost"}
        return None if is_port_dropped else _ANOTHER_SITE

    def _is_ours(self, host: str) -> bool:
        name = _name_in(host)
        try:
            return name in self.names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def _name_in(address: str) -> str:
    """The lower-case name in `name`, `name:port` or a URL; empty if it is malformed."""
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""
