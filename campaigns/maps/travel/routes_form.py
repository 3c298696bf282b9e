"""Comparing routes, and walking one of them."""

import re
from typing import Any

from django import forms
from msgspec import structs

from campaigns.core.forms.fields import PointsField, checked
from campaigns.core.forms.tools import NOT_ON_OFFER
from campaigns.core.presenters import odds
from campaigns.core.presenters.figures import Shape, line
from campaigns.core.secrets import PlayersScene
from campaigns.maps.drawing import for_player
from campaigns.maps.travel import comparison
from campaigns.maps.travel.cautions import of_setting_out, of_walk, off_the_map
from campaigns.maps.travel.forms import Travel
from campaigns.maps.travel.known_world import Knowledge, players_knowledge
from rules.actions import Action
from rules.actions.time import Spend
from rules.errors import RuleError
from rules.odds.base import Budget
from rules.routes import planner, waiting
from rules.space.places import Point
from rules.units.distances import parse_points


class RoutesForm(Travel):
    slug, tab, layout, has_odds = "routes", "Routes", "maps/routes.html", True
    tab_order = 70
    title, button = "Through or around?", ""
    from_tap = forms.BooleanField(label="Start at the first tap, not at the party", required=False)
    revealed_only = forms.BooleanField(label="Use only what the players know", required=False)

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

    def action(self) -> Action:
        if not self.route:
            raise RuleError("Choose a route with its Walk button.")
        return self._chosen_walk()

    def _chosen_walk(self) -> Spend:
        march = self.march(self.route)
        return self.walk(
            structs.replace(march, wait=self.wait, legs_to_shelter=self.legs_to_shelter)
        )

    def trial(self) -> Action:
        """Until a route is chosen, setting out stands for them all."""
        return self.action() if self.route else self.walk(self.march(self.whole_path()), hold=True)

    def cautions(self) -> list[str]:
        if self.route:
            return of_walk(self.scene, self._chosen_walk())
        if len(set(self.whole_path())) < 2:
            return []
        off = off_the_map(self.game_map, self.whole_path(), "The path goes")
        if self.cleaned_data["revealed_only"]:
            # The others may tell of a secret wall. Walk still asks about them.
            return off
        return of_setting_out(self.scene, self.rehearsal, self.at_risk) + off

    def odds(self) -> dict[str, Any]:
        march, who = self.march(self.whole_path()), tuple(c.id for c in self.travellers)
        if len(set(march.path)) < 2:
            raise RuleError("Now tap the goal.")
        known = Knowledge(self.scene.world)
        if self.cleaned_data["revealed_only"]:
            known = players_knowledge(self.scene, self.game_map)
        asker = odds.forecaster(known.world, self.scene.rules)
        asker.budget = Budget(planner.STEPS_FOR_ALL_ROUTES)
        # The speed has been worked out, and a stand-in's numbers must not change it.
        march = structs.replace(march, pace=None)
        drawn = None
        if len(march.path) > 2:
            drawn = planner.judge(asker, who, march, with_odds=known.has_odds)
        planned = planner.plan(asker, who, march, with_odds=known.has_odds)
        later = waiting.shelter_first(asker, who, planned)
        return {"comparison": comparison.compare(self.scene, known, who, planned, later, drawn)}
