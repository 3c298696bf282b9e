import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.core.commit.transactions import Submission, attempted
from campaigns.core.scene import rules_at
from campaigns.management.base import find_campaign, plain_errors, read_file
from campaigns.party.import_page import PartyImportForm, as_previewed
from campaigns.party.sheets import sheet_of
from rules.actions.roster import MOST_CHARACTERS
from rules.errors import RuleError
from rules.importing.characters.draft import EXHAUSTION, LABELS, FoundCharacter
from rules.importing.characters.reading import read_characters
from rules.importing.characters.sheet import D20_SHEET, Sheet
from rules.units.clock import plural

ALWAYS_PRINTED = {
    "con": None,
    "save": None,
    "level": None,
    "speed": None,
    "poison": "normal",
    "advantage": False,
    EXHAUSTION: 0,
    "tireless": False,
}


class Command(BaseCommand):
    help = "Reads characters from a table, a Foundry dnd5e actor or D&D Beyond’s JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
        goal = parser.add_mutually_exclusive_group(required=True)
        goal.add_argument("--dry-run", action="store_true", help="read them, and save nothing")
        goal.add_argument("--campaign", help="the name or id of the campaign to import them into")
        parser.add_argument("--json", action="store_true", help="print the characters as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors("Cannot import them"):
            campaign = None if options["dry_run"] else find_campaign(options["campaign"])
        sheet = sheet_of(rules_at(campaign.version_id)) if campaign else D20_SHEET
        characters = [character for path in options["files"] for character in _read(path, sheet)]
        if not campaign:
            heads = sum(character.count for character in characters)
            outcome = f"Read {plural(heads, 'character')}, and saved nothing."
        else:
            with plain_errors("Cannot import them"):
                outcome = _store(Submission(campaign.pk), characters)
        if options["json"]:
            self.stdout.write(json.dumps([_record(character) for character in characters]))
            if not options["dry_run"]:
                self.stderr.write(outcome)
        else:
            described = [_described(character, sheet) for character in characters]
            self.stdout.write("\n\n".join([*described, outcome]))


@attempted
def _store(submission: Submission, characters: list[FoundCharacter]) -> str:
    """Accepts the page's preview as it is, but refuses what needs the GM's eye."""
    if len(characters) > MOST_CHARACTERS:
        raise RuleError(f"A campaign holds at most {MOST_CHARACTERS} characters.")
    scene = submission.scene
    form = PartyImportForm(scene, as_previewed(scene, characters), bound=True)
    problems = [] if form.is_valid() else [p for card in form.cards for p in card.problems()]
    problems += [guess for card in form.cards for guess in card.guesses()]
    if problems:
        raise RuleError(" ".join([*problems, "Nothing was imported."]))
    return form.submit(submission)


def _read(path: Path, sheet: Sheet) -> list[FoundCharacter]:
    with plain_errors(f"Cannot read {path}"):
        try:
            return read_characters(read_file(path), sheet)
        except RuleError as error:
            raise CommandError(f"Cannot read {path}: {error}") from error


def _record(character: FoundCharacter) -> dict[str, object]:
    record: dict[str, object] = {"name": character.name, **ALWAYS_PRINTED, **character.values}
    if character.count > 1:
        record["count"] = character.count
    return record | {"workings": character.workings, "doubts": character.doubts}


def _described(character: FoundCharacter, sheet: Sheet) -> str:
    crowd = f" ×{character.count}" if character.count > 1 else ""
    lines = [f"{character.name}{crowd}, from {character.source}"]
    for field, label in LABELS.items():
        if field in character.values:
            shown = character.workings.get(field) or sheet.written(field, character.values[field])
            lines.append(f"  {label}: {shown}")
        if field in character.doubts:
            lines.append(f"  Check {label}: {character.doubts[field]}")
    return "\n".join(lines)
