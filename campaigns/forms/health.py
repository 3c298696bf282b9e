"""Radiation damage and treatment."""

from django import forms

from campaigns.forms.base import PartyTool, Preview
from campaigns.forms.fields import ParsedField, WholeNumberField
from campaigns.presenters.previews import Row, blow_phrase
from campaigns.queries import Scene
from rules.actions import Action
from rules.actions.health import Hit, Treat
from rules.dice.expressions import Dice, parse_dice
from rules.engine.damage import Blow
from rules.engine.state import FATAL_EXHAUSTION
from rules.errors import RuleError


def _parse_damage(text: str) -> Dice:
    dice = parse_dice(text)
    if dice.high < 1:
        raise RuleError("Damage must be able to reach at least 1.")
    return dice


class HitForm(PartyTool):
    slug, tab, layout, everyone = "hit", "Damage", "tools/party.html", False
    title, button, has_odds = "Deal radiation damage", "Deal", True
    damage = ParsedField(
        _parse_damage, "12 or 3d6", help_text="Before resistance. Dice are rolled once for all."
    )

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return scene.rules.mechanic == "exhaustion"

    def action(self) -> Action:
        return Hit(self.chosen, str(self.cleaned_data["damage"]))

    def preview(self) -> Preview:
        if self.scene.rules.lacks_damage_table:
            raise RuleError(f"{self.scene.rules.name} has no table for radiation damage.")
        dice, struck = self.cleaned_data["damage"], (c for c in self.active if c.id in self.chosen)
        blows = Blow(dice.low), Blow(dice.high)
        return Preview([Row(c.name, blow_phrase(self.scene, c, *blows), "") for c in struck])


class TreatForm(PartyTool):
    slug, tab, layout, everyone = "treat", "Treat", "tools/treat.html", False
    title, button = "Treat or cure", "Treat"
    cure = forms.BooleanField(
        label="Cure the sickness",
        required=False,
        initial=True,
        help_text="Also cancels damage that has not landed yet.",
    )
    points = WholeNumberField(0, 99, label="Con damage to heal", required=False)
    levels = WholeNumberField(
        1, FATAL_EXHAUSTION, label="Levels of exhaustion to remove", initial=1
    )
    any_cause = forms.BooleanField(
        label="From any cause",
        required=False,
        help_text="Otherwise only levels from radiation go, as with anti-radiation medicine.",
    )

    def prepare(self) -> None:
        super().prepare()
        disease = self.scene.rules.mechanic == "disease"
        self.keep_only(
            "who", "listed", *(("cure", "points") if disease else ("levels", "any_cause"))
        )

    def action(self) -> Action:
        names = ("cure", "points", "levels", "any_cause")
        given = {name: value for name in names if (value := self.cleaned_data.get(name))}
        if not given:
            raise RuleError("Tick the cure, or type an amount to heal.", "points")
        return Treat(self.chosen, **given)
