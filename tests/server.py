"""A real Radsite process on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[1]
WITHHELD = ("DATABASE_URL", "RADSITE_MEDIA", "RADSITE_SECRET_KEY", "DJANGO_ALLOW_ASYNC_UNSAFE")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def environment(data, env=None):
    """On SQLite in `data`, unless `env` names a database."""
    inherited = {name: value for name, value in os.environ.items() if name not in WITHHELD}
    own = {"RADSITE_DATA": str(data), "DJANGO_SETTINGS_MODULE": "radsite.settings"}
    return inherited | own | (env or {})


def radsite(data, *arguments, env=None, **options):
    command = [sys.executable, "-m", "radsite", *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, env=environment(data, env), text=True, **options)


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError(f"Nothing came to listen on port {port}.")


@contextmanager
def serving(data, *arguments, env=None, port=None):
    port = port or free_port()
    process = radsite(data, "--port", port, *arguments, env=env, stdout=subprocess.PIPE)
    with started(process, port) as server:
        yield server


@contextmanager
def started(process, port):
    """Waits for a server process to listen, and stops it afterwards."""
    with process:
        try:
            url = f"http://127.0.0.1:{port}"
            server = SimpleNamespace(
                port=port, url=url, said="", pid=process.pid, output=process.stdout
            )
            read_until(server, "Ctrl+C")
            wait_for_port(port)
            yield server
        finally:
            process.terminate()


def read_until(server, words):
    """Returns what the server says next, up to the line that has these words."""
    news = ""
    while words not in news:
        line = server.output.readline()
        assert line, f"The server stopped, having said: {server.said}{news}"
        news += line
    server.said += news
    return news


def finished(data, *arguments, env=None, seconds=None):
    """Runs a command to its end."""
    process = radsite(data, *arguments, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        said, complaint = process.communicate(timeout=seconds)
    finally:
        process.terminate()
    return SimpleNamespace(code=process.returncode, said=said, complaint=complaint)


def workers_of(server):
    """Their process ids. Empty where there is no /proc."""
    listings = Path(f"/proc/{server.pid}/task").glob("*/children")
    children = [int(pid) for listing in listings for pid in listing.read_text().split()]
    # From Python 3.14 workers are spawned, and multiprocessing adds a helper of its own.
    return [pid for pid in children if b"resource_tracker" not in _command_of(pid)]


def freeze(pid):
    """Returns once every thread has stopped, which on a busy machine is well after the signal."""
    os.kill(pid, signal.SIGSTOP)
    for _ in range(600):
        statuses = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status")]
        if all("T (stopped)" in status for status in statuses):
            return
        time.sleep(0.05)
    raise TimeoutError(f"Process {pid} did not stop.")


def _command_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return b""
