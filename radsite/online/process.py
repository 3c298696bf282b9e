"""Keeps the tunnel in a process of its own, which can end it even when the server is killed."""

import multiprocessing
import os
import secrets
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

import django
from django.conf import settings

from radsite.data_folder import data_folder
from radsite.online import cloudflared

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def prepare(port: int) -> str:
    """Gives the tunnel's settings to every process to come, and returns cloudflared's path."""
    program = cloudflared.find()
    for name in ("RADSITE_URL", "RADSITE_PROXIES"):
        if os.environ.pop(name, ""):
            print(f"{name} is ignored, since --online brings its own address and proxy.")
    os.environ["_RADSITE_TUNNEL_HOST"] = f"{secrets.token_hex(16)}.invalid"
    os.environ["_RADSITE_TUNNEL_FILE"] = str(_state_file(port))
    if settings.DEBUG:
        sys.exit("RADSITE_DEBUG would show the site’s insides in public. Unset it for --online.")
    if settings.OPEN_SIGNUP:
        print("RADSITE_OPEN_SIGNUP is on, so anyone who learns the address can make an account.")
    return program


def forget_last(port: int) -> None:
    """Takes the last run's tunnel off any page that was left open, with or without --online."""
    from radsite.online.keeper import wake_pages  # noqa: PLC0415 (needs django.setup)

    if _state_file(port).exists():
        _state_file(port).unlink()
        wake_pages()


def _state_file(port: int) -> Path:
    return data_folder() / f"tunnel-{port}.json"


@contextmanager
def tunnel_to(origin: str, program: str) -> Iterator[None]:
    hearing, telling = multiprocessing.Pipe(duplex=False)
    keeper = multiprocessing.Process(target=_keep, args=[origin, program, hearing])
    keeper.start()
    try:
        yield
    finally:
        with suppress(OSError):
            telling.send("stop")
        keeper.join()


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
