"""Stands between the network and Django, so that no thread ever waits for a slow client.

An event loop takes in the whole of a request, a thread answers it, and the loop hands the
answer out. The stock ASGI to WSGI adapters do the last step from the thread.
"""

import asyncio
import io
import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from wsgiref.types import WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.conf import settings

from campaigns.core.failures import DISK_FULL, failure, is_disk_full
from campaigns.middleware import BODY_TO_COME
from radsite.stalls import drop_stalled_downloads

THREADS = 4
LONG_JOB_THREADS = 2
# Anyone may send this much, and it is held in memory.
SMALL_BODY = 2**20
SLOWEST_BYTES_A_SECOND = 500
CHUNK = 2**16
STALLED = "That upload stalled, so nothing was changed."
_SLOW_POST = re.compile(r"/import/$|/discord/")
_EXPORT = re.compile(r"/export/|/journal\.csv$")

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: IO[bytes]


class Gateway:
    """Serves a WSGI site as an ASGI application."""

    def __init__(self, site: WSGIApplication) -> None:
        self._site = site
        self._play = ThreadPoolExecutor(THREADS)
        self._long_jobs = ThreadPoolExecutor(LONG_JOB_THREADS)
        self._has_served = False

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if not self._has_served:
            # Granian opens the port only after it has loaded the application.
            self._has_served = True
            drop_stalled_downloads(int(scope["server"][1]))
        try:
            answer = await self._answer(_environ(scope), receive)
        except (TimeoutError, ConnectionAbortedError):
            answer = _refusal(STALLED, HTTPStatus.REQUEST_TIMEOUT)
        except OSError as error:
            if not is_disk_full(error):
                raise
            answer = _refusal(DISK_FULL, HTTPStatus.INSUFFICIENT_STORAGE)
        await _hand_out(answer, send)

    async def _answer(self, environ: WSGIEnvironment, receive: Receive) -> Answer:
        in_thread = asyncio.get_running_loop().run_in_executor
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if length > SMALL_BODY:
            asking = environ | {BODY_TO_COME: True}
            verdict = await in_thread(self._play, _run, self._site, asking)
            if verdict.status != HTTPStatus.CONTINUE:
                return verdict
            verdict.body.close()
        threads = self._long_jobs if _is_long_job(environ) else self._play
        with _spool() as body:
            if length:
                await _take_in(receive, body)
            return await in_thread(threads, _run, self._site, environ | {"wsgi.input": body})


def _is_long_job(environ: WSGIEnvironment) -> bool:
    """Tells whether this is an upload, import, export or post, which play must not wait for."""
    is_upload = environ.get("CONTENT_TYPE", "").startswith("multipart/")
    is_slow_post = environ["REQUEST_METHOD"] == "POST" and _SLOW_POST.search(environ["PATH_INFO"])
    return is_upload or bool(is_slow_post) or bool(_EXPORT.search(environ["PATH_INFO"]))


def _spool() -> IO[bytes]:
    # Not the system's temporary folder, which may be held in memory.
    return SpooledTemporaryFile(SMALL_BODY, dir=str(settings.DATA_DIR))


def _environ(scope: Message) -> WSGIEnvironment:
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": FileWrapper,
    }
    for raw_name, raw_value in scope["headers"]:
        # With an underscore, a client could pass a header off as the one that a proxy sets.
        if b"_" in raw_name:
            continue
        name = raw_name.decode().upper().replace("-", "_")
        value = raw_value.decode("latin-1")
        if name in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            environ[name] = value
        elif f"HTTP_{name}" in environ:
            environ[f"HTTP_{name}"] += ("; " if name == "COOKIE" else ",") + value
        else:
            environ[f"HTTP_{name}"] = value
    return environ


async def _take_in(receive: Receive, body: IO[bytes]) -> None:
    clock = asyncio.get_running_loop().time
    start = clock()
    received = 0
    more = True
    unwritten: OSError | None = None
    while more:
        earned = start + received / SLOWEST_BYTES_A_SECOND
        async with asyncio.timeout_at(min(clock(), earned) + settings.STALL_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        received += len(message["body"])
        more = message["more_body"]
        # Even after a failure the rest is read, as a browser shows no answer until it has sent all.
        try:
            body.write(message["body"])
        except OSError as error:
            unwritten = error
    if unwritten:
        raise unwritten
    body.seek(0)


def _run(site: WSGIApplication, environ: WSGIEnvironment) -> Answer:
    started: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        started[:] = int(status[:3]), headers

    body = _whole(site(environ, start_response))
    return Answer(started[0], started[1], body)


def _whole(result: Iterable[bytes]) -> IO[bytes]:
    """Returns the result as a file and closes it, so Django ends the request in this thread."""
    with ExitStack() as ending, ExitStack() as on_failure:
        ending.callback(result.close)  # type: ignore[attr-defined]
        if isinstance(result, FileWrapper):
            # A picture or an export is on disk already, and needs no copy.
            with suppress(io.UnsupportedOperation):
                file = os.fdopen(os.dup(result.filelike.fileno()), "rb")
                ending.close()
                file.seek(0)
                return file
        spool = on_failure.enter_context(_spool())
        for chunk in result:
            spool.write(chunk)
        spool.seek(0)
        on_failure.pop_all()
        return spool


def _refusal(cause: str, status: int) -> Answer:
    page = failure(cause, status)
    return Answer(status, [*page.items(), ("Connection", "close")], io.BytesIO(page.content))


async def _hand_out(answer: Answer, send: Send) -> None:
    headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in answer.headers]
    with answer.body:
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        more = True
        while more:
            chunk = answer.body.read(CHUNK)
            more = len(chunk) == CHUNK
            await send({"type": "http.response.body", "body": chunk, "more_body": more})
