import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections
from django.db.utils import ConnectionHandler

from campaigns.management.base import plain_errors
from campaigns.playtest.format import Scenario
from campaigns.playtest.runner import Playtest
from rules.errors import RuleError

TOLERANCE = 1e-6


class Command(BaseCommand):
    help = "Plays scenario files on a throw-away database, and prints a line of JSON for each."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        documents = [(path, _read(path)) for path in options["files"]]
        with _scratch_database():
            passed = [
                self._play(path, number, scenario)
                for path, scenarios in documents
                for number, scenario in enumerate(scenarios, start=1)
            ]
        if not all(passed):
            raise CommandError(f"{passed.count(False)} of {len(passed)} scenarios went wrong.")

    def _play(self, path: Path, number: int, document: object) -> bool:
        try:
            scenario = msgspec.convert(document, Scenario)
            result = Playtest(scenario, path.parent).run()
            faults = list(differences(scenario.expect or {}, result))
        except (RuleError, msgspec.ValidationError) as error:
            result = {"error": str(error)}
            faults = [str(error)]
        self.stdout.write(json.dumps(result))
        for fault in faults:
            self.stderr.write(f"{path.name}, scenario {number}: {fault}")
        return not faults


def _read(path: Path) -> list[object]:
    try:
        with plain_errors(f"Cannot read {path}"):
            document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path} is not JSON: {error}.") from error
    return document if isinstance(document, list) else [document]


@contextmanager
def _scratch_database() -> Iterator[None]:
    """Puts an empty database in memory in the place of the real one."""
    real = connections["default"]
    memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    connections["default"] = ConnectionHandler({"default": memory})["default"]
    try:
        call_command("migrate", verbosity=0)
        yield
    finally:
        connections["default"].connection.close()
        connections["default"] = real


def differences(expected: object, found: object, path: str = "") -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from differences(value, found.get(key, "nothing"), f"{path}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, (wanted, got) in enumerate(zip(expected, found, strict=True)):
            yield from differences(wanted, got, f"{path}[{index}]")
    elif not _same(expected, found):
        yield f"{path}: expected {expected!r}, got {found!r}"


def _same(expected: object, found: object) -> bool:
    if isinstance(expected, int | float) and isinstance(found, float):
        return abs(expected - found) <= TOLERANCE
    return expected == found
