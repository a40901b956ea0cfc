"""Runs the application."""

import ipaddress
import os
import signal
import socket
import warnings
from collections.abc import Callable, Iterable

import uvicorn

from lncfast.engine.model import ModelLike
from lncfast.engine.notes import LncfastWarning
from lncfast.errors import LncfastError, UsageError
from lncfast.web.app import create_app
from lncfast.web.unpacking import Limits

_SECONDS_TO_FINISH = 2


def serve(
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    models: Iterable[ModelLike] = (),
    limits: Limits | None = None,
    names: Iterable[str] = (),
    announce: Callable[[str, bool], object] | None = None,
) -> None:
    """Serves until interrupted; port 0 takes a free one. `create_app` has the other keywords.

    `announce` is told the page's address, and whether other machines can reach it.
    """
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_open = not ipaddress.ip_address(address).is_loopback
        machine = [socket.gethostname()] if is_open else []
        app = create_app(models=models, limits=limits, names=[host, *machine, *names])
        settings = uvicorn.Config(
            app, log_level="warning", ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
        )
        server = uvicorn.Server(settings)
        # Closing the terminal must clean up as Ctrl-C does.
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, server.handle_exit)
        if announce:
            shown = machine[0] if ipaddress.ip_address(address).is_unspecified else host
            announce(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/", is_open)
        # An upload's warnings are for its own page, not for the server's log.
        with warnings.catch_warnings(action="ignore", category=LncfastWarning):
            server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UsageError(f"the port must be from 0 to 65535, not {port}")
    if not host:
        # An unset shell variable must not open the server to the network.
        raise UsageError("the host is empty; give an address, such as 127.0.0.1")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise LncfastError(
            f"cannot listen on {host}, port {port}: {cause}; choose another --host or --port"
        ) from error
    # Without this, the last bytes of each answer wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
