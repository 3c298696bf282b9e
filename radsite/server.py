"""Serves the site with granian: it checks the address, migrates, and starts the workers."""

import errno
import os
import re
import signal
import socket
import sys
from contextlib import nullcontext
from ipaddress import IPv4Address, ip_address

import django
import ifaddr
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from radsite.announcing import announce, show_code
from radsite.locks import upgrading
from radsite.online import process as tunnel

LOOPBACK = "127.0.0.1"
# A worker holds this many at once, and every open page keeps one.
CONNECTIONS = 8000
_TO_STDERR = {"class": "logging.StreamHandler", "formatter": "generic"}
# Containers, virtual machines and VPNs have addresses that no phone at the table can reach.
_VIRTUAL = re.compile(
    r"docker|^br-|^bridge|veth|virbr|vbox|vmnet|vmware|virtual|^u?tun|^tap|^wg|tailscale", re.I
)


def serve(
    port: int, *, host: str = LOOPBACK, lan: bool = False, online: bool = False, workers: int = 1
) -> None:
    host = "0.0.0.0" if lan else host
    _check_port(host, port)
    program = tunnel.prepare(port) if online else None
    if host != LOOPBACK and not os.environ.get("RADSITE_URL"):
        # Through the environment, so that granian's worker reads the same settings.
        os.environ["RADSITE_URL"] = _own_url(host, port)
    # Numpy's parallel solver overflows a thread's stack, which kills the worker.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    django.setup()
    with upgrading():
        call_command("migrate", verbosity=0)
    from radsite import housekeeping  # noqa: PLC0415 (needs django.setup)

    housekeeping.check_data_folder()
    housekeeping.tidy()
    tunnel.forget_last(port)
    workers = possible_workers(workers)
    if lan:
        show_code(settings.PUBLIC_URL, "Phones on this network")
    local_url = f"http://{LOOPBACK}:{port}"
    announce(settings.PUBLIC_URL or local_url)
    connection.close()
    allow_open_files()
    with tunnel.tunnel_to(local_url, program) if program else nullcontext():
        _listen(host, port, workers)
    if connection.vendor == "sqlite":
        # The last connection to close folds the log into the database, which is then one file.
        connection.ensure_connection()
        connection.close()


def possible_workers(wanted: int) -> int:
    if wanted > 1 and sys.platform == "win32":
        print(f"Windows cannot share a port among {wanted} workers, so Radsite runs with one.")
        return 1
    return wanted


def allow_open_files() -> None:
    """Raises the limit on open files, which is often 256 or 1,024 and counts connections."""
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 (Windows has none)

        present, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = CONNECTIONS + 2000
        if most != resource.RLIM_INFINITY:
            wanted = min(wanted, most)
        if 0 <= present < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _listen(host: str, port: int, workers: int) -> None:
    server = Granian(
        "radsite.worker:start",
        factory=True,
        address=host,
        port=port,
        interface=Interfaces.ASGINL,
        websockets=False,
        workers=workers,
        backpressure=CONNECTIONS,
        log_level=LogLevels.error,
        log_dictconfig={"handlers": {"console": _TO_STDERR, "access": _TO_STDERR}},
        workers_kill_timeout=3,
        respawn_failed_workers=True,
    )
    # Granian would outlive its terminal and keep the port, since it takes a hang-up for a reload.
    if sys.platform != "win32":
        is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        on_hang_up = signal.SIG_IGN if is_under_nohup else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hang_up))
    server.serve()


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


def lan_addresses() -> list[str]:
    """Returns this computer's addresses, the likeliest first. Reading them sends nothing."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    ranked = sorted(
        (virtual, not str(address).startswith("192.168."), not address.is_private, str(address))
        for virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    )
    return [address for *_, address in ranked]
