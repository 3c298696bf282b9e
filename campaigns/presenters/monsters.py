"""Monsters in words."""

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import signed
from rules.engine.state import Attack
from rules.ruleset import Ruleset
from rules.units.clock import format_span
from rules.units.words import listed


def attack_text(rules: Ruleset, attack: Attack) -> str:
    harms = [f"{rules.name_dice(attack.damage)} radiation"] if attack.damage else []
    if attack.level:
        harms.append(f"{rules.level(attack.level).name} for {format_span(attack.rounds)}")
    return f"{capfirst(attack.name)}: {signed(attack.bonus)} to hit, {listed(harms)}"
