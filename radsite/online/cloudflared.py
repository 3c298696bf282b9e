"""Finds and starts Cloudflare's `cloudflared`, and reads what it prints."""

import os
import re
import shutil
import subprocess
import sys

_HOW_TO_INSTALL = {
    "darwin": "Run “brew install cloudflared”.",
    "win32": "Run “winget install --id Cloudflare.cloudflared”, and open a new terminal.",
    "linux": "Install it from Cloudflare’s packages, as https://pkg.cloudflare.com/ explains.",
}
_RELEASES = "https://github.com/cloudflare/cloudflared/releases"
# Only the address in the box counts, since errors name api.trycloudflare.com.
ADDRESS = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
CONNECTED = re.compile(r" INF (Registered tunnel connection|Connection \S+ registered)")
DISCONNECTED = re.compile(r" (INF Retrying connection|(WRN|ERR) Connection terminated)")


def find() -> str:
    program = shutil.which("cloudflared")
    if not program:
        how = _HOW_TO_INSTALL.get(sys.platform, "Install it with your package manager.")
        missing = "--online needs Cloudflare’s program cloudflared, which is not on PATH."
        sys.exit(f"{missing}\n{how}\nOr download it from {_RELEASES}")
    return program


def start(program: str, origin: str, host_header: str) -> subprocess.Popen[str]:
    # The user's own configuration could publish other sites, or silence the address.
    command = [program, "tunnel", "--config", "", "--no-autoupdate", "--url", origin]
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("TUNNEL_")}
    own = {
        # Other users of the computer can read a command line.
        "TUNNEL_HTTP_HOST_HEADER": host_header,
        "TUNNEL_METRICS": "127.0.0.1:0",
        "TUNNEL_GRACE_PERIOD": "1s",
    }
    return subprocess.Popen(
        command,
        env=inherited | own,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
