"""These forms list, enter, edit, switch and delete zones, with a map or without."""

from functools import partial
from typing import Any

import shapely
from django import forms
from django.utils.functional import cached_property
from msgspec import structs

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, attempted, changing_once
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import DistanceField, ParsedField, PointsField, WholeNumberField
from campaigns.core.forms.tools import Command, PartyTool, Tool, set_choices
from campaigns.core.presenters.phrases import Phrase
from campaigns.maps.zones.presenters import KINDS, numbered, source_name, tool_for, zone_phrase
from campaigns.party.forms import LONGEST_NOTES
from rules.actions import Action
from rules.actions.maps import DeleteZone, EnterZone, Put, RevealZone, SaveZones, check_shape
from rules.errors import RuleError
from rules.space.hazards import fading_from
from rules.space.maps import Unit, Zone
from rules.units.clock import format_clock, parse_clock
from rules.units.distances import short_unit, write_points

NOWHERE = "nowhere"

_AS_TYPED = (
    "name", "on", "creature_save", "barrier", "through_walls", "starts", "ends", "revealed",
)  # fmt: skip
_EXAMPLE_RADII = {"ft": 30, "m": 10, "mi": 2, "km": 3}
REVEALS = (("", "Nothing"), ("outline", "Its outline"), ("level", "Its outline, name and level"))


class ZoneCommand(Command):
    @cached_property
    def named_zone(self) -> Zone:
        zone = self.scene.world.zones.get(self.carry("zone"))
        if not zone:
            raise RuleError("That zone is no longer in this campaign.")
        if zone.id in self.scene.world.places:
            raise RuleError(f"{zone.name} is a place. Change it under Places.")
        return zone


class ZonesForm(PartyTool):
    slug = "zones"
    tab = "Zones"
    layout = "maps/zones.html"
    tab_order = 140
    title = "Zones and sources"
    button = "Move"
    zone = forms.ChoiceField(
        label="Zone to move them to", error_messages={"required": "Choose a zone."}
    )

    def prepare(self) -> None:
        super().prepare()
        world = self.scene.world
        zones = (zone for zone in world.zones.values() if zone.id not in world.places)
        self.zones = sorted(zones, key=lambda zone: (zone.name.casefold(), zone.id))
        choices = [
            (zone.id, source_name(self.scene, zone))
            for zone in self.zones
            if zone.kind != "wall" and not zone.is_storm and not zone.is_by_contact
        ]
        set_choices(self, "zone", [*choices, (NOWHERE, "Nowhere: leave every zone and the map")])

    @property
    def rows(self) -> list[tuple[Zone, str, Phrase, str]]:
        """Returns each zone with its name, its facts and the tool that it opens."""
        scene = self.scene
        shown = (z for z in self.zones if not (scene.map and z.drawn) or z.map == scene.map.id)
        return [(z, numbered(scene, z), zone_phrase(scene, z), tool_for(scene, z)) for z in shown]

    def action(self) -> Action:
        key = self.cleaned_data["zone"]
        if key == NOWHERE:
            return Put(self.chosen, None)
        return EnterZone(self.chosen, key, self.scene.world.zones[key].name)


class SwitchZoneCommand(ZoneCommand):
    slug = "switch"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return SaveZones((structs.replace(self.named_zone, on=self.cleaned_data["on"]),))


class DeleteZoneCommand(ZoneCommand):
    slug = "delete-zone"
    then = "zones"

    def action(self) -> Action:
        return DeleteZone(self.named_zone.id, self.named_zone.name)


