"""Words the settling of a day, and the sicknesses that come of it."""

from collections.abc import Iterator

from django.utils.text import capfirst

from campaigns.core.displays import JournalDisplay, SicknessChange
from campaigns.core.presenters.phrases import Phrase, Tag, Working, severity_tag
from campaigns.core.presenters.wording import Narration, Wording
from campaigns.mechanics.grid.status import IMMUNE, folk_name
from rules.engine.state import Options
from rules.mechanics.grid.character import DecidingCell, GridCharacter
from rules.mechanics.grid.harm import Settled
from rules.ruleset import Ruleset
from rules.units.clock import format_time


def cell_phrase(rules: Ruleset, reading: DecidingCell) -> Phrase:
    spent = format_time(reading.rounds)
    column = format_time(reading.column)
    lookup = column if spent == column else f"{spent} (as {column})"
    level = rules.level(reading.level).name
    return [f"{lookup} at {level} → ", severity_tag(rules, reading.severity)]


def _settled(rules: Ruleset, event: Settled) -> Phrase:
    working = Working(cell_phrase(rules, event.reading))
    if event.tireless:
        return [f"No save: {IMMUNE}", working]
    if not event.reading.severity:
        return ["Too little to sicken", working]
    # What is worse has its result in the save that follows.
    return [working] if event.worse else ["No save: no worse than earlier today", working]


def sickness_narration(rules: Ruleset, severity: str) -> Narration:
    return Narration(folk_name(rules, severity), rules.severity(severity).symptoms)


def sickness_name(rules: Ruleset, severity: str) -> str:
    """Returns both its names, which those in the dark must not read."""
    row = rules.severity(severity)
    return f"{row.folk_name} ({row.name} sickness)" if row.folk_name else f"{row.name} sickness"


SETTLED = Wording(Settled, _settled, position="opens")


class GridJournal(JournalDisplay):
    # Both grid mechanics' spreadsheets have the same headings.
    columns = {"Con": "con", "Creep": "creep", "Exhaustion": "exhaustion"}

    def narrations(
        self, rules: Ruleset, options: Options, character: GridCharacter
    ) -> Iterator[Narration]:
        if character.symptoms:
            yield sickness_narration(rules, character.symptoms)

    def save_tag(self, rules: Ruleset, key: str) -> Tag:
        return severity_tag(rules, key)


def turn_to(rules: Ruleset, severity: str | None) -> SicknessChange:
    if not severity:
        return SicknessChange(None)
    return SicknessChange(Tag(capfirst(sickness_name(rules, severity)), rules.tone(severity)))
