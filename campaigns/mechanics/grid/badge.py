from django.utils.text import capfirst

from campaigns.mechanics.grid.journal import sickness_name
from campaigns.mechanics.protocol import Turn
from campaigns.presenters.phrases import Tag
from rules.ruleset import Ruleset


def turn_to(rules: Ruleset, severity: str | None) -> Turn:
    if not severity:
        return Turn(None)
    return Turn(Tag(capfirst(sickness_name(rules, severity)) or "", rules.tone(severity)))
