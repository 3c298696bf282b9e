"""Sets routes side by side, and walks the one that is chosen."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from msgspec import structs

from campaigns.core.forms.fields import checked
from campaigns.core.forms.tools import NOT_ON_OFFER
from campaigns.core.presenters import cautions
from campaigns.core.presenters.graphics import Shape, line
from campaigns.core.presenters.odds import assumptions, forecaster, percent
from campaigns.core.presenters.phrases import grouped_by, grouped_by_crowd, name_of, named
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.maps.drawing import for_player
from campaigns.maps.travel.cautions import of_setting_out, off_the_map, on_the_way, walk_cautions
from campaigns.maps.travel.forms import TravelForm
from campaigns.maps.travel.known_world import Knowledge, players_knowledge
from rules.actions import Action
from rules.actions.time import Spend
from rules.engine.character import Character
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget, any_death
from rules.routes import planner
from rules.routes.planner import Route
from rules.routes.waiting import rival, shelter_first
from rules.space.geometry import holds, spans_in
from rules.space.hexes import in_hexes
from rules.space.maps import March, Point
from rules.space.obstacles import obstacles_on
from rules.space.walking import by_distance
from rules.units.clock import MINUTE, format_rough, format_time, plural
from rules.units.distances import format_distance, parse_points
from rules.units.words import listed, listed_briefly


class RoutesForm(TravelForm):
    slug = "routes"
    tab = "Routes"
    layout = "maps/routes.html"
    tab_order = 125
    title = "Through or around?"
    button = ""
    path_label = "Tap the goal, or your own route"
    from_tap = forms.BooleanField(label="Start at the first tap, not at the party", required=False)
    revealed_only = forms.BooleanField(label="Use only what the players know", required=False)

    def whole_path(self) -> tuple[Point, ...]:
        if self.cleaned_data.get("from_tap"):
            return self.chosen_path()
        return super().whole_path()

    @property
    def drawing(self) -> str:
        if not self["revealed_only"].data:
            return ""
        return for_player(PlayersScene(self.scene.campaign), self.game_map, "")

    def shapes(self) -> list[Shape]:
        return [line([point], "path") for point in self.whole_path()]

    def clean(self) -> dict[str, Any]:
        """A route is posted as its path and, if it shelters first, the wait and where."""
        path, _, sheltering = self.given.get("route", "").partition("|")
        self.route = checked(parse_points, path, "ft")
        found = re.fullmatch(r"([0-9]{1,9})\|([0-9]{1,3})", sheltering or "0|0")
        if not found:
            raise forms.ValidationError(NOT_ON_OFFER)
        self.wait, self.legs_to_shelter = map(int, found.groups())
        return self.cleaned_data

    def action(self) -> Spend:
        if not self.route:
            raise RuleError("Choose a route with its Walk button.")
        march = self.march(self.route)
        return self.walk(
            structs.replace(march, wait=self.wait, legs_to_shelter=self.legs_to_shelter)
        )

    def trial(self) -> Action:
        """Until a route is chosen, setting out stands for them all."""
        return self.action() if self.route else self.walk(self.march(), hold=True)

    def cautions(self) -> list[str]:
        if self.route:
            return walk_cautions(self.scene, self.action())
        if len(set(self.whole_path())) < 2:
            return []
        off = off_the_map(self.game_map, self.whole_path(), "The path goes")
        if self.cleaned_data["revealed_only"]:
            # The others may tell of a secret wall. Walk still asks about them.
            return off
        return of_setting_out(self.scene, self.rehearsal, self.at_risk) + off

    def odds(self) -> dict[str, Any]:
        march = self.march()
        who = tuple(self.at_risk)
        if len(set(march.path)) < 2:
            raise RuleError("Now tap the goal.")
        known = Knowledge(self.scene.world)
        if self.cleaned_data["revealed_only"]:
            goal = self.cleaned_data["goal"]
            if goal and not goal.is_known:
                raise RuleError(f"The players do not know of {goal.name} yet.")
            known = players_knowledge(self.scene, self.game_map)
        asker = forecaster(known.world, self.scene.rules)
        asker.budget = Budget(planner.STEPS_FOR_ALL_ROUTES)
        # The speed has been worked out, and a stand-in's numbers must not change it.
        march = structs.replace(march, pace=None)
        drawn = None
        if len(march.path) > 2:
            drawn = planner.judge(asker, who, march, with_odds=known.has_odds)
        planned = planner.plan(asker, who, march, with_odds=known.has_odds)
        later = shelter_first(asker, who, planned)
        return {"comparison": _compare(self.scene, known, who, planned, later, drawn)}


@dataclass(frozen=True)
class Column:
    letter: str
    name: str
    distance: str
    hexes: str
    time: str
    exposed: str
    path: str
    cautions: list[str]
    levels: list[str]
    """The time at each level, worst first, stands in for any odds that the route lacks."""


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
    advice: str
    deaths: list[str]
    """Each route has this chance of killing anyone. It is empty where the rows say as much."""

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
        return cautions.digests(text for column in self.columns for text in column.cautions)


def _compare(
    scene: Scene,
    known: Knowledge,
    who: tuple[str, ...],
    planned: list[Route],
    waiting: Route | None,
    drawn: Route | None,
) -> Comparison:
    world = known.world
    advice = _advice(scene, world, waiting, rival(waiting, planned)) if waiting else ""
    if waiting and len(planned) > 2:
        # The panel has room for only so many columns.
        planned = [planned[0], *planned[2:]]
    others = {"Wait first": waiting, "Yours": drawn}
    names = [*_names(planned), *(name for name, route in others.items() if route)]
    routes = [*planned, *filter(None, others.values())]
    time = partial(_duration, longest=max(route.rounds for route in routes))
    exposed = partial(_duration, longest=max(route.exposed for route in routes))
    columns = [
        Column(
            "ABCDE"[index],
            names[index],
            format_distance(route.feet, route.march.unit),
            in_hexes(route.feet, world.maps[route.march.map]),
            time(route.rounds),
            exposed(route.exposed) if route.exposed else "—",
            _as_posted(route.march),
            on_the_way(route.march, who, world, scene.rules),
            [] if route.odds else _levels(scene, route, exposed),
        )
        for index, route in enumerate(routes)
    ]
    at_risk = [c for c in world.everyone if any(c.id in route.odds for route in routes)]
    party = [c for c in at_risk if not (c.id in known.strangers or scene.rules.is_immune(c.stats))]
    rows = []
    for group in grouped_by_crowd(party):
        alike = grouped_by(group, lambda one: tuple(_cell(scene, route, one) for route in routes))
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
    if any(world.characters[key].is_player_character for key in who if key in world.characters):
        notes += _stops(world, columns, routes)
    notes += known.notes
    shapes = [
        line(route.march.path, f"route route-{column.letter}", f"{column.letter}: {column.name}")
        for route, column in zip(routes, columns, strict=True)
    ]
    deaths = [any_death(route.odds.values()) for route in routes]
    is_summed = len(party) > 1 and max(deaths) > 1e-9 and not (tangled or strangers)
    told = list(map(percent, deaths)) if is_summed else []
    return Comparison(columns, rows, notes, json.dumps(shapes), advice, told)


def _stops(world: World, columns: list[Column], routes: list[Route]) -> Iterator[str]:
    """Tells at which places the routes would stop. The players' world has no places."""
    letters = defaultdict(list)
    for column, route in zip(columns, routes, strict=True):
        unvisited = [one.ground for one in world.places_on(route.march.map) if not one.visited]
        spans = spans_in(by_distance(route.march.path), unvisited) if unvisited else {}
        if touched := sorted(spans, key=lambda key: spans[key][0]):
            names = listed_briefly([world.places[key].name for key in touched])
            letters[names].append(column.letter)
    for names, which in letters.items():
        subject = f"Routes {listed(which)} stop" if which[1:] else f"Route {which[0]} stops"
        yield f"{subject} on reaching {names}."


