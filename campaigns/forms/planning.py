"""Questions that change nothing: how long to stay, and which way to go."""

from typing import Any

from django import forms
from msgspec import structs

from campaigns.forms.base import PartyTool
from campaigns.forms.fields import PointsField, WholeNumberField, checked
from campaigns.forms.tokens import Travel
from campaigns.presenters import odds, routes
from campaigns.presenters.maps import Shape, line
from rules.actions import Action
from rules.actions.time import Wait
from rules.clock import format_span
from rules.distances import parse_points
from rules.errors import RuleError
from rules.odds.base import Budget, Odds
from rules.odds.forecast import STEPS
from rules.odds.limits import longest_stay
from rules.places import Point
from rules.routes import planner
from rules.state import World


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

    def action(self) -> Action:
        raise RuleError("This only asks a question. Log the stay under Expose.")

    def odds(self) -> dict[str, Any]:
        note = odds.assumptions(self.scene.rules, []).removeprefix("Exact. ")
        return {"limits": [(self.scene.name(k), self._limit(k)) for k in self.chosen], "note": note}

    def _limit(self, key: str) -> str:
        asker = odds.forecaster(self._alone(key), self.scene.rules)
        asker.budget, asker.most_plays = Budget(STEPS // len(self.chosen)), 200
        if not self._is_safe(asker.odds(Wait(1), [key])[key]):
            return "over that risk already"
        level = self.levels.get(self.cleaned_data["level"], self.cleaned_data["level"])
        limit = longest_stay(asker, asker.world.characters[key], level, self._is_safe)
        if not limit.rounds:
            return "not even a round"
        rough = f" (simulated, ±{limit.margin:.0%})" * bool(limit.margin)
        return "at least " * limit.is_floor + format_span(limit.rounds) + rough

    def _is_safe(self, found: Odds) -> bool:
        chance = found.death if self.cleaned_data["of"] == "death" else found.fail
        return bool(chance <= self.cleaned_data["risk"] / 100 + 1e-9)

    def _alone(self, key: str) -> World:
        """With today's totals and their gear, but away from whatever reaches them now."""
        table = structs.replace(self.scene.world.table, spells=[], until=None)
        character = structs.replace(
            self.scene.world.characters[key], stay=None, rest=None, walk=None, inside=[]
        )
        return World(table, {key: character})


class RoutesForm(Travel):
    slug, map_tab, layout, has_odds = "routes", "Routes", "tools/routes.html", True
    title, button = "Through or around?", ""
    from_tap = forms.BooleanField(label="Start at the first tap, not at the party", required=False)
    revealed_only = forms.BooleanField(label="Use only revealed zones", required=False)

    def prepare(self) -> None:
        super().prepare()
        self.fields["path"] = PointsField(
            self.sheet.unit, "path", label="Tap the goal, or your own route"
        )

    def whole_path(self) -> tuple[Point, ...]:
        party = [] if self.cleaned_data.get("from_tap") else list(self.standing().values())[:1]
        return (*party, *(self.cleaned_data.get("path") or ()))

    def shapes(self) -> list[Shape]:
        return [line([point], "path") for point in self.whole_path()]

    def clean(self) -> dict[str, Any]:
        self.route = checked(parse_points, self.given.get("route", ""), "ft")
        return self.cleaned_data

    def action(self) -> Action:
        if not self.route:
            raise RuleError("Choose a route with its Walk button.")
        return self.walk(self.march(self.route))

    def odds(self) -> dict[str, Any]:
        march, who = self.march(self.whole_path()), tuple(c.id for c in self.travellers)
        if len(set(march.path)) < 2:
            raise RuleError("Now tap the goal.")
        asker = odds.forecaster(self._known_world(), self.scene.rules)
        drawn = planner.judge(asker, who, march) if len(march.path) > 2 else None
        return {"comparison": routes.compare(self.scene, planner.plan(asker, who, march), drawn)}

    def _known_world(self) -> World:
        world = self.scene.world.copy()
        if self.cleaned_data["revealed_only"]:
            world.zones = {
                k: zone for k, zone in world.zones.items() if self.scene.zone_rows[k].revealed
            }
            for character in world.everyone:
                character.inside = [key for key in character.inside if key in world.zones]
        return world
