from campaigns.mechanics.protocol import JournalDisplay
from campaigns.presenters.phrases import Phrase, Tag, severity_tag
from campaigns.presenters.wording import Wording
from rules.mechanics.grid.exposure import Reading
from rules.mechanics.grid.harm import Settled
from rules.ruleset import Ruleset
from rules.units.clock import format_span


def reading_phrase(rules: Ruleset, reading: Reading) -> Phrase:
    spent, column = format_span(reading.rounds), format_span(reading.column)
    lookup = column if spent == column else f"{spent} → {column}"
    return [
        f"{lookup} at {rules.level(reading.level).name} → ",
        severity_tag(rules, reading.severity),
    ]


def _settled(rules: Ruleset, event: Settled) -> Phrase:
    phrase = reading_phrase(rules, event.reading)
    if event.reading.severity and not event.worse:
        phrase.append(", no worse than earlier today")
    return phrase


SETTLED = Wording(Settled, _settled, place="opens")


class GridJournal(JournalDisplay):
    # Both grid mechanics' spreadsheets have the same headings.
    columns = {"Con": "con", "Creep": "creep", "Exhaustion": "exhaustion"}

    def save_tag(self, rules: Ruleset, key: str) -> Tag:
        return severity_tag(rules, key)
