"""Routes side by side."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from campaigns.core.presenters import cautions
from campaigns.core.presenters.crowds import gathered, name_of, named
from campaigns.core.presenters.figures import line
from campaigns.core.presenters.odds import assumptions, percent
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.maps.travel.cautions import on_the_way
from campaigns.maps.travel.known_world import Knowledge
from rules.engine.state import Character
from rules.mechanics.registry import mechanic_of
from rules.routes.planner import Route
from rules.routes.waiting import rival
from rules.space.geometry import holds
from rules.space.obstacles import obstacles_on
from rules.space.places import March
from rules.space.walking import plan_walk
from rules.units.clock import MINUTE, format_rough, format_span, plural
from rules.units.distances import format_distance
from rules.units.words import listed


@dataclass(frozen=True)
class Column:
    letter: str
    name: str
    distance: str
    time: str
    exposed: str
    path: str
    cautions: list[str]
    levels: list[str]
    """The time at each level, worst first, which stands in for the odds that it lacks."""


@dataclass(frozen=True)
class Cell:
    death: str
    """It is empty if there are no odds to give, or the ruleset leaves death to the table."""
    grave: bool
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    columns: list[Column]
    rows: list[tuple[str, list[Cell]]]
    notes: list[str]
    shapes: str
    advice: str = ""

    @property
    def warnings(self) -> list[str]:
        """Each caution is told once, with all the routes that it is for."""
        letters = defaultdict(list)
        for column in self.columns:
            for text in column.cautions:
                letters[text].append(column.letter)
        return [
            f"{'Routes' if which[1:] else 'Route'} {listed(which)}: {text}"
            for text, which in letters.items()
        ]

    @property
    def heard(self) -> str:
        return cautions.marks(text for column in self.columns for text in column.cautions)


def compare(
    scene: Scene,
    known: Knowledge,
    who: tuple[str, ...],
    planned: list[Route],
    waiting: Route | None,
    drawn: Route | None,
) -> Comparison:
    """`known` is what they were planned by."""
    world = known.world
    advice = _advice(scene, waiting, rival(waiting, planned)) if waiting else ""
    if waiting and len(planned) > 2:
        # The panel has room for only so many columns.
        planned = [planned[0], *planned[2:]]
    others = {"Wait first": waiting, "Yours": drawn}
    names = [*_names(planned), *(name for name, route in others.items() if route)]
    routes, zones = [*planned, *filter(None, others.values())], world.zones.values()
    time = _in_one_unit(max(route.rounds for route in routes))
    exposed = _in_one_unit(max(route.exposed for route in routes))
    columns = [
        Column(
            "ABCDE"[index],
            names[index],
            format_distance(route.feet, route.march.unit),
            time(route.rounds),
            exposed(route.exposed) if route.exposed else "—",
            _as_posted(route.march),
            on_the_way(plan_walk(route.march, zones, scene.clock), who, world, scene.rules),
            [] if route.odds else _levels(scene, route, exposed),
        )
        for index, route in enumerate(routes)
    ]
    at_risk = [c for c in world.everyone if any(c.id in route.odds for route in routes)]
    party = [c for c in at_risk if not (c.id in known.strangers or scene.rules.is_immune(c.stats))]
    rows = []
    for group in gathered(party):
        alike = defaultdict(list)
        for member in group:
            alike[tuple(_cell(scene, route, member) for route in routes)].append(member)
        rows += [(name_of(members), list(cells)) for cells, members in alike.items()]
    notes = ["No route avoids all radiation."] if all(route.exposed for route in routes) else []
    if strangers := [c for c in at_risk if c.id in known.strangers]:
        notes.append(f"There are no odds for {named(strangers)}, whose numbers no player sees.")
    notes += display_of(scene.rules).odds.route_notes(party)
    if drawn and (obstacles := obstacles_on(drawn.march.path, drawn.march.map, world)):
        notes.append(f"Your route crosses {cautions.obstacles_text(obstacles)}.")
    tangled = [one.letter for one, route in zip(columns, routes, strict=True) if not route.odds]
    if tangled and known.has_odds:
        which = f"{'routes' if tangled[1:] else 'route'} {listed(tangled)}"
        notes.append(f"The odds for {which} are too much to work out in good time.")
    if found := [route.odds[c.id] for route in routes for c in party if c.id in route.odds]:
        notes.append(assumptions(scene.rules, found))
    notes += known.notes
    shapes = [
        line(route.march.path, f"route route-{column.letter}", f"{column.letter}: {column.name}")
        for route, column in zip(routes, columns, strict=True)
    ]
    return Comparison(columns, rows, notes, json.dumps(shapes), advice)


def _as_posted(march: March) -> str:
    path = " ".join(f"{x:.9f},{y:.9f}" for x, y in march.path)
    return f"{path}|{march.wait}|{march.legs_to_shelter}" if march.wait else path


def _in_one_unit(longest: int) -> Callable[[int], str]:
    """Returns how to write the times of a row, so that it does not mix rounds with minutes."""
    return partial(plural, noun="round") if longest < 6 * MINUTE else _without_rounds


def _without_rounds(rounds: int) -> str:
    if rounds >= 6 * MINUTE:
        return format_rough(rounds)
    return f"{round(rounds / MINUTE)} min" if rounds >= MINUTE else "<1 min"


def _levels(scene: Scene, route: Route, written: Callable[[int], str]) -> list[str]:
    levels = sorted(route.exposure, key=scene.rules.heat, reverse=True)
    return [f"{written(route.exposure[key])} {scene.rules.level(key).name}" for key in levels]


def _names(planned: list[Route]) -> list[str]:
    fastest, *others = planned
    names = ["Fastest" if fastest.exposed else "Fastest, clean"]
    if len(others) == 2:
        names.append("Between")
    elif len(others) > 2:
        milder = "Milder" if others[1].weighted_exposure < others[0].weighted_exposure else "Slower"
        names += ["Quicker", "Safer" if all(route.odds for route in planned) else milder]
    return [*names, _name_of_last(planned)] if others else names


def _name_of_last(planned: list[Route]) -> str:
    *others, last = planned
    if not last.exposed:
        return "Clean"
    if all(route.odds for route in planned) and all(map(last.is_safer_than, others)):
        return "Safest"
    if all(last.exposed <= route.exposed for route in others):
        return "Least exposed"
    return (
        "Mildest"
        if all(last.weighted_exposure < route.weighted_exposure for route in others)
        else "Longer"
    )


def _advice(scene: Scene, waiting: Route, other: Route) -> str:
    """By the first figure that it improves, for whoever fares worst without it."""
    march, text = waiting.march, f"Wait {format_span(waiting.march.wait)}"
    if march.legs_to_shelter:
        refuge = march.path[march.legs_to_shelter]
        about = (
            z for z in scene.world.zones.values() if z.kind == "shelter" and z.map == march.map
        )
        text += next((f" in {zone.name}" for zone in about if holds(zone, refuge)), "")
    if not (waiting.odds and other.odds):
        return f"{text}: {'less' if waiting.exposed else 'no'} exposure"
    both, cost = waiting.odds.keys() & other.odds.keys(), mechanic_of(scene.rules).odds.cost
    worst = max(sorted(both), key=lambda key: (other.odds[key].death, cost(other.odds[key])))
    after, before = waiting.odds[worst], other.odds[worst]
    whose = f", for {scene.name(worst)}" if len({other.odds[key] for key in both}) > 1 else ""
    if after.death < before.death and percent(after.death) != percent(before.death):
        return f"{text}: {percent(after.death)} die, not {percent(before.death)}{whose}"
    figures = partial(display_of(scene.rules).odds.route_figures, scene.rules)
    pairs = zip(figures(after)[::-1], figures(before)[::-1], strict=False)
    return next((f"{text}: {new}, not {old}{whose}" for new, old in pairs if new != old), text)


def _cell(scene: Scene, route: Route, character: Character) -> Cell:
    odds = route.odds.get(character.id)
    if not odds:
        # A route that has odds lacks them only for a bystander whom it does not expose.
        return Cell("", grave=False, notes=("not exposed" if route.odds else "no odds",))
    display = display_of(scene.rules).odds
    notes = display.route_figures(scene.rules, odds)
    death = percent(odds.death) if "death" in display.risks(scene.rules) else ""
    return Cell(death, odds.death >= 0.01, tuple(notes))
