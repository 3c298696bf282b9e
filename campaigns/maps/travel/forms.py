"""These forms place tokens and walk them, and links open the Walk tool already filled in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from django import forms

from campaigns.core.forms.fields import ParsedField, PointsField, WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, PartyTool, Preview, set_choices
from campaigns.core.presenters.graphics import Shape, line
from campaigns.core.presenters.previews import exposure_preview
from campaigns.core.scene import Scene
from campaigns.maps.forms import MapCommand
from campaigns.maps.pins import GoalField
from campaigns.maps.travel.cautions import off_the_map, speed_of, walk_cautions
from campaigns.models import random_id
from rules.actions import Action
from rules.actions.maps import Put
from rules.actions.time import Spend, walk_action
from rules.engine.arrivals import ending_on_arrival
from rules.engine.character import Character
from rules.engine.events import Arrived, CounterWarned
from rules.space.hexes import format_length
from rules.space.maps import March, Pace, Point, Spot, Unit, Walk
from rules.space.walking import (
    MILES_A_DAY,
    NO_BREAKS,
    TRAVEL_HOURS,
    length_of,
    paced,
    plan_walk,
    speed_at,
)
from rules.units.clock import format_clock, format_rough
from rules.units.distances import format_km_an_hour, is_metric, parse_speed, write_points
from rules.units.words import listed_briefly

PACES: dict[str, Pace] = {"": "own", "2": "slow", "3": "normal", "4": "fast"}


def _pace_name(pace: Pace, unit: Unit) -> str:
    if pace == "own":
        return "Their own speed"
    if is_metric(unit):
        return f"{pace.capitalize()}, {format_km_an_hour(speed_at(pace))}"
    return f"{pace.capitalize()}, {MILES_A_DAY[pace]} miles a day"


class PutForm(MapCommand, PartyTool):
    slug = "place"
    tab = "Place tokens"
    layout = "core/party_tool.html"
    tab_order = 130
    then: ClassVar[str | None] = "walk"
    title = "Place tokens"
    button = "Place"

    def prepare(self) -> None:
        super().prepare()
        self.fields["at"] = PointsField(
            self.game_map.unit,
            "point",
            label="Tap the spot on the map",
            help_text="Placing takes no time. You can also drag a token, or a group’s ring.",
        )
        # The dead can be moved too, and so can those who wait.
        movable = (c for c in self.scene.world.with_offstage if c.is_on_map or c.dead)
        set_choices(self, "who", [(c.id, c.name) for c in movable])

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("at") or (), "path")]

    def action(self) -> Action:
        return Put(self.chosen, Spot(self.game_map.id, self.cleaned_data["at"][-1]))

    def cautions(self) -> list[str]:
        off = off_the_map(self.game_map, self.cleaned_data["at"][-1:], "That spot is")
        return super().cautions() + off


class DragCommand(PutForm):
    """The map itself sends this placing, so it leaves the open panel alone."""

    slug = "drag"
    tab = ""
    then = None


class TravelForm(MapCommand, PartyTool):
    """This kind of form asks who goes, and how fast."""

    then: ClassVar[str | None] = "walk"
    has_odds = True
    path_label: ClassVar[str]
    pace = forms.ChoiceField(label="Walking pace", required=False)
    hours = WholeNumberField(1, NO_BREAKS, label="Hours’ travel a day", required=False)
    carried = forms.MultipleChoiceField(
        label="Who is carried", required=False, error_messages={"invalid_choice": NOT_HERE}
    )
    heedless = forms.BooleanField(label="Do not stop for the Geiger counter", required=False)

    def prepare(self) -> None:
        super().prepare()
        set_choices(self, "carried", [(character.id, character.name) for character in self.active])
        self.fields["hours"].widget.attrs["placeholder"] = (
            f"{TRAVEL_HOURS}, or {NO_BREAKS} for no breaks"
        )
        unit = self.game_map.unit
        set_choices(self, "pace", [(key, _pace_name(pace, unit)) for key, pace in PACES.items()])
        self.fields["speed"] = ParsedField(
            partial(parse_speed, unit=unit),
            "60 km/h" if is_metric(unit) else "40 mph",
            label="Vehicle’s speed",
            required=False,
        )
        self.fields["path"] = PointsField(
            unit, "path", label=self.path_label, required=not self.given.get("goal")
        )
        places = self.scene.world.places_on(self.game_map.id)
        self.fields["goal"] = GoalField(places)

    @property
    def has_counter(self) -> bool:
        return any(character.carries_counter for character in self.active)

    @property
    def halted(self) -> list[Character]:
        return [character for character in self.active if not speed_of(self.scene, character)]

    @property
    def travellers(self) -> list[Character]:
        ticked = {*self.cleaned_data.get("who", ()), *self.cleaned_data.get("carried", ())}
        return [character for character in self.active if character.id in ticked]

    @property
    def at_risk(self) -> list[str]:
        return [character.id for character in self.travellers]

    def whole_path(self) -> tuple[Point, ...]:
        """Returns the tapped points, after the first traveller's token if one is on this map."""
        spots = (character.position(self.scene.clock) for character in self.travellers)
        here = [spot.at for spot in spots if spot and spot.map == self.game_map.id]
        return (*here[:1], *self.chosen_path())

    def chosen_path(self) -> tuple[Point, ...]:
        """Returns the tapped points, and then any place that was chosen by name."""
        goal = self.cleaned_data.get("goal")
        return (*(self.cleaned_data.get("path") or ()), *([goal.at] if goal else []))

    def march(self, path: tuple[Point, ...] = ()) -> March:
        values = self.cleaned_data
        hours = values["hours"] or TRAVEL_HOURS
        march = March(
            self.game_map.id,
            path or self.whole_path(),
            speed=values["speed"] or 0,
            hours=None if hours == NO_BREAKS else hours,
            unit=self.game_map.unit,
            pace=None if values["speed"] else PACES[values["pace"]],
            carried=tuple(values["carried"]),
            heeds=not values["heedless"],
            on_foot=not values["speed"],
            hex_size=self.game_map.hex_size,
        )
        return paced(march, self.scene.rules, self.scene.world.campaign.options, self.travellers)

    def walk(self, march: March, *, hold: bool = False) -> Spend:
        march = ending_on_arrival(self.scene.world, self.travellers, march)
        return walk_action(self.travellers, march, self.scene.clock, hold=hold)


