"""Radiation damage and treatment."""

from django import forms

from campaigns.forms.base import PartyTool, Preview
from campaigns.forms.fields import ParsedField, WholeNumberField
from campaigns.presenters.outlook import Row
from campaigns.presenters.phrases import Phrase, severity_tag
from campaigns.queries import Scene
from rules.actions import Action
from rules.actions.health import Hit, Treat
from rules.dice import Dice, parse_dice
from rules.errors import RuleError
from rules.mechanics.exhaustion import after_resistance
from rules.state import FATAL_EXHAUSTION, Character


def _parse_damage(text: str) -> Dice:
    dice = parse_dice(text)
    if dice.high < 1:
        raise RuleError("Damage must be able to reach at least 1.")
    return dice


class HitForm(PartyTool):
    slug, tab, layout, everyone = "hit", "Damage", "tools/party.html", False
    title, button = "Deal radiation damage", "Deal"
    damage = ParsedField(
        _parse_damage, "12 or 3d6", help_text="Before resistance. Dice are rolled once for all."
    )

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return scene.rules.mechanic == "exhaustion" and bool(scene.rules.bands)

    def action(self) -> Action:
        return Hit(self.chosen, str(self.cleaned_data["damage"]))

    def preview(self) -> Preview:
        return Preview(
            [Row(c.name, self._range(c), "") for c in self.active if c.id in self.chosen]
        )

    def _range(self, character: Character) -> Phrase:
        dice, rules = self.cleaned_data["damage"], self.scene.rules
        low, high = (after_resistance(character, max(0, n)) for n in (dice.low, dice.high))
        if character.sheet.immune or not high:
            return ["takes nothing"]
        worst = rules.band(high)
        taken = f"takes {low} → " if low == high else f"takes {low} to {high} → at worst "
        return [
            taken,
            severity_tag(rules, worst),
            f" → DC {rules.severity(worst).dc}" if worst else "",
        ]


class TreatForm(PartyTool):
    slug, tab, layout, everyone = "treat", "Treat", "tools/party.html", False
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
