"""Adding or editing one zone, with a map or without."""

from functools import cached_property, partial
from typing import Any

import shapely
from django import forms
from msgspec import structs

from campaigns import models
from campaigns.core.commit.store import Submission
from campaigns.core.forms.chips import ChipGroup, level_chips
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import DistanceField, ParsedField, PointsField, WholeNumberField
from campaigns.core.forms.tools import Tool, set_choices
from campaigns.maps.services import save_zone
from campaigns.maps.zones.forms import ZoneCommand
from campaigns.maps.zones.presenters import KINDS
from campaigns.party.corrections import LONGEST_NOTES
from rules.actions import Action
from rules.actions.places import RevealZone, SaveZones, check_shape
from rules.errors import RuleError
from rules.space.hazards import fading_from
from rules.space.places import Zone
from rules.units.clock import format_clock, parse_clock
from rules.units.distances import short_unit, write_points

_AS_TYPED = (
    "name", "on", "creature_save", "barrier", "through_walls", "starts", "ends", "revealed",
)  # fmt: skip
_RADII = {"ft": 30, "m": 10, "mi": 2, "km": 3}
"""An example of a radius in each unit."""
REVEALS = (("", "Nothing"), ("outline", "Its outline"), ("level", "Its outline, name and level"))


class ZoneForm(EditForm, ZoneCommand, Tool):
    slug, layout, back, then = "zone", "maps/edit_zone.html", "zones", "zones"
    name = forms.CharField(max_length=60, widget=forms.TextInput({"autocomplete": "off"}))
    kind = forms.ChoiceField(initial="area")
    level = forms.ChoiceField(required=False)
    revealed = forms.ChoiceField(label="Players’ maps show", choices=REVEALS, required=False)
    carrier = forms.ChoiceField(label="Carried by", required=False)
    creature_save = WholeNumberField(-20, 50, label="Con save, if a creature", required=False)
    barrier = forms.BooleanField(
        label="Behind a barrier",
        required=False,
        help_text="Undetectable: 1 ft of stone, 1 in of metal, any lead, 3 ft of wood or earth.",
    )
    through_walls = forms.BooleanField(label="A source that passes through walls", required=False)
    fading = forms.BooleanField(
        label="Fades as fallout does",
        required=False,
        help_text="A level weaker after 7 hours, 49 hours, 2 weeks and so on.",
    )
    on = forms.BooleanField(label="Switched on", required=False, initial=True)
    notes = forms.CharField(
        label="Private notes",
        max_length=LONGEST_NOTES,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def prepare(self) -> None:
        world = self.scene.world
        self.old = old = self.named_zone if self.given.get("zone") else None
        self.title = f"Edit {old.name}" if old else "Add a zone"
        self.game_map = world.maps.get(old.map or "") if old and old.drawn else self.scene.map
        unit = self.game_map.unit if self.game_map else "ft"
        set_choices(self, "kind", self._kinds())
        set_choices(self, "level", [(level.key, level.name) for level in self.scene.rules.levels])
        set_choices(self, "carrier", [("", "Nobody"), *((c.id, c.name) for c in world.everyone)])
        for name, example in (("starts", "Day 3, 12:00"), ("ends", "Day 9")):
            moment = partial(parse_clock, now=self.scene.clock, ahead=True)
            self.fields[name] = ParsedField(moment, example, required=False)
        self.order_fields(
            ["name", "kind", "level", "revealed", "carrier", "starts", "ends", "fading"]
        )
        is_portable = old and (old.artifact or old.carrier)
        radius_unit = short_unit(unit) if is_portable else unit
        self.radius_field = DistanceField(radius_unit, _RADII[radius_unit], required=False)
        self.fields["radius"] = self.radius_field
        if self.game_map:
            is_plume = old is not None and old.spread == "plume"
            self.fields["shape"] = PointsField(
                unit,
                ("arrow" if is_plume else "shape") if self.game_map == self.scene.map else "",
                label="Where it rises, and its tip" if is_plume else "Corners, or the centre",
                required=False,
            )
        if old:
            self._leave_out_what_it_lacks(old)
            self._start_from(old)
        elif self.given.get("kind") == "crater":
            hottest = [level for level in self.scene.rules.levels if not level.source][-1:]
            self.initial |= {
                "kind": "crater",
                "name": "Crater",
                "level": hottest and hottest[0].key,
            }

    def _kinds(self) -> list[tuple[str, str]]:
        if self.old and self.old.spread == "plume":
            return [("plume", "Plume")]
        if self.old and self.old.artifact:
            return [("source", "Artifact")]
        return [*KINDS.items(), ("crater", "Crater")][: None if self.game_map else 2]

    def _leave_out_what_it_lacks(self, zone: Zone) -> None:
        """A field that is left out keeps its value."""
        lacking: tuple[str, ...] = ()
        if zone.spread == "plume":
            lacking = "carrier", "radius", "creature_save", "through_walls"
        elif zone.artifact:
            lacking = "carrier", "creature_save", *(["shape"] if zone.carrier else [])
            self.fields["on"].label = "Out of its lead box"
        self.fields = {name: field for name, field in self.fields.items() if name not in lacking}

    def _start_from(self, zone: Zone) -> None:
        unit = self.game_map.unit if self.game_map else "ft"
        points = (zone.centre,) if zone.centre else zone.corners
        times = {"starts": zone.starts, "ends": zone.ends}
        notes = self.scene.campaign.zone_set.values_list("notes", flat=True).get(pk=zone.id)
        self.start_from(
            structs.asdict(zone)
            | {"notes": notes, "shape": points, "radius": (zone.radius, unit)}
            | {"kind": zone.spread or zone.kind, "fading": bool(zone.fades)},
            shape=write_points(points, unit),
            radius=self.radius_field.written(zone.radius),
            **{name: "" if t is None or t < 0 else format_clock(t) for name, t in times.items()},
        )

    @property
    def level_chips(self) -> list[ChipGroup]:
        return level_chips(self["level"], self.scene.rules)

    @property
    def extras(self) -> list[forms.BoundField]:
        basics = ("name", "kind", "level", "revealed", "radius")
        return [field for field in self.visible_fields() if field.name not in basics]

    @property
    def shows_extras(self) -> bool:
        return any(field.errors for field in self.extras)

    def action(self) -> Action | None:
        new, old = self.edited, self.old
        if not old or structs.replace(new, revealed=old.revealed) != old:
            return SaveZones((new,))
        return RevealZone(new.id, new.name, new.revealed) if new != old else None

    def cautions(self) -> list[str]:
        found = super().cautions()
        if self.cleaned_data.get("carrier") and len(self.cleaned_data.get("shape") or ()) > 1:
            found.append("Its outline gives way to a circle round its carrier.")
        if self._is_put_off_the_map():
            found.append(f"{self.edited.name} would lie off the edge of the map.")
        return found

    def _is_put_off_the_map(self) -> bool:
        """An artifact must be on the map to be found. Any other zone need only reach it."""
        zone, game_map = self.edited, self.game_map
        if not game_map or not zone.drawn or "shape" not in self.changed_data:
            return False
        if zone.artifact and zone.centre:
            return not game_map.holds(zone.centre)
        check_shape(zone)
        return not zone.outline.intersects(shapely.box(0, 0, game_map.width, game_map.height))

    def submit(self, submission: Submission) -> str:
        save_zone(submission, self.action(), self.edited, self.cleaned_data["notes"])
        return f"Saved {self.edited.name}."

    @cached_property
    def edited(self) -> Zone:
        values = self.cleaned_data
        chosen = "source" if values.get("carrier") else values["kind"]
        kind, spread = ("area", chosen) if chosen in ("crater", "plume") else (chosen, "")
        radiates = kind in ("area", "source")
        if radiates and not values["level"]:
            raise RuleError("Choose a level.", "level")
        fields = {name: values[name] for name in _AS_TYPED if name in values} | self._where()
        fields |= {"kind": kind, "spread": spread, "level": values["level"] if radiates else None}
        fields["fades"] = self._fades() if radiates and values["fading"] else ()
        return structs.replace(self.old or Zone(models.random_id(), ""), **fields)

    def _fades(self) -> tuple[int, ...]:
        """From now or from its start, whichever is later. One that is fading keeps its times,
        unless its start is moved."""
        starts, old = self.cleaned_data["starts"], self.old
        if not old or not old.fades:
            return fading_from(max(starts or 0, self.scene.clock))
        return old.fades if starts in (None, old.starts) else fading_from(starts)

    def _where(self) -> dict[str, Any]:
        values, old = self.cleaned_data, self.old
        points, (radius, _) = values.get("shape") or [], values.get("radius") or (0, "")
        if old and old.spread == "plume":
            return {"corners": tuple(points)}
        if old and old.artifact:
            return {"radius": radius} | ({"centre": points[0]} if points else {})
        where = {"map": None, "corners": (), "centre": None, "radius": radius, "carrier": None}
        if values["carrier"] and len(points) > 1 and not radius:
            raise RuleError(
                "A carried source is a circle round its carrier, and cannot keep this outline. "
                "Give it a radius, or choose Nobody.",
                "carrier",
            )
        if values["carrier"]:
            return where | {"carrier": values["carrier"]}
        if self.game_map and len(points) == 1:
            return where | {"map": self.game_map.id, "centre": points[0]}
        if self.game_map and points:
            return where | {"map": self.game_map.id, "corners": tuple(points), "radius": 0}
        carrier = self.scene.world.characters.get(old.carrier or "") if old else None
        dropped = carrier.position(self.scene.clock) if carrier and radius else None
        return where | ({"map": dropped.map, "centre": dropped.at} if dropped else {})
