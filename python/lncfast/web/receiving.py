"""Uploads on their way in, each of which must keep moving to keep its place."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool

from lncfast.web.unpacking import USE_THE_COMMAND, Limits

# Less than this is no progress, or a trickle of single bytes would hold a place for ever.
_STEP_BYTES = 30_000
_STALLED_SECONDS_IF_BUSY = 2


class Receiver:
    """Writes uploads to disk. Only the event loop calls these methods."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._last_progress: dict[asyncio.Timeout, float] = {}

    def refuse_if_large(self, size: int) -> None:
        if size > self._limits.upload_bytes:
            most = f"{self._limits.upload_bytes / 1e6:,g} MB"
            raise HTTPException(413, f"the upload is over {most}; compress or {USE_THE_COMMAND}")

    async def receive(self, chunks: AsyncIterator[bytes], path: Path) -> None:
        deadline = asyncio.timeout(None)
        try:
            async with deadline:
                await self._copy(chunks, path, deadline)
        except TimeoutError:
            message = "the upload stalled; check the connection, and send it again"
            raise HTTPException(408, message, {"Connection": "close"}) from None
        finally:
            self._last_progress.pop(deadline, None)

    async def _copy(
        self, chunks: AsyncIterator[bytes], path: Path, deadline: asyncio.Timeout
    ) -> None:
        next_step = _STEP_BYTES
        self._note_progress(deadline)
        with path.open("wb") as file:
            async for chunk in chunks:
                self.refuse_if_large(size := file.tell() + len(chunk))
                if size >= next_step and deadline in self._last_progress:
                    next_step = size + _STEP_BYTES
                    self._note_progress(deadline)
                await run_in_threadpool(file.write, chunk)

    def _note_progress(self, deadline: asyncio.Timeout) -> None:
        if not deadline.expired():
            self._last_progress[deadline] = now = asyncio.get_running_loop().time()
            deadline.reschedule(now + self._limits.stalled_seconds)

    def drop_one_stalled(self) -> bool:
        """Ends the upload that has stood still longest, if any has, so another can come in."""
        now = asyncio.get_running_loop().time()
        stalled = {
            deadline: last
            for deadline, last in self._last_progress.items()
            if now - last > _STALLED_SECONDS_IF_BUSY and not deadline.expired()
        }
        if stalled:
            oldest = min(stalled, key=stalled.__getitem__)
            del self._last_progress[oldest]
            oldest.reschedule(now)
        return bool(stalled)
