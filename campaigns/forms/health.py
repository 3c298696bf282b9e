"""Radiation damage and treatment."""

from functools import partial

from campaigns.core.forms.fields import ParsedField
from campaigns.core.forms.tools import PartyTool, Preview
from campaigns.core.presenters.previews import hit_preview
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.actions.health import Hit
from rules.dice.expressions import Dice
from rules.engine.damage import Blow
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


def parse_damage(rules: Ruleset, text: str) -> Dice:
    dice = rules.read_dice(text)
    if dice.high < 1:
        raise RuleError("It must be able to reach at least 1.")
    return dice


class HitForm(PartyTool):
    slug, tab, layout = "hit", "Damage", "core/party_tool.html"
    title, button, has_odds = "Deal radiation damage", "Deal", True

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return mechanic_of(scene.rules).hits is not None

    @classmethod
    def tab_in(cls, scene: Scene) -> str:
        return display_of(scene.rules).forms.hit_tab

    def prepare(self) -> None:
        super().prepare()
        self.fields["damage"] = ParsedField(
            partial(parse_damage, self.scene.rules),
            "12 or 3d6",
            help_text="Before resistance. Dice are rolled once for all.",
        )
        self.fields["damage"].widget.attrs["data-first"] = True
        display_of(self.scene.rules).forms.fit_hit_form(self)

    def action(self) -> Action:
        return Hit(self.chosen, str(self.cleaned_data["damage"]))

    def preview(self) -> Preview:
        if hits := mechanic_of(self.scene.rules).hits:
            hits.check(self.scene.rules)
        dice, struck = self.cleaned_data["damage"], (c for c in self.active if c.id in self.chosen)
        return Preview(hit_preview(self.scene, struck, Blow(dice.low), Blow(dice.high)))