def _as_posted(march: March) -> str:
    path = " ".join(f"{x:.9f},{y:.9f}" for x, y in march.path)
    return f"{path}|{march.wait}|{march.legs_to_shelter}" if march.wait else path


def _duration(rounds: int, longest: int) -> str:
    """Writes one of a row's times, so that the row does not mix rounds with minutes."""
    if longest < 6 * MINUTE:
        return plural(rounds, "round")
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
        names.append("Middle way")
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
    if all(last.weighted_exposure < route.weighted_exposure for route in others):
        return "Mildest"
    return "Longer"


def _advice(scene: Scene, world: World, waiting: Route, other: Route) -> str:
    """Tells the first figure that waiting improves, for whoever fares worst without it."""
    march = waiting.march
    text = f"Wait {format_time(march.wait)}"
    if march.legs_to_shelter:
        refuge = march.path[march.legs_to_shelter]
        shelters = (z for z in world.zones.values() if z.kind == "shelter")
        around = (zone for zone in shelters if zone.map == march.map and holds(zone, refuge))
        text += next((f" in {zone.name}" for zone in around), "")
    if not (waiting.odds and other.odds):
        return f"{text}: {'less' if waiting.exposed else 'no'} exposure"
    both = waiting.odds.keys() & other.odds.keys()
    cost = mechanic_of(scene.rules).odds.cost
    worst = max(sorted(both), key=lambda key: (other.odds[key].death, cost(other.odds[key])))
    after = waiting.odds[worst]
    before = other.odds[worst]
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
