"""What each of granian's processes does before it serves."""

import multiprocessing
import os
from contextlib import ExitStack
from multiprocessing.process import BaseProcess
from threading import Thread, stack_size

import django
from django.conf import settings

from radsite.locks import in_use

STACK_BYTES = 16 * 2**20
"""Some systems give a thread too little for numpy's solver."""
_FOR_LIFE = ExitStack()


def start() -> object:
    """Returns the application."""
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
    """A parent that is killed cannot stop its workers. An open transaction is rolled back."""
    parent.join()
    os._exit(1)
