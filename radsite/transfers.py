"""Limits how large and how slow a request's body may be, and how slowly its answer is taken."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http.response import HttpResponseBase

from campaigns.core.failures import failure

# Anyone may send this much. Django is asked about more before it is taken in.
SMALL_BODY = 2**20
SLOWEST_BYTES_A_SECOND = 500
STALLED = "That upload stalled, so nothing was changed."

Scope = Mapping[str, Any]
Message = Any
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class RefusedBodyError(Exception):
    def __init__(self, response: HttpResponseBase) -> None:
        self.response = response


class StalledDownloadError(Exception):
    """The client has stopped taking its answer."""


class Upload:
    """An upload stands in for `receive`. `verdict_on` says if the sender may send so many bytes."""

    def __init__(
        self,
        scope: Scope,
        receive: Receive,
        verdict_on: Callable[[int], Awaitable[HttpResponseBase]],
    ) -> None:
        self._receive = receive
        self._verdict_on = verdict_on
        self._only_reads = scope["method"] in ("GET", "HEAD")
        self._declared = int(dict(scope["headers"]).get(b"content-length", 0))
        self._allowed = SMALL_BODY
        self._received = 0
        self._is_whole = False
        self._clock = asyncio.get_running_loop().time
        self._start = self._clock()

    async def __call__(self) -> Message:
        if self._is_whole:
            # A change that has arrived is carried out, even if its sender leaves the page.
            return await (self._receive() if self._only_reads else asyncio.Future())
        await self._check_size()
        message = await self._next_part()
        self._received += len(message.get("body", b""))
        self._is_whole = not message.get("more_body")
        return message

    async def discard_rest(self) -> None:
        with suppress(RefusedBodyError):
            while not self._is_whole:
                await self()

    async def _check_size(self) -> None:
        # A chunked body declares no length, so it is asked about again as it grows.
        size = max(self._declared, self._received)
        if size > self._allowed:
            verdict = await self._verdict_on(size)
            if verdict.status_code != HTTPStatus.CONTINUE:
                raise RefusedBodyError(verdict)
            self._allowed = size + SMALL_BODY

    async def _next_part(self) -> Message:
        earned = self._start + self._received / SLOWEST_BYTES_A_SECOND
        try:
            async with asyncio.timeout_at(min(self._clock(), earned) + settings.STALL_SECONDS):
                return await self._receive()
        except TimeoutError:
            raise RefusedBodyError(failure(STALLED, HTTPStatus.REQUEST_TIMEOUT)) from None


async def send_in_time(send: Send, message: Message) -> None:
    try:
        async with asyncio.timeout(settings.STALL_SECONDS):
            await send(message)
    except TimeoutError:
        raise StalledDownloadError from None