class WalkForm(TravelForm):
    slug = "walk"
    tab = "Walk"
    layout = "maps/walk.html"
    tab_order = 20
    title = "Walk a path"
    button = "Walk"
    path_label = "Tap out the path on the map"
    prompt = "Tap out a path on the map."
    hold = forms.BooleanField(
        label="Wait for other groups",
        required=False,
        help_text="For a split party: they set out when the clock next moves.",
    )

    @property
    def routes_key(self) -> str:
        """Routes takes over what is typed here, but not the key, which is spent once."""
        return random_id()

    def shapes(self) -> list[Shape]:
        return [line(self.whole_path(), "path")] if self.chosen_path() else []

    def action(self) -> Spend:
        return self.walk(self.march(), hold=self.cleaned_data["hold"])

    def trial(self) -> Action:
        return self.walk(self.march())

    def cautions(self) -> list[str]:
        return walk_cautions(self.scene, self.action())

    def preview(self) -> Preview:
        scene = self.scene
        march = ending_on_arrival(scene.world, self.travellers, self.march())
        walk = plan_walk(march, scene.world.zones.values(), scene.clock)
        hint = (
            f"{format_length(length_of(march.path), self.game_map)} in "
            f"{format_rough(walk.ends - walk.started)}, arriving {format_clock(walk.ends)}."
        )
        stops = sorted([*self._counter_stop(), *self._stop_at_places(walk.ends)])
        hint = " ".join([hint, *(text for _, text in stops)])
        return Preview(exposure_preview(scene, self.rehearsal, self.at_risk), hint=hint)

    def _counter_stop(self) -> Iterator[tuple[int, str]]:
        warnings = (e for e in self.rehearsal.events if isinstance(e, CounterWarned))
        if warning := next(warnings, None):
            walked = warning.at - self.scene.clock
            when = f"after {format_rough(walked)}" if walked else "at once"
            level = self.scene.rules.level(warning.level).name
            yield warning.at, f"The counter stops them {when}, short of {level}."

    def _stop_at_places(self, ends: int) -> Iterator[tuple[int, str]]:
        walkers = set(self.at_risk)
        arrivals = (e for e in self.rehearsal.events if isinstance(e, Arrived))
        finds = {e.place: e.at for e in arrivals if e.is_first_visit and e.who in walkers}
        if not finds:
            return
        first, *later = finds
        if finds[first] >= ends:
            yield ends, f"The walk ends at {listed_briefly(list(finds))}."
            return
        when = format_rough(finds[first] - self.scene.clock)
        then = f", and then at {listed_briefly(later)}" if later else ""
        yield finds[first], f"The walk stops at {first} after {when}{then}."


@dataclass(frozen=True)
class WalkLink:
    map: str
    fields: dict[str, Any]


def walk_link(scene: Scene, party: Sequence[Character], like: March | Walk) -> WalkLink:
    """Returns a link with the speed and hours of `like` and, if that is a march, its path."""
    speeds = {one.id: speed_of(scene, one) for one in party}
    fields: dict[str, Any] = {"who": list(speeds)}
    fields["carried"] = [key for key, speed in speeds.items() if not speed or key in like.carried]
    walkers = [one for one in party if one.id not in fields["carried"]]
    own = min((speeds[one.id] for one in walkers), default=0)
    if like.speed and like.on_foot:
        # A typed speed would put them in a vehicle.
        share = min((speeds[one.id] / one.full_speed for one in walkers), default=1)
        gaps = {
            key: abs(like.speed - (own if pace == "own" else speed_at(pace, share)))
            for key, pace in PACES.items()
        }
        if nearest := min(gaps, key=gaps.__getitem__):
            fields["pace"] = nearest
    elif like.speed and like.speed != own:
        fields["speed"] = f"{like.speed:.6g} ft a round"
    if like.hours != TRAVEL_HOURS:
        fields["hours"] = like.hours or NO_BREAKS
    if isinstance(like, March):
        fields["path"] = write_points(like.path[1:], like.unit)
    return WalkLink(like.map, fields)


def planning_again(scene: Scene) -> WalkLink | None:
    """Returns the link for the first group that a counter has stopped."""
    for character in scene.world.party:
        walk = character.walk
        if walk and character.is_warned(scene.clock):
            group = [other for other in scene.world.party if walk.is_shared_with(other.walk)]
            return walk_link(scene, group, walk)
    return None
