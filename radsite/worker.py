"""Sets up one worker process."""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from multiprocessing.process import BaseProcess
from threading import Thread, stack_size
from types import FrameType

import django
from django import db
from django.conf import settings
from django.core.signals import request_started

from radsite.locks import in_use

# Some systems give a thread too little for numpy's solver.
STACK_BYTES = 16 * 2**20
# A tap gives up the interpreter hundreds of times, and waits this long for a busy thread at each.
TURN_SECONDS = 0.001
OBJECTS_A_COLLECTION = 10_000
_FOR_LIFE = ExitStack()


def start() -> object:
    """Returns the application that the worker serves."""
    stack_size(STACK_BYTES)
    sys.setswitchinterval(TURN_SECONDS)
    if parent := multiprocessing.parent_process():
        Thread(target=_die_with, args=[parent], daemon=True).start()
    _FOR_LIFE.enter_context(in_use(settings.DATA_DIR))
    # Django's handler keeps a large body in this folder.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    django.setup()
    # These need Django to be set up first.
    from radsite import handler, housekeeping  # noqa: PLC0415

    Thread(target=housekeeping.keep_tidy, daemon=True).start()
    application = handler.Handler()
    # The handler looks after connections, so no request need visit another thread for these.
    request_started.disconnect(db.close_old_connections)
    request_started.disconnect(db.reset_queries)
    # Granian sets its own signal handlers after this returns, and before the loop runs.
    asyncio.get_event_loop().call_soon(_before_stopping, application.polls.close)
    _spare_the_collector()
    return application


def _spare_the_collector() -> None:
    """Lets it run seldom, and never over the program itself, since it stops every thread."""
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    gc.set_threshold(OBJECTS_A_COLLECTION)


def _before_stopping(step: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()

    def stop(granians: object, number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(step)
        if callable(granians):
            granians(number, frame)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, partial(stop, signal.getsignal(number)))


def _die_with(parent: BaseProcess) -> None:
    """Exits when the parent does, since one that is killed cannot stop its workers."""
    parent.join()
    os._exit(1)
