from collections.abc import Iterator

from campaigns.core.displays import JournalDisplay
from campaigns.core.presenters.phrases import Phrase, Tag, Working, severity_tag
from campaigns.core.presenters.wording import Narration, Wording
from campaigns.mechanics.grid.status import TIRELESS, folk_name
from rules.mechanics.grid.character import GridCharacter
from rules.mechanics.grid.exposure import DecidingCell
from rules.mechanics.grid.harm import Settled
from rules.ruleset import Ruleset
from rules.units.clock import format_span


def reading_phrase(rules: Ruleset, reading: DecidingCell) -> Phrase:
    spent, column = format_span(reading.rounds), format_span(reading.column)
    lookup = column if spent == column else f"{spent} → {column}"
    return [
        f"{lookup} at {rules.level(reading.level).name} → ",
        severity_tag(rules, reading.severity),
    ]


def _settled(rules: Ruleset, event: Settled) -> Phrase:
    working = Working(reading_phrase(rules, event.reading))
    if event.tireless:
        return [f"No save: {TIRELESS}", working]
    if not event.reading.severity:
        return ["Too little to sicken", working]
    # What is worse has its result in the save that follows.
    return [working] if event.worse else ["No save: no worse than earlier today", working]


def sickness_narration(rules: Ruleset, severity: str) -> Narration:
    return Narration(folk_name(rules, severity), rules.severity(severity).symptoms)


def sickness_name(rules: Ruleset, severity: str) -> str:
    """By both its names, so not for those in the dark."""
    name, folk = f"{rules.severity(severity).name} sickness", rules.severity(severity).folk_name
    return f"{folk} ({name})" if folk else name


SETTLED = Wording(Settled, _settled, place="opens")


class GridJournal(JournalDisplay):
    # Both grid mechanics' spreadsheets have the same headings.
    columns = {"Con": "con", "Creep": "creep", "Exhaustion": "exhaustion"}

    def narrations(self, rules: Ruleset, character: GridCharacter) -> Iterator[Narration]:
        if character.symptoms:
            yield sickness_narration(rules, character.symptoms)

    def save_tag(self, rules: Ruleset, key: str) -> Tag:
        return severity_tag(rules, key)
