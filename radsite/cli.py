"""The command line: serve by default, back up, restore, or run a Django command."""

import argparse
import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import nullcontext
from ipaddress import ip_address
from pathlib import Path

import django
from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import DatabaseError

from radsite.backups.restoring import restore
from radsite.backups.writing import back_up
from radsite.server import LOOPBACK, serve
from radsite.upgrading import upgrading

MOST_WORKERS = 64


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "radsite.settings")
    try:
        if arguments[:1] == ["manage"]:
            _manage(arguments[1:])
        else:
            _run(_parser().parse_args(arguments))
    except (DatabaseError, sqlite3.Error) as error:
        name = settings.DATABASES["default"]["NAME"]
        sys.exit(f"Cannot use the database {name}: {error}")
    except OSError as error:
        sys.exit(f"Stopped by an error from the system: {error}")


def _manage(arguments: list[str]) -> None:
    migrating = arguments[:1] == ["migrate"]
    if migrating:
        django.setup()
    with upgrading() if migrating else nullcontext():
        execute_from_command_line(["radsite manage", *arguments])


def _run(options: argparse.Namespace) -> None:
    if not options.command:
        serve(options.port, host=options.host, lan=options.lan, workers=options.workers)
        return
    django.setup()
    if options.command == "manage":
        sys.exit("Put “manage” first, with no option before it.")
    if options.command == "backup":
        print(f"Backed up to {back_up(options.file)}")
    else:
        kept = restore(options.file)
        print(f"Restored {options.file} to {settings.DATA_DIR}\nWhat it replaced is in {kept}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="radsite", description="With no command, serve Radsite.")
    parser.add_argument("--port", type=_number("a port", 65535), default=8000, help="default: 8000")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--lan", action="store_true", help="let phones on the same network reach Radsite"
    )
    where.add_argument(
        "--host", type=_host, default=LOOPBACK, help=f"address to listen on; default: {LOOPBACK}"
    )
    workers = _number("a count of workers", MOST_WORKERS)
    parser.add_argument("--workers", type=workers, default=1, help="processes; default: 1")
    commands = parser.add_subparsers(dest="command", title="commands")
    commands.add_parser("backup", help="write everything to one archive").add_argument(
        "file", type=Path, nargs="?", default=Path(), help="a new file, or a folder; default: here"
    )
    commands.add_parser("restore", help="put a backup in place").add_argument("file", type=Path)
    commands.add_parser("manage", help="run a Django command")
    return parser


def _number(what: str, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{what} is a number from 1 to {most}")
        return int(text)

    return number


def _host(text: str) -> str:
    try:
        return str(ip_address(LOOPBACK if text == "localhost" else text))
    except ValueError:
        raise argparse.ArgumentTypeError(
            "a host is an IP address, such as 0.0.0.0; the site’s name goes in RADSITE_URL"
        ) from None
