import json
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.management.scratch import scratch_database
from campaigns.playtest.format import Scenario
from campaigns.playtest.report import differences
from campaigns.playtest.runner import Playtest
from rules.errors import RuleError


class Command(BaseCommand):
    help = "Plays scenario files on a throw-away database, and prints a line of JSON for each."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        documents = [(path, _read(path)) for path in options["files"]]
        with scratch_database():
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
            result, faults = {"error": str(error)}, [str(error)]
        self.stdout.write(json.dumps(result))
        for fault in faults:
            self.stderr.write(f"{path.name}, scenario {number}: {fault}")
        return not faults


def _read(path: Path) -> list[object]:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path} is not JSON: {error}.") from error
    return document if isinstance(document, list) else [document]
