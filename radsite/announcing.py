"""Tells whoever started the server where it is."""

import io
import sys

import segno
from django.conf import settings


def show_code(address: str, scanners: str) -> None:
    code = io.StringIO()
    segno.make_qr(f"{address}/").terminal(code, border=2, compact=True)
    try:
        code.getvalue().encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        print("This output cannot show a QR code. A campaign's Players page has them.")
    else:
        print(f"{scanners} can scan this code with the Camera app:\n\n{code.getvalue()}")


def announce(address: str) -> None:
    from campaigns.accounts.credentials import first_run_path  # noqa: PLC0415 (needs django.setup)

    print(f"Radsite is at {address}/ and keeps its data in {settings.DATA_DIR}")
    if address.startswith("https:") and not settings.TRUSTED_PROXIES:
        print("Set RADSITE_PROXIES, or anyone’s wrong passwords will lock a name for everyone.")
    if path := first_run_path():
        print(f"Open this link to create the first account:\n\n    {address}{path}\n")
    if settings.TUNNEL_HOST:
        print("The tunnel opens once that account exists." if path else "Opening the tunnel…")
    print("Press Ctrl+C to stop.", flush=True)
