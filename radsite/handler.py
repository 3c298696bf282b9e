"""Adds to Django's ASGI handler what a busy site needs of it.

By itself it starts a thread and a database connection for each request, and keeps them while a
poll waits. It takes in a body of any size at any pace, and reads a download into memory.
"""

import asyncio
import io
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from threading import Event
from typing import IO, Any

from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.db import close_old_connections
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase

from campaigns.core.abandoning import GONE
from campaigns.core.failures import DISK_FULL, failure, is_disk_full
from campaigns.core.long_jobs import is_long_job
from campaigns.core.polling import NothingNew
from campaigns.middleware import BODY_TO_COME
from radsite.holding import HeldPolls
from radsite.lanes import Lane
from radsite.promises import Promises
from radsite.transfers import (
    Receive,
    RefusedBodyError,
    Scope,
    Send,
    StalledDownloadError,
    Upload,
    send_in_time,
)


class Handler(ASGIHandler):
    def __init__(self) -> None:
        # A request passes all the middleware in one thread, with no hop for each.
        self.load_middleware(is_async=False)
        self.polls = HeldPolls()
        self._promises = Promises()
        turn = asyncio.Lock()
        self._taps = Lane(4, turn)
        self._pages = Lane(5, turn)
        self._news = Lane(3, turn)
        self._long_jobs = Lane(2, asyncio.Lock())

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        upload = Upload(scope, receive, partial(self._verdict_on, scope))
        with suppress(StalledDownloadError):
            if refusal := await self._handle_or_refuse(scope, upload, partial(send_in_time, send)):
                # A browser shows no answer until it has sent all.
                if refusal.status_code == HTTPStatus.INSUFFICIENT_STORAGE:
                    await upload.discard_rest()
                refusal["Connection"] = "close"
                await self.send_response(refusal, send)

    async def _handle_or_refuse(
        self, scope: Any, upload: Upload, send: Send
    ) -> HttpResponseBase | None:
        try:
            await self.handle(scope, upload, send)
        except RefusedBodyError as refused:
            return refused.response
        except OSError as error:
            if not is_disk_full(error):
                raise
            return failure(DISK_FULL, HTTPStatus.INSUFFICIENT_STORAGE)
        return None

    def create_request(self, scope: Any, body_file: IO[bytes]) -> Any:
        request, refusal = super().create_request(scope, body_file)
        if request:
            # Django reads no upload without a length, and a chunked one comes with none.
            request.META["CONTENT_LENGTH"] = str(body_file.seek(0, io.SEEK_END))
            body_file.seek(0)
        return request, refusal

    async def run_get_response(self, request: Any) -> HttpResponseBase:
        may_wait = request.headers.get("Prefer") != "wait=0"
        promised = self._promises.answer_to(request) if may_wait else None
        response = promised or await self._answer(request, self._lane_for(request))
        if request.method == "POST":
            self.polls.watcher.hurry()
        if isinstance(response, NothingNew) and may_wait:
            lane = self._pages if response.may_be_slow else self._news
            ask_again = partial(self._answer_again, request.scope, lane)
            response = await self.polls.hold(response, ask_again)
        self._promises.keep(request, response)
        if isinstance(response, StreamingHttpResponse):
            response.block_size = self.chunk_size  # type: ignore[attr-defined]
            response.streaming_content = _chunk_by_chunk(iter(response))
        return response

    def _lane_for(self, request: HttpRequest) -> Lane:
        if is_long_job(request):
            return self._long_jobs
        return self._taps if request.method == "POST" else self._pages

    async def _answer_again(self, scope: Scope, lane: Lane) -> HttpResponseBase:
        return await self._answer(ASGIRequest(scope, io.BytesIO()), lane)

    async def _verdict_on(self, scope: Scope, size: int) -> HttpResponseBase:
        request = ASGIRequest(scope, io.BytesIO())
        request.META |= {BODY_TO_COME: True, "CONTENT_LENGTH": str(size)}
        return await self._answer(request, self._pages)

    async def _answer(self, request: HttpRequest, lane: Lane) -> HttpResponseBase:
        """Once cancelled, it tells a request that has begun."""
        gone = Event()
        request.META[GONE] = gone
        try:
            return await lane.run(partial(self._run, request))
        except asyncio.CancelledError:
            gone.set()
            raise

    def _run(self, request: HttpRequest) -> HttpResponseBase:
        # Django's own signals would do this in another thread, and miss this one's connection.
        close_old_connections()
        try:
            return self.get_response(request)
        finally:
            close_old_connections()


async def _chunk_by_chunk(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
        yield chunk
