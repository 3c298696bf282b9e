from typing import Any

from django.utils.text import capfirst

from campaigns.core.presenters.figures import SHADES, Cell
from campaigns.core.presenters.phrases import severity_tag
from campaigns.core.presenters.previews import Prospect
from campaigns.core.scene import Scene
from campaigns.mechanics.grid.odds import GridOddsDisplay, sickness_gist
from campaigns.mechanics.grid.status import TIRELESS
from rules.engine.damage import Blow
from rules.engine.state import Character
from rules.mechanics.exhaustion.hits import taken
from rules.odds.base import Odds


class ExhaustionOddsDisplay(GridOddsDisplay):
    caption = "Exhaustion"
    assumptions = "As things stand at the end, with no treatment, and no rest but what is planned."
    heat_measure = "The levels of exhaustion to expect."

    def heat_cell(self, odds: Odds) -> Cell:
        return Cell(f"{odds.mean:.1f}", min(SHADES, round(odds.mean + 0.45)))

    def route_cost(self, odds: Odds) -> str:
        return f"{odds.mean:.1f} levels"

    def report(self, odds: Odds) -> dict[str, Any]:
        return {"exhaustion": list(odds.spread)}

    def hit_preview(self, scene: Scene, character: Character, least: Blow, most: Blow) -> Prospect:
        rules, shielded = scene.rules, scene.around.shields.cover(character)
        low, high = (taken(character, blow, shielded=shielded) for blow in (least, most))
        other = ""
        if high.other > 0:
            other = f"{_between(low.other, high.other)} {high.other_type}".strip() + " damage and "
        if high.radiation <= 0:
            return _with_no_save(f"takes {other}no radiation damage", rank=-1)
        text = f"takes {other}{_between(low.radiation, high.radiation)}"
        if other:
            text += " radiation"
        if character.is_tireless:
            return _with_no_save(f"{text} → no save: {TIRELESS}", rank=0)
        if not rules.bands:
            return _with_no_save(f"{text} → no save: {rules.name} has no damage table", rank=0)
        worst = rules.band(high.radiation)
        at_worst = "" if low.radiation == high.radiation else "at worst "
        save = f"DC {rules.severity(worst).dc}" if worst else "no save"
        return Prospect(
            phrase=[f"{text} → {at_worst}", severity_tag(rules, worst), f" → {save}"],
            gist=[capfirst(at_worst), *sickness_gist(rules, worst, save)],
            remark=f"{capfirst(text)} damage.",
            rank=high.radiation,
        )


def _with_no_save(text: str, rank: int) -> Prospect:
    return Prospect([text], gist=[capfirst(text)], rank=rank)


def _between(low: int, high: int) -> str:
    return str(high) if low == high else f"{max(0, low)} to {high}"