class ZoneForm(EditForm, ZoneCommand, Tool):
    slug = "zone"
    layout = "maps/edit_zone.html"
    back = "zones"
    then = "zones"
    name = forms.CharField(max_length=60, widget=forms.TextInput({"autocomplete": "off"}))
    kind = forms.ChoiceField(initial="area")
    level = forms.ChoiceField(required=False)
    revealed = forms.ChoiceField(label="What players see", choices=REVEALS, required=False)
    carrier = forms.ChoiceField(label="Carried by", required=False)
    creature_save = WholeNumberField(-20, 50, label="Con save, if a creature", required=False)
    barrier = forms.BooleanField(
        label="Behind a barrier",
        required=False,
        help_text="Lead, 1 in of metal, 1 ft of stone or 3 ft of wood or earth blocks detection.",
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
        if old and old.is_storm:
            raise RuleError("A storm has a form of its own. Tap it under Zones.")
        self.title = f"Edit {old.name}" if old else "Add a zone"
        self.game_map = world.maps.get(old.map or "") if old and old.drawn else self.scene.map
        unit = self.game_map.unit if self.game_map else "ft"
        set_choices(self, "kind", self._kinds())
        set_choices(self, "level", [(level.key, level.name) for level in self.scene.rules.levels])
        carriers = (
            c for c in world.with_offstage if not c.is_offstage or (old and c.id == old.carrier)
        )
        set_choices(self, "carrier", [("", "Nobody"), *((c.id, c.name) for c in carriers)])
        for name, example in (("starts", "Day 3, 12:00"), ("ends", "Day 9")):
            moment = partial(parse_clock, now=self.scene.clock, ahead=True)
            self.fields[name] = ParsedField(moment, example, required=False)
        self.order_fields(
            ["name", "kind", "level", "revealed", "carrier", "starts", "ends", "fading"]
        )
        is_portable = old and (old.artifact or old.carrier)
        radius_unit = short_unit(unit) if is_portable else unit
        self.radius_field = DistanceField(radius_unit, _EXAMPLE_RADII[radius_unit], required=False)
        self.fields["radius"] = self.radius_field
        if self.game_map:
            is_plume = old is not None and old.spread == "plume"
            self.fields["shape"] = PointsField(
                unit,
                ("arrow" if is_plume else "shape") if self.game_map == self.scene.map else "",
                label="The plume’s start and tip" if is_plume else "Corners, or the centre",
                required=False,
            )
        if old:
            self._remove_unused_fields(old)
            self._start_from(old, unit)
        elif self.given.get("kind") == "crater":
            areas = [level.key for level in self.scene.rules.levels if not level.source]
            self.initial |= {"kind": "crater", "name": "Crater", "level": areas and areas[-1]}

    def _kinds(self) -> list[tuple[str, str]]:
        if self.old and self.old.spread == "plume":
            return [("plume", "Plume")]
        if self.old and self.old.artifact:
            return [("source", "Artifact")]
        return [*KINDS.items(), ("crater", "Crater")][: None if self.game_map else 2]

    def _remove_unused_fields(self, zone: Zone) -> None:
        """Removes the fields that do not apply, which then keep their values."""
        lacking: tuple[str, ...] = ()
        if zone.spread == "plume":
            lacking = "carrier", "radius", "creature_save", "through_walls"
        elif zone.artifact:
            lacking = "carrier", "creature_save", *(["shape"] if zone.carrier else [])
            self.fields["on"].label = "Out of its lead box"
        self.fields = {name: field for name, field in self.fields.items() if name not in lacking}

    def _start_from(self, zone: Zone, unit: Unit) -> None:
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
    def extras(self) -> list[forms.BoundField]:
        basics = ("name", "kind", "level", "revealed", "radius")
        return [field for field in self.visible_fields() if field.name not in basics]

    @property
    def shows_extras(self) -> bool:
        return any(field.errors for field in self.extras)

    def action(self) -> Action | None:
        new = self.edited
        if not self.old or structs.replace(new, revealed=self.old.revealed) != self.old:
            return SaveZones((new,))
        return RevealZone(new.id, new.name, new.revealed) if new != self.old else None

    def cautions(self) -> list[str]:
        found = super().cautions()
        if self.cleaned_data.get("carrier") and len(self.cleaned_data.get("shape") or ()) > 1:
            found.append("Its outline gives way to a circle round its carrier.")
        if self._is_put_off_the_map():
            found.append(f"{self.edited.name} would lie off the edge of the map.")
        return found

    def _is_put_off_the_map(self) -> bool:
        """An artifact must be on the map to be found. Any other zone need only reach it."""
        zone = self.edited
        game_map = self.game_map
        if not game_map or not zone.drawn or "shape" not in self.changed_data:
            return False
        if zone.artifact and zone.centre:
            return not game_map.holds(zone.centre)
        check_shape(zone)
        return not zone.outline.intersects(shapely.box(0, 0, game_map.width, game_map.height))

    def submit(self, submission: Submission) -> str:
        _save_zone(submission, self.action(), self.edited, self.cleaned_data["notes"])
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
        """Returns when it weakens. One that is fading keeps its times unless its start is moved."""
        starts = self.cleaned_data["starts"]
        if not self.old or not self.old.fades:
            return fading_from(max(starts or 0, self.scene.clock))
        return self.old.fades if starts in (None, self.old.starts) else fading_from(starts)

    def _where(self) -> dict[str, Any]:
        old = self.old
        points = self.cleaned_data.get("shape") or []
        radius, _ = self.cleaned_data.get("radius") or (0, "")
        if old and old.spread == "plume":
            return {"corners": tuple(points)}
        if old and old.artifact:
            return {"radius": radius} | ({"centre": points[0]} if points else {})
        where = {"map": None, "corners": (), "centre": None, "radius": radius, "carrier": None}
        if self.cleaned_data["carrier"]:
            if len(points) > 1 and not radius:
                raise RuleError(
                    "A carried source is a circle round its carrier, and cannot keep this outline. "
                    "Give it a radius, or choose Nobody.",
                    "carrier",
                )
            return where | {"carrier": self.cleaned_data["carrier"]}
        if self.game_map and len(points) == 1:
            return where | {"map": self.game_map.id, "centre": points[0]}
        if self.game_map and points:
            return where | {"map": self.game_map.id, "corners": tuple(points), "radius": 0}
        carrier = self.scene.world.characters.get(old.carrier or "") if old else None
        dropped = carrier.position(self.scene.clock) if carrier and radius else None
        return where | ({"map": dropped.map, "centre": dropped.at} if dropped else {})


@attempted
def _save_zone(submission: Submission, action: Action | None, zone: Zone, notes: str) -> None:
    """Saves the notes, which are outside the game, along with any action."""
    rows = models.Zone.objects.filter(campaign=submission.campaign_id, pk=zone.id)
    if action:
        play.perform(submission, action)
        rows.update(notes=notes)
    else:
        with changing_once(submission):
            rows.update(notes=notes)
