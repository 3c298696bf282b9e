"""A real Radsite process on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def radsite(data, *arguments, env=None, **options):
    environment = os.environ | {
        "RADSITE_DATA": str(data),
        "DJANGO_SETTINGS_MODULE": "radsite.settings",
    }
    command = [sys.executable, "-m", "radsite", *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, env=environment | (env or {}), text=True, **options)


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError(f"Nothing came to listen on port {port}.")


@contextmanager
def serving(data, *arguments):
    port = free_port()
    with radsite(data, "--port", port, *arguments, stdout=subprocess.PIPE) as process:
        try:
            lines = []
            for line in process.stdout:
                lines.append(line)
                if "Ctrl+C" in line:
                    break
            wait_for_port(port)
            yield SimpleNamespace(port=port, url=f"http://127.0.0.1:{port}", said="".join(lines))
        finally:
            process.terminate()
