"""Brings the database up to date and serves the site with granian."""

import errno
import os
import socket
import sys
from ipaddress import ip_address

import django
import segno
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from radsite.addresses import lan_addresses
from radsite.locks import running
from radsite.upgrading import upgrading

THREADS = 4
LOOPBACK = "127.0.0.1"
# Granian's threads get 2 MB of stack, which numpy's parallel solver overflows, killing the worker.
_NATIVE_THREADS = {"RUST_MIN_STACK": str(16 * 2**20), "OPENBLAS_NUM_THREADS": "1"}
_TO_STDERR = {"class": "logging.StreamHandler", "formatter": "generic"}


def serve(port: int, *, host: str = LOOPBACK, lan: bool = False, workers: int = 1) -> None:
    host = "0.0.0.0" if lan else host
    _check_port(host, port)
    if host != LOOPBACK and not os.environ.get("RADSITE_URL"):
        # Through the environment, so that granian's worker reads the same settings.
        os.environ["RADSITE_URL"] = _own_url(host, port)
    os.environ.update(_NATIVE_THREADS)
    django.setup()
    with running(settings.DATA_DIR):
        with upgrading():
            call_command("migrate", verbosity=0)
        if lan:
            _show_code(settings.PUBLIC_URL)
        _announce(settings.PUBLIC_URL or f"http://{LOOPBACK}:{port}")
        connections.close_all()
        _listen(host, port, workers)


def _listen(host: str, port: int, workers: int) -> None:
    Granian(
        "radsite.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS,
        log_level=LogLevels.error,
        log_dictconfig={"handlers": {"console": _TO_STDERR, "access": _TO_STDERR}},
        workers_kill_timeout=3,
        respawn_failed_workers=True,
    ).serve()


def _check_port(host: str, port: int) -> None:
    # Granian shares ports, so a second server would otherwise start without complaint.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
            sys.exit(f"{host} is not an address of this computer. Choose another --host.")
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "cannot be opened"
        sys.exit(f"Port {port} {cause}. Choose another, as in --port {port % 65535 + 1}.")


def _own_url(host: str, port: int) -> str:
    if ip_address(host).is_unspecified:
        return _lan_url(port)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_url(port: int) -> str:
    urls = [f"http://{address}:{port}" for address in lan_addresses()]
    if not urls:
        sys.exit("This computer is on no network. Join the players’ Wi-Fi, or leave out --lan.")
    if urls[1:]:
        print(f"If phones cannot reach {urls[0]}, set RADSITE_URL to {' or '.join(urls[1:])}")
    return urls[0]


def _show_code(address: str) -> None:
    print("Phones on this network can scan this code:\n")
    segno.make_qr(f"{address}/").terminal(border=2, compact=True)
    print()


def _announce(address: str) -> None:
    from campaigns.services.accounts import first_run_path  # noqa: PLC0415 (needs django.setup)

    print(f"Radsite is at {address}/ and keeps its data in {settings.DATA_DIR}")
    if address.startswith("https:") and not settings.TRUSTED_PROXIES:
        print("Set RADSITE_PROXIES, or anyone’s wrong passwords will lock a name for everyone.")
    if path := first_run_path():
        print(f"Open this link to create the first account:\n\n    {address}{path}\n")
    print("Press Ctrl+C to stop.", flush=True)
