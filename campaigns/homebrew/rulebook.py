"""Describes a ruleset in a line, and lists its tables for the Rules page."""

from django import forms
from django.http import QueryDict

from campaigns import models
from campaigns.core.commit.versions import keys_missing, living_dead
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.presenters.graphics import Grid, HeatMap
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene, rules_at
from rules.engine.character import StatBlock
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


def held_text(scene: Scene) -> str:
    """Says why a campaign plays an earlier version of its ruleset, if it does."""
    held = scene.campaign.held_version
    if not held:
        return ""
    rules = scene.rules
    today = rules_at(scene.campaign.ruleset.version_id)
    levels, severities = keys_missing(scene.world, today)
    lacking = {rules.level(key).name for key in levels}
    lacking |= {rules.severity(key).name for key in severities}
    why = ""
    if lacking:
        why = f", because the latest tables lack {listed_briefly(sorted(lacking))}"
    elif doomed := living_dead(scene.world, today):
        why = f", because the latest tables would kill {listed_briefly(doomed)}"
    return f"For now this campaign is played under version {held.number} of {rules.name}{why}."


class SampleForm(forms.Form):
    """It describes the character for whom a ruleset's heat map is drawn."""

    con = WholeNumberField(1, 40, label="Con")
    save = WholeNumberField(-20, 50, label="Save bonus")

    def __init__(self, rules: Ruleset | None, given: QueryDict) -> None:
        usual = {"con": "14", "save": "4"}
        super().__init__({name: given.get(name, usual[name]) for name in usual})
        self.rules = rules

    def heat(self) -> HeatMap | None:
        if not (self.rules and self.is_valid()):
            return None
        stats = StatBlock("", self.cleaned_data["con"], self.cleaned_data["save"])
        sample = mechanic_of(self.rules).new_character("", 0, stats)
        return display_of(self.rules).odds.heat_map(self.rules, sample)
