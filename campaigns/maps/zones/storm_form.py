"""This form sends a storm across the map, or changes one."""

import math
import re
from collections import defaultdict
from functools import partial

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from msgspec import structs

from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import DistanceField, ParsedField, PointsField, WholeNumberField
from campaigns.core.forms.tools import Preview, Tool, set_choices
from campaigns.core.presenters.graphics import Shape
from campaigns.core.presenters.phrases import named
from campaigns.maps.forms import MapCommand
from campaigns.maps.zones.forms import REVEALS
from campaigns.maps.zones.presenters import how_soon, spared_lines, storm_path
from campaigns.maps.zones.storm_scale import storm_unit, usual_storm, written_speed
from campaigns.models import random_id
from rules.actions import Action
from rules.actions.maps import RevealZone, SaveZones, check_shape
from rules.actions.time import Wait
from rules.engine.character import Character
from rules.engine.play import rehearse
from rules.errors import RuleError
from rules.space.maps import Map, Point, Zone
from rules.space.storms import heading_of, path_across, speed_of, step_times, swept, times_under
from rules.space.surroundings import Protection, Surroundings, spared_by, world_with_only
from rules.units.clock import (
    HOUR,
    LONGEST_ACTION,
    format_clock,
    format_rough,
    parse_clock,
    parse_span,
)
from rules.units.distances import parse_speed, write_points

NAME = "Rad storm"
AIMING = "Tap the map to aim it, and drag the arrowhead to turn it."


