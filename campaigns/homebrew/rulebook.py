"""Describes a ruleset in a line, and lists its tables for the Rules page."""

from django import forms
from django.http import QueryDict

from campaigns import models
from campaigns.core.commit.store import keys_missing, living_dead
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.presenters.figures import Grid, HeatMap
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene, rules_at
from rules.engine.state import StatBlock
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.words import listed_briefly

_BUILT_IN_LINES = {
    "ground-zero": "Fortitude saves, Con damage that comes days later, and Creep.",
    "d20-modern-5e": "Constitution saves, exhaustion, radiation damage and spells.",
    "pathfinder-1e": "A Fortitude save every round, or lose Con for good.",
    "starfinder-1e": "A Fortitude save every round, or one more step down a poison track.",
    "cepheus": "For 2d6 science fiction: rads add up by the hour, and never fade.",
    "wasteland-rads": "For any game: no saves, and rads that add up to death at 1,000.",
}


def grids(rules: Ruleset) -> list[Grid]:
    return [grid for grid in display_of(rules).tables.grids(rules) if grid.rows]


def in_a_line(row: models.Ruleset) -> str:
    return _BUILT_IN_LINES.get(row.built_in or "") or f"{row.get_mechanic_display()}."


def heat_map(rules: Ruleset, con: int, save: int) -> HeatMap | None:
    sample = mechanic_of(rules).new_character("", 0, StatBlock("", con, save))
    return display_of(rules).odds.heat_map(rules, sample)


def held_text(scene: Scene) -> str:
    """It is empty for a campaign that plays today's tables."""
    held, rules, world = scene.campaign.held_version, scene.rules, scene.world
    if not held:
        return ""
    today = rules_at(scene.campaign.ruleset.version_id)
    levels, severities = keys_missing(world, today)
    lacking = {rules.level(key).name for key in levels}
    lacking |= {rules.severity(key).name for key in severities}
    why = ""
    if lacking:
        why = f", because today’s tables lack {listed_briefly(sorted(lacking))}"
    elif doomed := living_dead(world, today):
        why = f", because today’s tables would kill {listed_briefly(doomed)}"
    return f"For now this campaign is played under version {held.number} of {rules.name}{why}."


class SampleForm(forms.Form):
    """The character for whom a ruleset's heat map is drawn."""

    con = WholeNumberField(1, 40, label="Con")
    save = WholeNumberField(-20, 50, label="Save bonus")

    def __init__(self, rules: Ruleset | None, given: QueryDict) -> None:
        usual = {"con": "14", "save": "4"}
        super().__init__({name: given.get(name, usual[name]) for name in usual}, label_suffix="")
        self.rules = rules

    def heat(self) -> HeatMap | None:
        return heat_map(self.rules, **self.cleaned_data) if self.rules and self.is_valid() else None
