"""Describes a ruleset in a line, and lists its tables for the Rules page."""

from django import forms
from django.http import QueryDict

from campaigns import models
from campaigns.core.commit.versions import keys_missing, living_dead
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.presenters.graphics import Grid, HeatMap
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene, rules_at
from campaigns.party.sheets import save_field, sheet_of
from rules.dice.save_numbers import usual_save
from rules.dice.styles import D20
from rules.engine.character import StatBlock
from rules.importing.characters.sheet import Sheet
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.words import listed, listed_briefly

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
    """It describes the character for whom a ruleset's heat map is drawn. A blank box means the
    usual number, which stays right when the editor changes how saves are rolled."""

    def __init__(self, rules: Ruleset | None, given: QueryDict) -> None:
        self.rules = rules
        self.sheet = sheet_of(rules) if rules else Sheet(has_saves=False, reads_con=False)
        super().__init__({name: given.get(name, "") for name in ("con", "save")})
        self.fields["con"] = WholeNumberField(1, 40, label="Con", required=False)
        self.fields["save"] = save_field(self.sheet, required=False)
        for field in self.fields.values():
            field.widget.attrs["placeholder"] = "usual"

    @property
    def asked(self) -> list[forms.BoundField]:
        return [self[name] for name in self.sheet.needed]

    @property
    def stats(self) -> StatBlock | None:
        if self.errors.keys() & self.sheet.needed:
            return None
        style = self.sheet.style
        usual = StatBlock("", 14, 4 if style == D20 else usual_save(style))
        typed = {name: self.cleaned_data[name] for name in self.sheet.needed}
        return usual.with_values({name: n for name, n in typed.items() if n is not None})

    def heat(self) -> HeatMap | None:
        stats = self.stats
        if not (self.rules and stats):
            return None
        sample = mechanic_of(self.rules).new_character("", 0, stats)
        heat = display_of(self.rules).odds.heat_map(self.rules, sample)
        numbers = [
            f"{field.label} {self.sheet.written(field.name, getattr(stats, field.name))}"
            for field in self.asked
        ]
        if not (heat and numbers):
            return heat
        return heat._replace(measure=f"{heat.measure} It is for someone with {listed(numbers)}.")
