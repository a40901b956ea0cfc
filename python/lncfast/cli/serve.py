"""`lncfast serve`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from lncfast import UsageError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="0 takes a free one (default: 8000)"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="the address to listen on (default: 127.0.0.1, which only this machine can reach)",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name by which browsers reach the server, such as a proxy's; may be repeated",
    )
    parser.add_argument(
        "-m",
        "--model",
        action="append",
        default=[],
        metavar="PATH",
        help="a model file to offer before the shipped models; may be repeated",
    )
    parser.add_argument(
        "--max-upload", type=int, metavar="MB", help="the largest upload (default: 1000)"
    )


def run(given: Namespace) -> None:
    from lncfast import web

    limits = web.Limits()
    if given.max_upload is not None:
        if not 1 <= given.max_upload <= (most := limits.unpacked_bytes // 1_000_000):
            raise UsageError(f"--max-upload must be from 1 to {most}, not {given.max_upload}")
        limits = replace(limits, upload_bytes=given.max_upload * 1_000_000)
    web.serve(
        given.host,
        given.port,
        models=given.model,
        limits=limits,
        names=given.allow_host,
        announce=_announce,
    )


def _announce(address: str, is_open: bool) -> None:
    print(f"lncfast: serving {address} until Ctrl-C", file=sys.stderr, flush=True)
    if is_open:
        print("lncfast: anyone who can reach this machine can use the page", file=sys.stderr)
