"""Questions that change nothing: how long to stay, and which way to go."""

from typing import Any

from django import forms

from campaigns.forms.base import PartyTool
from campaigns.forms.fields import PointsField, WholeNumberField, checked
from campaigns.forms.tokens import Travel
from campaigns.presenters import cautions, odds, routes
from campaigns.presenters.maps import Shape, for_player, known_zones, line
from campaigns.presenters.status import totals_text
from rules.actions import Action
from rules.actions.time import Settle
from rules.engine.state import World
from rules.errors import RuleError
from rules.odds.base import Budget, Odds
from rules.odds.forecast import STEPS, focused_on
from rules.odds.limits import longest_stay
from rules.routes import planner
from rules.space.places import Point, Zone
from rules.units.clock import format_span
from rules.units.distances import parse_points


class StayLimitForm(PartyTool):
    slug, layout, has_odds = "limit", "tools/limit.html", True
    title, button = "How long can we stay?", ""
    level = forms.ChoiceField(label="At", error_messages={"required": "Choose a level."})
    of = forms.ChoiceField(
        label="Chance of", choices=(("death", "Death"), ("fail", "Failing a save"))
    )
    risk = WholeNumberField(0, 99, label="At most, in percent", initial=5)

    def prepare(self) -> None:
        super().prepare()
        rules, zones = self.scene.rules, self.scene.world.zones.values()
        self.levels = {zone.id: zone.level for zone in zones if zone.level}
        named = [(zone.id, zone.name) for zone in sorted(zones, key=lambda z: z.name) if zone.level]
        levels = [(level.key, level.name) for level in rules.levels]
        self.fields["level"].choices = [("Levels", levels), *[("Zones", named)] * bool(named)]  # type: ignore[attr-defined]

    def cautions(self) -> list[str]:
        return []

    def action(self) -> Action:
        raise RuleError("This only asks a question. Log the stay under Expose.")

    def odds(self) -> dict[str, Any]:
        note = odds.assumptions(self.scene.rules, []).removeprefix("Exact. ")
        return {"limits": [(self.scene.name(k), self._limit(k)) for k in self.chosen], "note": note}

    def _limit(self, key: str) -> str:
        asker = odds.forecaster(self._free_to_stay(key), self.scene.rules)
        asker.budget, asker.most_plays = Budget(STEPS // len(self.chosen)), 200
        if not self._is_safe(asker.odds(Settle((key,)), [key])[key]):
            return "over that risk already"
        level = self.levels.get(self.cleaned_data["level"], self.cleaned_data["level"])
        limit = longest_stay(asker, asker.world.characters[key], level, self._is_safe)
        if not limit.rounds:
            return "not even a round"
        text = "at least " * limit.is_floor + format_span(limit.rounds)
        if limit.exposure != {level: limit.rounds}:
            text += f", which adds {totals_text(self.scene.rules, limit.exposure) or 'nothing'}"
        return text + (f" (simulated, ±{limit.margin:.0%})" if limit.margin else "")

    def _is_safe(self, found: Odds) -> bool:
        chance = found.death if self.cleaned_data["of"] == "death" else found.fail
        return bool(chance <= self.cleaned_data["risk"] / 100 + 1e-9)

    def _free_to_stay(self, key: str) -> World:
        """One stay cannot be logged over another, so an open one goes on as a zone round them."""
        world = focused_on(self.scene.world, [key])
        character = world.characters[key]
        if character.stay and character.stay.ends is None:
            world.zones[key] = Zone(key, "", level=character.stay.level)
            character.stay, character.inside = None, [*character.inside, key]
        return world


class RoutesForm(Travel):
    slug, map_tab, layout, has_odds = "routes", "Routes", "tools/routes.html", True
    title, button = "Through or around?", ""
    from_tap = forms.BooleanField(label="Start at the first tap, not at the party", required=False)
    revealed_only = forms.BooleanField(label="Use only revealed zones", required=False)

    def prepare(self) -> None:
        super().prepare()
        self.fields["path"] = PointsField(
            self.game_map.unit, "path", label="Tap the goal, or your own route"
        )

    def whole_path(self) -> tuple[Point, ...]:
        if self.cleaned_data.get("from_tap"):
            return self.cleaned_data.get("path") or ()
        return super().whole_path()

    @property
    def drawing(self) -> str:
        return for_player(self.scene, self.game_map, "") if self["revealed_only"].data else ""

    def shapes(self) -> list[Shape]:
        return [line([point], "path") for point in self.whole_path()]

    def clean(self) -> dict[str, Any]:
        self.route = checked(parse_points, self.given.get("route", ""), "ft")
        return self.cleaned_data

    def action(self) -> Action:
        if not self.route:
            raise RuleError("Choose a route with its Walk button.")
        return self.walk(self.march(self.route))

    def trial(self) -> Action:
        """Until a route is chosen, setting out stands for them all."""
        return self.action() if self.route else self.walk(self.march(self.whole_path()), hold=True)

    def cautions(self) -> list[str]:
        if self.route:
            return self.cautions_of(self.march(self.route))
        if len(set(self.whole_path())) < 2:
            return []
        off = cautions.off_the_map(self.game_map, self.whole_path(), "The path goes")
        return cautions.upsets(self.scene, self.rehearsal.events) + off

    def odds(self) -> dict[str, Any]:
        march, who = self.march(self.whole_path()), tuple(c.id for c in self.travellers)
        if len(set(march.path)) < 2:
            raise RuleError("Now tap the goal.")
        known = self._known_world()
        asker = odds.forecaster(known, self.scene.rules)
        drawn = planner.judge(asker, who, march) if len(march.path) > 2 else None
        planned = planner.plan(asker, who, march)
        return {"comparison": routes.compare(self.scene, known, planned, drawn)}

    def _known_world(self) -> World:
        world = self.scene.world.copy()
        if self.cleaned_data["revealed_only"]:
            world.zones = {zone.id: zone for zone in known_zones(self.scene)}
            for character in world.everyone:
                character.inside = [key for key in character.inside if key in world.zones]
        return world
