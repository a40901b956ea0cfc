"""Puts the API, the page and the guard together."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import lncfast
from lncfast import _core
from lncfast.analysis.predict import DEFAULT_MODEL
from lncfast.engine.model import ModelLike
from lncfast.reports.page import STYLE
from lncfast.web.api import router
from lncfast.web.guard import Guard
from lncfast.web.receiving import Receiver
from lncfast.web.unpacking import Limits
from lncfast.web.uploads import Uploads

_SECONDS_BETWEEN_SWEEPS = 1


def create_app(
    *, models: Iterable[ModelLike] = (), limits: Limits | None = None, names: Iterable[str] = ()
) -> FastAPI:
    """The ASGI application, for one process.

    It offers `models`, then the shipped ones. It answers to `names`, `localhost` and addresses.
    """

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with TemporaryDirectory(prefix="lncfast-", ignore_cleanup_errors=True) as folder:
            app.state.uploads = uploads = Uploads(Path(folder), limits or Limits())
            app.state.receiver = Receiver(uploads.limits)
            sweeping = asyncio.create_task(_sweep(uploads))
            try:
                yield
            finally:
                sweeping.cancel()
                uploads.close()

    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="lncfast",
        version=lncfast.__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.models = _offered(models)
    app.include_router(router)
    # The page shares the style of the reports, so that both look alike.
    app.add_route(f"/{STYLE.name}", lambda _: FileResponse(STYLE))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, names=names)
    faults = HTTPException, RequestValidationError, ClientDisconnect, lncfast.LncfastError, OSError
    for fault in faults:
        app.add_exception_handler(fault, _as_one_line)
    return app


def _offered(own: Iterable[ModelLike]) -> dict[str, lncfast.Model]:
    """Loaded now, so that a request only ever picks a name from a list."""
    offered: dict[str, lncfast.Model] = {}
    for model in map(lncfast.load_model, own):
        model.evaluator(_core.CodingModel)
        name = model.path.name if model.path else model.name
        if name in lncfast.shipped_models() or offered.setdefault(name, model) is not model:
            raise lncfast.UsageError(f"two models are called {name}; rename one")
    for name in (DEFAULT_MODEL, *lncfast.shipped_models()):
        # Those that name classes are refused as coding models.
        with suppress(lncfast.ModelError):
            lncfast.load_model(name).evaluator(_core.CodingModel)
            offered[name] = lncfast.load_model(name)
    return offered


async def _sweep(uploads: Uploads) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        uploads.sweep()


async def _as_one_line(_: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            status, message = 400, f"{first['loc'][-1]}: {first['msg']}"
        case OSError():
            status = 507
            message = "the server cannot keep the job's files: its disk is full, or they expired"
        case _:
            status, message = 400, str(error)
    return JSONResponse({"error": message}, status, getattr(error, "headers", None))
