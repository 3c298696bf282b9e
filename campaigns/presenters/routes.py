"""Routes side by side."""

import json
from collections import defaultdict
from dataclasses import dataclass

from campaigns.mechanics.registry import display_of
from campaigns.presenters import cautions
from campaigns.presenters.crowds import gathered, name_of
from campaigns.presenters.maps import line
from campaigns.presenters.odds import assumptions, percent
from campaigns.queries import Scene
from rules.engine.state import World
from rules.odds.base import Odds
from rules.routes.planner import Route
from rules.space.walking import plan_walk, walls_crossed
from rules.units.clock import format_rough
from rules.units.distances import format_distance


@dataclass(frozen=True)
class Column:
    letter: str
    name: str
    distance: str
    time: str
    exposed: str
    path: str
    cautions: list[str]


@dataclass(frozen=True)
class Cell:
    death: str
    grave: bool
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    columns: list[Column]
    rows: list[tuple[str, list[Cell | None]]]
    notes: list[str]
    shapes: str

    @property
    def heard(self) -> str:
        return cautions.marks(text for column in self.columns for text in column.cautions)


def compare(scene: Scene, known: World, planned: list[Route], drawn: Route | None) -> Comparison:
    """`known` is the world that they were planned in."""
    routes, zones = [*planned, *filter(None, [drawn])], known.zones.values()
    columns = [
        Column(
            "ABCDE"[index],
            "Yours" if route is drawn else _name(route, planned),
            format_distance(route.feet, route.march.unit),
            format_rough(route.rounds),
            format_rough(route.exposed) if route.exposed else "—",
            " ".join(f"{x:.9f},{y:.9f}" for x, y in route.march.path),
            cautions.camping(plan_walk(route.march, zones, scene.clock), zones),
        )
        for index, route in enumerate(routes)
    ]
    at_risk = {key for route in routes for key in route.odds}
    party = [c for c in known.everyone if c.id in at_risk and not c.stats.immune]
    rows = []
    for group in gathered(party):
        alike = defaultdict(list)
        for member in group:
            alike[tuple(_cell(scene, route.odds.get(member.id)) for route in routes)].append(member)
        rows += [(name_of(members), list(cells)) for cells, members in alike.items()]
    notes = ["No route avoids all radiation."] if planned[-1].exposed else []
    notes += display_of(scene.rules).odds.route_notes(party)
    if drawn and walls_crossed(drawn.march, zones, scene.clock):
        notes.append("Your route crosses impassable ground.")
    notes.append(
        assumptions(scene.rules, [odds for route in routes for odds in route.odds.values()])
    )
    shapes = [
        line(route.march.path, f"route route-{column.letter}", f"{column.letter}: {column.name}")
        for route, column in zip(routes, columns, strict=True)
    ]
    return Comparison(columns, rows, notes, json.dumps(shapes))


def _name(route: Route, planned: list[Route]) -> str:
    if route is planned[0]:
        return "Fastest" if route.exposed else "Fastest, clean"
    if route is planned[-1]:
        return "Safest" if route.exposed else "Clean"
    return "Between"


def _cell(scene: Scene, odds: Odds | None) -> Cell | None:
    """None for a bystander whom this route does not expose."""
    if not odds:
        return None
    notes = display_of(scene.rules).odds.route_figures(scene.rules, odds)
    return Cell(percent(odds.death), odds.death >= 0.01, tuple(notes))
