"""Prepares each of granian's processes to serve."""

import multiprocessing
import os
from contextlib import ExitStack
from multiprocessing.process import BaseProcess
from threading import Thread, stack_size

import django
from django.conf import settings

from radsite.locks import in_use

# Some systems give a thread too little for numpy's solver.
STACK_BYTES = 16 * 2**20
_FOR_LIFE = ExitStack()


def start() -> object:
    """Sets this process up, and returns the application that it serves."""
    stack_size(STACK_BYTES)
    if parent := multiprocessing.parent_process():
        Thread(target=_die_with, args=[parent], daemon=True).start()
    _FOR_LIFE.enter_context(in_use(settings.DATA_DIR))
    django.setup()
    # These need Django to be set up first.
    from radsite import gateway, housekeeping, wsgi  # noqa: PLC0415

    Thread(target=housekeeping.keep_tidy, daemon=True).start()
    return gateway.Gateway(wsgi.application)


def _die_with(parent: BaseProcess) -> None:
    """Exits when the parent does, since one that is killed cannot stop its workers."""
    parent.join()
    os._exit(1)
