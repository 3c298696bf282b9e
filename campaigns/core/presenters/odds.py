"""Odds in words and as small charts."""

import logging
import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.db import DatabaseError

from campaigns.core.presenters.crowds import named
from campaigns.core.presenters.phrases import Part, Phrase, Verdict
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Odds, OverBudgetError
from rules.odds.forecast import Forecaster
from rules.ruleset import TONES, Ruleset

WIDTH, HEIGHT = 300, 30
WORTH_TELLING = 0.005
NO_ODDS = "There are no odds for this, because the forecast failed. The fault has been logged."


class Chance(NamedTuple):
    """One place in a spread."""

    name: str
    chance: float
    label: str
    """Under its bar."""
    tone: int


@dataclass(frozen=True)
class Bar:
    x: str
    y: str
    width: str
    height: str
    middle: str
    label: str
    tone: int


@dataclass(frozen=True)
class Row:
    who: str
    summary: Phrase
    bars: list[Bar]
    caption: str
    description: str


@dataclass(frozen=True)
class Report:
    rows: list[Row]
    worst: Row | None
    note: str


@contextmanager
def forecasting() -> Iterator[None]:
    """A forecast is never worth a page, so a fault in one is logged, and the page goes on."""
    try:
        yield
    except (RuleError, OverBudgetError, DatabaseError):
        raise
    except Exception:
        logging.getLogger("campaigns").exception("A forecast failed.")


def forecaster(world: World, rules: Ruleset) -> Forecaster:
    """Seeded, so that asking again does not make a simulated answer flicker."""
    draw = random.Random(0).random
    return Forecaster(world, rules, lambda _who, _purpose, sides: int(draw() * sides) + 1)


def percent(chance: float) -> str:
    """Never rounds a risk away, or up to a certainty."""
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
    return (
        round(odds.death, 6),
        round(odds.fail, 6),
        round(harm, 6),
        mechanic_of(rules).odds.cost(odds),
    )


def assumptions(rules: Ruleset, found: Collection[Odds]) -> str:
    rough = max(found, key=lambda odds: odds.margin, default=None)
    method = "Exact"
    if rough and rough.plays:
        method = f"Too tangled to be exact: simulated {rough.plays:,} times, ±{rough.margin:.0%}"
    return f"{method}. {display_of(rules).odds.assumptions}"


def death_part(odds: Odds) -> Part:
    text = f"{percent(odds.death)} die"
    return Verdict(text, good=False) if odds.death > 1e-9 else text


def whole_to_dead(chances: list[tuple[int, float]]) -> list[Chance]:
    """For a spread of plain numbers, whose last is death."""
    last, found = len(chances) - 1, []
    for index, (value, chance) in enumerate(chances[:-1]):
        label = str(value) if (last - index) % (last // 16 + 1) == 0 else ""
        found.append(Chance(str(value), chance, label, math.ceil(index * (TONES - 1) / last)))
    return [*found, Chance(str(chances[-1][0]), chances[-1][1], "†", TONES)]


def _row(rules: Ruleset, who: str, odds: Odds) -> Row:
    display = display_of(rules).odds
    chances = display.chances(rules, odds)
    told = ", ".join(f"{c.name}: {percent(c.chance)}" for c in chances if c.chance >= WORTH_TELLING)
    caption = display.caption
    return Row(who, display.summary(rules, odds), _bars(chances), caption, f"{caption} {told}")


def _bars(chances: list[Chance]) -> list[Bar]:
    bars = []
    tallest = max((one.chance for one in chances), default=1)
    for index, (_, chance, label, tone) in enumerate(chances):
        step, height = WIDTH / len(chances), max(HEIGHT * chance / tallest, chance > 1e-6)
        bars.append(
            Bar(
                x=f"{(index + 0.08) * step:.1f}",
                y=f"{HEIGHT - height:.1f}",
                width=f"{step * 0.84:.1f}",
                height=f"{height:.1f}",
                middle=f"{(index + 0.5) * step:.1f}",
                label=label,
                tone=tone,
            )
        )
    return bars
