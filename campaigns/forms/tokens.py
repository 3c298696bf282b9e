"""Placing tokens and walking them."""

import math
from typing import Any

from django import forms

from campaigns.forms.base import NOT_HERE, Chip, PartyTool, Preview, chips, set_choices
from campaigns.forms.fields import PointsField, WholeNumberField
from campaigns.forms.maps import MapCommand
from campaigns.presenters import odds
from campaigns.presenters.maps import Shape, line
from campaigns.presenters.outlook import outlook
from campaigns.presenters.phrases import listed
from rules.actions import Action
from rules.actions.places import Put
from rules.actions.time import Group, Spend
from rules.clock import DAY, HOUR, format_clock, format_rough
from rules.distances import format_distance
from rules.errors import RuleError
from rules.geometry import Motion, holds
from rules.mechanics.exhaustion import speed
from rules.places import FEET, March, Place, Point, Walk
from rules.state import Character
from rules.walking import MOST_HOURS, length_of, plan_walk, walls_crossed

PACES = (
    ("", "Their own"),
    ("2", "Slow, 2 mph"),
    ("3", "Normal, 3 mph"),
    ("4", "Fast, 4 mph"),
)


class PlaceForm(MapCommand, PartyTool):
    slug, map_tab, layout = "place", "Place", "tools/party.html"
    title, button = "Place tokens", "Place"

    def prepare(self) -> None:
        super().prepare()
        self.fields["at"] = PointsField(
            self.sheet.unit,
            "point",
            label="Tap the spot on the map",
            help_text="Placing takes no time. You can also drag a token, or the dot amid a group.",
        )
        # The dead can be moved too.
        set_choices(
            self, "who", [(c.id, c.name) for c in self.scene.world.everyone if c.active or c.dead]
        )

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("at") or (), "path")]

    def action(self) -> Action:
        return Put(self.chosen, Place(self.sheet.id, self.cleaned_data["at"][-1]))


class DragCommand(PlaceForm):
    """The same placing, sent by the map itself, so it leaves the open panel alone."""

    slug, map_tab, then = "drag", "", None


class Travel(MapCommand, PartyTool):
    """Who goes, and how fast."""

    pace = forms.ChoiceField(label="Speed", choices=PACES, required=False)
    hours = WholeNumberField(1, MOST_HOURS, label="Hours’ travel a day", required=False)
    carried = forms.MultipleChoiceField(required=False, error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        super().prepare()
        set_choices(self, "carried", [(character.id, character.name) for character in self.active])
        self.fields["hours"].widget.attrs["placeholder"] = "No breaks"
        if here := [c.id for c in self.active if c.map == self.sheet.id]:
            self.initial["who"] = here

    @property
    def carried_chips(self) -> list[Chip]:
        return chips(self["carried"])

    @property
    def halted(self) -> list[Character]:
        return [c for c in self.active if not speed(self.scene.world.table.options, c)]

    @property
    def travellers(self) -> list[Character]:
        ticked = {*self.cleaned_data.get("who", ()), *self.cleaned_data.get("carried", ())}
        return [character for character in self.active if character.id in ticked]

    def standing(self) -> dict[str, Point]:
        """Where each traveller who is on this map stands, by name."""
        places = {c.name: c.position(self.scene.clock) for c in self.travellers}
        return {name: p.at for name, p in places.items() if p and p.map == self.sheet.id}

    def march(self, path: tuple[Point, ...]) -> March:
        walkers = [c for c in self.travellers if c.id not in self.cleaned_data["carried"]]
        if not walkers:
            raise RuleError("Somebody has to do the carrying.", "carried")
        if stuck := [character.name for character in walkers if character in self.halted]:
            raise RuleError(f"{listed(stuck)} cannot walk, at speed 0. Tick “Carried”.", "carried")
        slowest = min(speed(self.scene.world.table.options, walker) for walker in walkers)
        pace = int(self.cleaned_data["pace"] or 0) * FEET["mi"] / HOUR or slowest
        return March(self.sheet.id, path, pace, self.cleaned_data["hours"], self.sheet.unit)

    def walk(self, march: March, *, hold: bool = False) -> Spend:
        return Spend((Group(tuple(c.id for c in self.travellers), march=march),), hold)


class WalkForm(Travel):
    slug, map_tab, layout = "walk", "Walk", "tools/walk.html"
    title, button, has_odds = "Walk a path", "Walk", True
    hold = forms.BooleanField(
        label="Wait for other groups",
        required=False,
        help_text="For a split party: they set out when the clock next moves.",
    )

    def prepare(self) -> None:
        super().prepare()
        self.fields["path"] = PointsField(
            self.sheet.unit, "path", label="Tap out the path on the map"
        )

    def whole_path(self) -> tuple[Point, ...]:
        """From the first traveller's token, if one is on this map."""
        return (*list(self.standing().values())[:1], *(self.cleaned_data.get("path") or ()))

    def shapes(self) -> list[Shape]:
        return [line(self.whole_path(), "path")] * bool(self.cleaned_data.get("path"))

    def action(self) -> Action:
        return self.walk(self.march(self.whole_path()), hold=self.cleaned_data["hold"])

    def odds(self) -> dict[str, Any]:
        who = [character.id for character in self.travellers]
        return {"report": odds.report(self.scene, self.walk(self.march(self.whole_path())), who)}

    def preview(self) -> Preview:
        scene, march = self.scene, self.march(self.whole_path())
        walk = plan_walk(march, scene.world.zones.values(), scene.clock)
        hint = (
            f"{format_distance(length_of(march.path), march.unit)} in "
            f"{format_rough(walk.ends - walk.started)}, arriving {format_clock(walk.ends)}."
        )
        who = tuple(character.id for character in self.travellers)
        return Preview(outlook(scene, self.walk(march), who), self._warnings(march, walk), hint)

    def _warnings(self, march: March, walk: Walk) -> list[str]:
        zones, motion = self.scene.world.zones.values(), Motion(walk.track)
        walls = [wall.name for wall in walls_crossed(march, zones, walk.started)]
        near = [
            n for n, at in self.standing().items() if math.dist(at, march.path[0]) <= march.speed
        ]
        far = [c.name for c in self.travellers if c.name not in near and self.standing()]
        nights = range(DAY, walk.ends - walk.started, DAY) if march.hours else ()
        hot = [zone for zone in zones if zone.level and zone.drawn and zone.map == march.map]
        camps = {
            zone.name
            for night in nights
            for zone in hot
            if zone.live(walk.started + night) and holds(zone, motion.at(night))
        }
        return (
            [f"The path crosses {listed(walls)}, marked impassable."] * bool(walls)
            + [f"{listed(far)} will first be placed at the start."] * bool(far)
            + [f"They would camp in {listed(sorted(camps))}."] * bool(camps)
        )
