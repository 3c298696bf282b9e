"""The command line: serve by default, or run a Django command."""

import argparse
import os
import sys

from django.core.management import execute_from_command_line

from radsite.server import serve


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "radsite.settings")
    if arguments[:1] == ["manage"]:
        execute_from_command_line(["manage.py", *arguments[1:]])
    else:
        options = _parser().parse_args(arguments)
        serve(options.port, lan=options.lan, workers=options.workers)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="radsite",
        description="Serve Radsite.",
        epilog="Use “manage COMMAND” to run a Django command.",
    )
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")
    parser.add_argument(
        "--lan", action="store_true", help="let phones on the same network reach Radsite"
    )
    parser.add_argument("--workers", type=int, default=1, help="processes; default: 1")
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)
