"""Keeps the tunnel in a process of its own, which can end it even when the server is killed."""

import multiprocessing
import os
import secrets
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait

import django
from django.conf import settings

from radsite.data_folder import data_folder
from radsite.online import cloudflared

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def prepare(port: int) -> str:
    """Gives the tunnel's settings to every process to come, and returns cloudflared's path."""
    program = cloudflared.find()
    if os.environ.pop("RADSITE_URL", ""):
        print("RADSITE_URL is ignored, since --online gets an address of its own.")
    os.environ["_RADSITE_TUNNEL_HOST"] = f"{secrets.token_hex(16)}.invalid"
    os.environ["_RADSITE_TUNNEL_FILE"] = str(data_folder() / f"tunnel-{port}.json")
    if settings.DEBUG:
        sys.exit("RADSITE_DEBUG would show the site’s insides in public. Unset it for --online.")
    return program


@contextmanager
def tunnel_to(origin: str, program: str) -> Iterator[None]:
    # A server that was killed leaves its address behind.
    settings.TUNNEL_FILE.unlink(missing_ok=True)
    hearing, telling = multiprocessing.Pipe(duplex=False)
    keeper = multiprocessing.Process(target=_keep, args=[origin, program, hearing])
    keeper.start()
    try:
        yield
    finally:
        with suppress(OSError):
            telling.send("stop")
        keeper.join()
        settings.TUNNEL_FILE.unlink(missing_ok=True)


def _keep(origin: str, program: str, hearing: "Connection[str, str]") -> None:
    for number in signal.Signals:
        # Under nohup, for one, a signal is meant to be ignored.
        if number.name in _ENDING_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: sys.exit())
    django.setup()
    from radsite.online.keeper import Keeper  # noqa: PLC0415 (needs django.setup)

    server = multiprocessing.parent_process()
    assert server
    Keeper(origin, program).run(lambda seconds: bool(wait([hearing, server.sentinel], seconds)))
