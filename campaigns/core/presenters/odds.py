"""Puts odds into words and small charts."""

import logging
import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from django.db import DatabaseError

from campaigns.core.presenters.phrases import Part, Phrase, Verdict, named
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.engine.checkpoints import AbandonedError
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Odds, OverBudgetError
from rules.odds.forecast import Forecaster
from rules.ruleset import TONES, Ruleset

WIDTH = 300
HEIGHT = 30
WORTH_TELLING = 0.005
NO_ODDS = "There are no odds for this, because the forecast failed. The fault has been logged."


class Chance(NamedTuple):
    """A chance is one bar of a spread, and its label stands under the bar."""

    name: str
    chance: float
    label: str
    tone: int


class OddsRow(NamedTuple):
    who: str
    summary: Phrase
    bars: list[dict[str, object]]
    caption: str
    description: str


class Report(NamedTuple):
    rows: list[OddsRow]
    worst: OddsRow | None
    note: str


@contextmanager
def forecasting() -> Iterator[None]:
    """Logs a fault in a forecast and goes on, since a forecast is never worth a page."""
    try:
        yield
    except (RuleError, OverBudgetError, AbandonedError, DatabaseError):
        raise
    except Exception:
        logging.getLogger("campaigns").exception("A forecast failed.")


def forecaster(world: World, rules: Ruleset) -> Forecaster:
    """Seeds a forecaster, so that asking again does not make a simulated answer flicker."""
    draw = random.Random(0).random
    return Forecaster(world, rules, lambda _who, _purpose, sides: int(draw() * sides) + 1)


def percent(chance: float) -> str:
    """Words a chance, and never rounds a risk away or up to a certainty."""
    if 1e-9 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 - 1e-9 else f"{chance:z.0%}"


def report(
    scene: Scene, action: Action, who: Collection[str], world: World | None = None
) -> Report:
    world = world or scene.world
    found = forecaster(world, scene.rules).odds(action, who, bystanders=True)
    alike = defaultdict(list)
    for key, odds in found.items():
        if display_of(scene.rules).odds.is_worth_showing(odds):
            alike[odds].append(world.characters[key])
    rows = {odds: _row(scene.rules, named(characters), odds) for odds, characters in alike.items()}
    worst = max(rows, key=partial(_gravity, scene.rules), default=None)
    note = assumptions(scene.rules, found.values())
    return Report(list(rows.values()), rows[worst] if worst else None, note)


def _gravity(rules: Ruleset, odds: Odds) -> tuple[float, ...]:
    harm = -odds.mean if display_of(rules).odds.higher_is_better else odds.mean
    cost = mechanic_of(rules).odds.cost(odds)
    return round(odds.death, 6), round(odds.fail, 6), round(harm, 6), cost


def assumptions(rules: Ruleset, found: Collection[Odds]) -> str:
    rough = max(found, key=lambda odds: odds.margin, default=None)
    method = "Exact"
    if rough and rough.plays:
        method = f"Too complex to be exact: simulated {rough.plays:,} times, ±{rough.margin:.0%}"
    return f"{method}. {display_of(rules).odds.assumptions}"


def death_part(odds: Odds) -> Part:
    text = f"{percent(odds.death)} die"
    return Verdict(text, good=False) if odds.death > 1e-9 else text


def whole_to_dead(chances: list[tuple[int, float]]) -> list[Chance]:
    """Labels and colours a spread of plain numbers, whose last is death."""
    last = len(chances) - 1
    found = []
    for index, (value, chance) in enumerate(chances[:-1]):
        label = str(value) if (last - index) % (last // 16 + 1) == 0 else ""
        found.append(Chance(str(value), chance, label, math.ceil(index * (TONES - 1) / last)))
    return [*found, Chance(str(chances[-1][0]), chances[-1][1], "†", TONES)]


def _row(rules: Ruleset, who: str, odds: Odds) -> OddsRow:
    display = display_of(rules).odds
    chances = display.chances(rules, odds)
    told = ", ".join(f"{c.name}: {percent(c.chance)}" for c in chances if c.chance >= WORTH_TELLING)
    summary = display.summary(rules, odds)
    return OddsRow(who, summary, list(_bars(chances)), display.caption, f"{display.caption} {told}")


def _bars(chances: list[Chance]) -> Iterator[dict[str, object]]:
    tallest = max((one.chance for one in chances), default=1)
    for index, (_, chance, label, tone) in enumerate(chances):
        step = WIDTH / len(chances)
        height = max(HEIGHT * chance / tallest, chance > 1e-6)
        yield {
            "x": f"{(index + 0.08) * step:.1f}",
            "y": f"{HEIGHT - height:.1f}",
            "width": f"{step * 0.84:.1f}",
            "height": f"{height:.1f}",
            "middle": f"{(index + 0.5) * step:.1f}",
            "label": label,
            "tone": tone,
        }
