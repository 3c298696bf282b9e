"""Drops a client that leaves a download standing."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings


def drop_stalled_downloads(port: int) -> None:
    # Granian has no timeout for writing, so Linux is asked to close a connection whose client
    # takes nothing. New connections inherit the option from the socket that listens.
    if sys.platform != "linux":
        return
    for descriptor in Path("/proc/self/fd").glob("*"):
        # Most descriptors are not TCP sockets, and any of them may have closed by now.
        with suppress(OSError):
            borrowed = socket.socket(fileno=int(descriptor.name))
            try:
                if borrowed.family != socket.AF_UNIX and borrowed.getsockname()[1] == port:
                    option = socket.TCP_USER_TIMEOUT
                    borrowed.setsockopt(socket.IPPROTO_TCP, option, settings.STALL_SECONDS * 1000)
            finally:
                borrowed.detach()