class StormForm(EditForm, MapCommand, Tool):
    slug = "storm"
    tab = "Storm"
    layout = "maps/storm.html"
    live = True
    tab_order = 165
    title = "Send a storm"
    button = "Send the storm"
    name = forms.CharField(max_length=60, required=False, empty_value=NAME, initial=NAME)
    level = forms.ChoiceField(label="How strong")
    wind = WholeNumberField(0, 360, label="Which way (90 is east)", initial=90)
    revealed = forms.ChoiceField(label="What players see", choices=REVEALS, required=False)

    def prepare(self) -> None:
        self.old = self._named_storm() if self.given.get("zone") else None
        unit = self.game_map.unit
        self.width_field = DistanceField(storm_unit(self.game_map), 10, label="How wide")
        self.fields["width"] = self.width_field
        self.fields["speed"] = ParsedField(partial(parse_speed, unit=unit), label="How fast")
        when = partial(_parse_when, now=self.scene.clock)
        self.fields["when"] = ParsedField(when, "in 6 hours, 6am or now", label="When it comes")
        # A tap is on the map that is open, which need not be this storm's.
        pick = "point" if self.game_map == self.scene.map else ""
        self.fields["at"] = PointsField(unit, pick, label="It passes over", required=False)
        self.fields["at"].help_text = AIMING if pick else ""
        if pick:
            self.fields["wind"].widget.attrs["data-wind"] = True
        areas = self.scene.rules.levels_of_kind(source=False)
        levels = [*areas, *([self.scene.rules.level(self.old.level or "")] if self.old else [])]
        set_choices(self, "level", {level.key: level.name for level in levels}.items())
        if self.old:
            self._start_from(self.old)
        else:
            self.initial |= usual_storm(self.game_map)
            self.initial["level"] = areas[(len(areas) - 1) // 3].key
            self.initial["at"] = write_points([self._usual_aim], unit)

    def _named_storm(self) -> Zone:
        storm = self.scene.world.zones.get(self.carry("zone"))
        if not storm or not storm.is_storm:
            raise RuleError("That storm is no longer in this campaign.")
        return storm

    @property
    def game_map(self) -> Map:
        return self.scene.world.maps[self.old.map or ""] if self.old else super().game_map

    @property
    def _usual_aim(self) -> Point:
        """Returns where the first of the party on this map stands, or else the map's middle."""
        game_map = self.game_map
        spots = (character.position(self.scene.clock) for character in self.active)
        here = (s.at for s in spots if s and s.map == game_map.id and game_map.holds(s.at))
        return next(here, (game_map.width / 2, game_map.height / 2))

    def _start_from(self, storm: Zone) -> None:
        self.title = f"Edit {storm.name}"
        self.button = "Save"
        unit = self.game_map.unit
        (x, y), (to_x, to_y) = storm.corners
        middle = (x + to_x) / 2, (y + to_y) / 2
        starts = step_times(storm)[0]
        self.start_from(
            {"name": storm.name, "level": storm.level, "revealed": storm.revealed}
            | {"width": (2 * storm.radius, unit), "speed": speed_of(storm), "when": starts}
            | {"wind": heading_of(storm), "at": (middle,)},
            width=self.width_field.written(2 * storm.radius),
            speed=written_speed(speed_of(storm), self.game_map),
            when=format_clock(starts) if starts >= 0 else "Before Day 1",
            wind=str(round(heading_of(storm)) % 360),
            at=write_points([middle], unit),
        )

    @cached_property
    def _as_it_opens(self) -> "StormForm":
        """Returns this form as if it were sent untouched, since it opens with a whole storm."""
        given = QueryDict(mutable=True)
        given.update({field.name: str(field.value() or "") for field in self})
        return StormForm(self.scene, given, bound=True)

    @cached_property
    def outcome(self) -> Preview:
        return super().outcome if self.is_bound else self._as_it_opens.outcome

    @property
    def overlay(self) -> str:
        return super().overlay if self.is_bound else self._as_it_opens.overlay

    @cached_property
    def storm(self) -> Zone:
        values = self.cleaned_data
        old = self.old
        width, _ = values["width"]
        if old and not {"width", "wind", "at"}.intersection(self.changed_data):
            corners = old.corners
        else:
            through = values["at"][-1] if values["at"] else self._usual_aim
            corners = path_across(self.game_map, through, values["wind"], width)
        starts = values["when"]
        ends = starts + max(1, round(math.dist(*corners) / values["speed"]))
        if ends - starts > LONGEST_ACTION:
            raise RuleError("At that speed it would take over 10 years to cross the map.", "speed")
        if ends <= self.scene.clock and not (old and ends == old.ends):
            raise RuleError(
                f"It would have gone by now, which is {format_clock(self.scene.clock)}.", "when"
            )
        storm = structs.replace(
            old or Zone(random_id(), "", map=self.game_map.id, spread="storm"),
            name=values["name"],
            level=values["level"],
            revealed=values["revealed"],
            corners=corners,
            radius=width / 2,
            starts=starts,
            ends=ends,
        )
        check_shape(storm)
        return storm

    def action(self) -> Action | None:
        new = self.storm
        if not self.old or structs.replace(new, revealed=self.old.revealed) != self.old:
            return SaveZones((new,))
        return RevealZone(new.id, new.name, new.revealed) if new != self.old else None

    def shapes(self) -> list[Shape]:
        if not self.is_valid() or self.game_map != self.scene.map:
            return []
        try:
            storm = self.storm
        except RuleError:
            return []
        clock = self.scene.clock
        path = storm_path(storm, self.game_map, clock)
        now = {"corners": swept(storm, clock, clock).corners}
        return [shape | {"style": "draft"} for shape in (*path, now)]

    def preview(self) -> Preview:
        scene = self.scene
        storm = self.storm
        ends = step_times(storm)[-1]
        if ends <= scene.clock:
            return Preview(hint="It has passed. Give it a new time, and it comes again.")
        if not storm.on:
            return Preview(hint="It is turned off, and reaches nobody.")
        wait = Wait(min(ends - scene.clock, LONGEST_ACTION))
        rehearsal = rehearse(world_with_only(scene.world, [storm], scene.clock), scene.rules, wait)
        reached = defaultdict(list)
        spared = defaultdict(list)
        for character in self.active:
            if stretches := rehearsal.stretches.get(character.id):
                stay = rehearsal.rounds_exposed(character.id)
                reached[stretches[0].start, stay].append(character)
            elif protection := self._protection(character):
                spared[protection].append(character)
        warnings = [
            f"It reaches {named(who)} {self._in(start)}, for {format_rough(stay)}."
            for (start, stay), who in sorted(reached.items())
        ]
        notes = spared_lines(spared)
        if not warnings and not notes:
            notes.append("None of the party is in its path.")
        return Preview(warnings=warnings, hint=" ".join([*notes, self._course()]))

    def _in(self, time: int) -> str:
        return how_soon(time - self.scene.clock)

    def _course(self) -> str:
        times = step_times(self.storm)
        gone = f"is gone {self._in(times[-1])}"
        if times[0] < self.scene.clock:
            return f"It is on the map now, and {gone}."
        return f"It enters the map {self._in(times[0])}, and {gone}."

    def _protection(self, character: Character) -> Protection | None:
        """Returns what protects them as the storm passes over, or None if it never does."""
        scene = self.scene
        for first, after in times_under(self.storm, character):
            if after > scene.clock:
                then = world_with_only(scene.world, [self.storm], max(first, scene.clock))
                return spared_by(Surroundings(then, scene.rules), then.characters[character.id])
        return None


def _parse_when(text: str, now: int) -> int:
    """Reads “now”, a time from now such as “in 6 hours”, or a moment such as “6am”."""
    said = text.lower().strip()
    if said == "now":
        return now
    if later := re.fullmatch(r"in\s+(.+)", said):
        return now + parse_span(later[1], HOUR)
    try:
        return parse_clock(said.removeprefix("at "), now, ahead=True)
    except RuleError:
        if re.search(r"\bday\s*\d|\d\s*[:ap]", said):
            raise
    try:
        return now + parse_span(said, HOUR)
    except RuleError:
        raise RuleError(
            f"“{text[:40]}” is not a time. Try “in 6 hours”, “6am”, “Day 3, 14:20” or “now”."
        ) from None
