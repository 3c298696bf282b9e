from django.utils.text import capfirst

from campaigns.core.displays import Turn
from campaigns.core.presenters.phrases import Tag
from campaigns.mechanics.grid.journal import sickness_name
from rules.ruleset import Ruleset


def turn_to(rules: Ruleset, severity: str | None) -> Turn:
    if not severity:
        return Turn(None)
    return Turn(Tag(capfirst(sickness_name(rules, severity)) or "", rules.tone(severity)))
