"""Listing, entering, switching and deleting zones, with a map or without."""

from functools import cached_property

from django import forms
from msgspec import structs

from campaigns.core.forms.tools import Command, PartyTool, set_choices
from campaigns.core.presenters.phrases import Phrase
from campaigns.maps.zones.presenters import numbered, source_name, tool_for, zone_phrase
from rules.actions import Action
from rules.actions.places import DeleteZone, EnterZone, Put, SaveZones
from rules.errors import RuleError
from rules.space.places import Zone

NOWHERE = "nowhere"


class ZoneCommand(Command):
    @cached_property
    def named_zone(self) -> Zone:
        zone = self.scene.world.zones.get(self.carry("zone"))
        if not zone:
            raise RuleError("That zone is no longer in this campaign.")
        return zone


class ZonesForm(PartyTool):
    slug, tab, layout = "zones", "Zones", "maps/zones.html"
    tab_order = 140
    title, button = "Zones and sources", "Move there"
    zone = forms.ChoiceField(label="Enters", error_messages={"required": "Choose a zone."})

    def prepare(self) -> None:
        super().prepare()
        self.zones = sorted(
            self.scene.world.zones.values(), key=lambda zone: (zone.name.casefold(), zone.id)
        )
        places = [
            (zone.id, source_name(self.scene, zone))
            for zone in self.zones
            if zone.kind != "wall" and not zone.is_by_contact
        ]
        set_choices(self, "zone", [*places, (NOWHERE, "Nowhere: leave every zone and the map")])

    @property
    def rows(self) -> list[tuple[Zone, str, Phrase, str]]:
        """Each with its name, its facts and the tool that it opens."""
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
    slug, then = "delete-zone", "zones"

    def action(self) -> Action:
        return DeleteZone(self.named_zone.id, self.named_zone.name)
