"""Runs the command line, which serves by default, backs up, restores or runs a Django command."""

import argparse
import io
import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import nullcontext
from ipaddress import ip_address
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

from campaigns.core.failures import is_disk_full
from radsite.backups.restoring import restore
from radsite.backups.writing import back_up
from radsite.data_folder import (
    KEY,
    LostKey,
    data_folder,
    given_key,
    random_key,
    secret_key,
    write_whole,
)
from radsite.locks import folder_lock, in_use, live_users, upgrading
from radsite.server import LOOPBACK, serve

MOST_WORKERS = 64


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "radsite.settings")
    # Windows gives redirected output an encoding that cannot hold every name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments[:1] == ["manage"]:
            _manage(arguments[1:])
        else:
            _run(_parser().parse_args(arguments))
    except (DatabaseError, sqlite3.Error, OSError) as error:
        if is_disk_full(error):
            sys.exit("Stopped, because the disk is full. Free some space, then try again.")
        if isinstance(error, OSError):
            sys.exit(f"Stopped by an error from the system: {error}")
        cause = f"Cannot use the database {settings.DATABASES['default']['NAME']}: {error}"
        sys.exit("\n".join([cause, *getattr(error, "__notes__", ())]))


def _manage(arguments: list[str]) -> None:
    migrating = arguments[:1] == ["migrate"]
    with in_use(data_folder()):
        if arguments[:1] != ["runserver"]:
            _go_on_if_key_is_lost()
        if migrating:
            django.setup()
        with upgrading() if migrating else nullcontext():
            execute_from_command_line(["radsite manage", *arguments])


def _go_on_if_key_is_lost() -> None:
    """Only warns of a lost key, as a command signs nobody in and may be rescuing a campaign."""
    try:
        secret_key(data_folder())
    except LostKey as lost:
        print(lost, file=sys.stderr)
        _set_up_without_key()


def _run(options: argparse.Namespace) -> None:
    if options.command == "manage":
        sys.exit("Put “manage” first, with no option before it.")
    if options.command == "restore":
        _set_up_without_key()
        kept = restore(options.file)
        print(f"Restored {options.file} to {settings.DATA_DIR}")
        if kept:
            print(f"What it replaced is in {kept}")
        return
    with in_use(data_folder()):
        if options.command == "backup":
            _back_up(options.file)
        elif options.command == "new-key":
            _new_key()
        else:
            serve(
                options.port,
                host=options.host,
                lan=options.lan,
                online=options.online,
                workers=options.workers,
            )


def _back_up(target: Path) -> None:
    """Backs up the games even without their key, and then warns of the lack."""
    _go_on_if_key_is_lost()
    django.setup()
    print(f"Backed up to {back_up(target)}")
    from radsite.housekeeping import check_key  # noqa: PLC0415 (needs django.setup)

    try:
        check_key()
    except LostKey as lost:
        print(lost, file=sys.stderr)


def _set_up_without_key() -> None:
    """Sets Django up with a throw-away key, for a command that signs nothing."""
    os.environ["RADSITE_SECRET_KEY"] = random_key()
    django.setup()


def _new_key() -> None:
    if given_key():
        sys.exit("RADSITE_SECRET_KEY is set, so change that. Nothing was changed.")
    _set_up_without_key()
    with folder_lock(settings.DATA_DIR):
        # One of them is this command.
        if live_users(settings.DATA_DIR) > 1:
            sys.exit("Radsite is running. Stop it first. Nothing was changed.")
        sign_ins = apps.get_model("sessions.Session")
        if sign_ins._meta.db_table in connection.introspection.table_names():
            sign_ins.objects.all().delete()
        write_whole(settings.DATA_DIR / KEY, random_key().encode())
    print("Made a new secret key. Everyone is signed out, so show players the table’s code.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="radsite", description="With no command, serve Radsite.")
    parser.add_argument("--port", type=_number("a port", 65535), default=8000, help="default: 8000")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--lan", action="store_true", help="let phones on the same network reach Radsite"
    )
    where.add_argument(
        "--online", action="store_true", help="let players anywhere reach Radsite, by a tunnel"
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
    commands.add_parser("new-key", help="replace a lost secret key, which signs everyone out")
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
