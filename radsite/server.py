"""Brings the database up to date and serves the site with granian."""

import errno
import socket
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

THREADS = 4


def serve(port: int) -> None:
    host = "127.0.0.1"
    _check_port(host, port)
    django.setup()
    call_command("migrate", verbosity=0)
    _announce(f"http://{host}:{port}")
    connections.close_all()
    Granian(
        "radsite.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        blocking_threads=THREADS,
        log_level=LogLevels.error,
        workers_kill_timeout=3,
    ).serve()


def _check_port(host: str, port: int) -> None:
    # Granian shares ports, so a second server would otherwise start without complaint.
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "cannot be opened"
        sys.exit(f"Port {port} {cause}. Choose another, as in --port {port % 65535 + 1}.")


def _announce(address: str) -> None:
    from campaigns.services.accounts import first_run_path  # noqa: PLC0415 (needs django.setup)

    print(f"Radsite is at {address}/ and keeps its data in {settings.DATA_DIR}")
    if path := first_run_path():
        print(f"Open this link to create the first account:\n\n    {address}{path}\n")
    print("Press Ctrl+C to stop.", flush=True)
