"""Listing, editing and entering zones, with a map or without."""

from functools import cached_property, partial
from typing import Any

from django import forms
from msgspec import structs

from campaigns import models
from campaigns.forms.base import ChipGroup, Command, PartyTool, Tool, level_chips, set_choices
from campaigns.forms.editing import EditForm
from campaigns.forms.fields import ParsedField, PointsField, WholeNumberField
from campaigns.forms.secrets import LONGEST_NOTES
from campaigns.presenters.maps import KINDS, zone_phrase
from campaigns.presenters.phrases import Phrase
from campaigns.services.maps import save_zones
from campaigns.services.store import Submission
from rules.actions import Action
from rules.actions.places import DeleteZone, EnterZone, Put, RevealZone, SaveZones
from rules.errors import RuleError
from rules.space.craters import crater
from rules.space.places import Zone
from rules.units.clock import format_clock, parse_clock
from rules.units.distances import parse_distance, write_number, write_points

NOWHERE = "nowhere"
REVEALS = (("", "Nothing"), ("outline", "Its outline"), ("level", "Its outline, name and level"))


class ZoneCommand(Command):
    @cached_property
    def zone(self) -> Zone:
        zone = self.scene.world.zones.get(self.carry("zone"))
        if not zone:
            raise RuleError("That zone is no longer in this campaign.")
        return zone


class ZonesForm(PartyTool):
    slug, tab, layout = "zones", "Zones", "tools/zones.html"
    title, button = "Zones and sources", "Move there"
    zone = forms.ChoiceField(label="Enters", error_messages={"required": "Choose a zone."})

    def prepare(self) -> None:
        super().prepare()
        self.zones = sorted(self.scene.world.zones.values(), key=lambda zone: zone.name.casefold())
        places = [(zone.id, zone.name) for zone in self.zones if zone.kind != "wall"]
        set_choices(self, "zone", [*places, (NOWHERE, "Nowhere: leave every zone and the map")])

    @property
    def rows(self) -> list[tuple[Zone, Phrase]]:
        shown = (
            z for z in self.zones if not (self.scene.map and z.drawn) or z.map == self.scene.map.id
        )
        return [(zone, zone_phrase(self.scene, zone)) for zone in shown]

    def action(self) -> Action:
        key = self.cleaned_data["zone"]
        if key == NOWHERE:
            return Put(self.chosen, None)
        return EnterZone(self.chosen, key, self.scene.world.zones[key].name)


class ZoneForm(EditForm, ZoneCommand, Tool):
    slug, layout, back, then = "zone", "tools/zone.html", "zones", "zones"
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
    on = forms.BooleanField(label="Switched on", required=False, initial=True)
    notes = forms.CharField(
        label="Private notes",
        max_length=LONGEST_NOTES,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def prepare(self) -> None:
        world = self.scene.world
        self.old = old = self.zone if self.given.get("zone") else None
        self.title = f"Edit {old.name}" if old else "Add a zone"
        self.game_map = world.maps.get(old.map or "") if old and old.drawn else self.scene.map
        unit = self.game_map.unit if self.game_map else "ft"
        kinds = list(KINDS.items())[: None if self.game_map else 2]
        if self.game_map and not old:
            kinds.append(("crater", "Crater"))
        set_choices(self, "kind", kinds)
        set_choices(self, "level", [(level.key, level.name) for level in self.scene.rules.levels])
        set_choices(self, "carrier", [("", "Nobody"), *((c.id, c.name) for c in world.everyone)])
        for name, example in (("starts", "Day 3, 12:00"), ("ends", "Day 9")):
            moment = partial(parse_clock, now=self.scene.clock, ahead=True)
            self.fields[name] = ParsedField(moment, example, required=False)
        self.order_fields(["name", "kind", "level", "revealed", "carrier", "starts", "ends"])
        self.fields["radius"] = ParsedField(
            partial(parse_distance, unit=unit), "30 ft", required=False
        )
        if self.game_map:
            self.fields["shape"] = PointsField(
                unit,
                "shape" if self.game_map == self.scene.map else "",
                label="Corners, or the centre",
                required=False,
            )
        if old:
            self._start_from(old)
        elif self.given.get("kind") == "crater":
            hottest = [level for level in self.scene.rules.levels if not level.source][-1:]
            self.initial |= {
                "kind": "crater",
                "name": "Crater",
                "level": hottest and hottest[0].key,
            }

    def _start_from(self, zone: Zone) -> None:
        unit = self.game_map.unit if self.game_map else "ft"
        points = (zone.centre,) if zone.centre else zone.corners
        times = {"starts": zone.starts, "ends": zone.ends}
        notes = self.scene.campaign.zone_set.values_list("notes", flat=True).get(pk=zone.id)
        self.start_from(
            structs.asdict(zone) | {"notes": notes, "shape": points, "radius": (zone.radius, unit)},
            shape=write_points(points, unit),
            radius=f"{write_number(zone.radius, unit)} {unit}" if zone.radius else "",
            **{name: "" if t is None else format_clock(t) for name, t in times.items()},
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

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        zone = self._zone()
        if self.cleaned_data["kind"] != "crater":
            return (zone,)
        if not zone.centre:
            raise RuleError("A crater is a circle. Draw it with the crater tool.", "kind")
        return crater(self.scene.rules, zone)

    def action(self) -> Action | None:
        new, old = self.zones[0], self.old
        if not old or structs.replace(new, revealed=old.revealed) != old:
            return SaveZones(self.zones)
        return RevealZone(new.id, new.name, new.revealed) if new != old else None

    def cautions(self) -> list[str]:
        found = super().cautions()
        if self.cleaned_data["carrier"] and len(self.cleaned_data.get("shape") or ()) > 1:
            found.append("Its outline gives way to a circle round its carrier.")
        return found

    def submit(self, submission: Submission) -> str:
        save_zones(submission, self.action(), self.zones, self.cleaned_data["notes"])
        return f"Saved {self.zones[0].name}."

    def _zone(self) -> Zone:
        values = self.cleaned_data
        kind = "source" if values["carrier"] else values["kind"].replace("crater", "area")
        radiates = kind in ("area", "source")
        if radiates and not values["level"]:
            raise RuleError("Choose a level.", "level")
        as_typed = ("name", "on", "creature_save", "barrier", "starts", "ends", "revealed")
        fields = {name: values[name] for name in as_typed} | self._where()
        fields |= {"kind": kind, "level": values["level"] if radiates else None}
        return structs.replace(self.old or Zone(models.random_id(), ""), **fields)

    def _where(self) -> dict[str, Any]:
        values, old = self.cleaned_data, self.old
        points, radius = values.get("shape") or [], values["radius"][0] if values["radius"] else 0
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


class SwitchZoneCommand(ZoneCommand):
    slug = "switch"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return SaveZones((structs.replace(self.zone, on=self.cleaned_data["on"]),))


class DeleteZoneCommand(ZoneCommand):
    slug, then = "delete-zone", "zones"

    def action(self) -> Action:
        return DeleteZone(self.zone.id, self.zone.name)
