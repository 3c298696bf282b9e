"""This form sets off a blast, which leaves a crater and a plume."""

from collections import defaultdict
from itertools import count

from django import forms
from msgspec import structs

from campaigns.core.forms.fields import PointsField, WholeNumberField
from campaigns.core.forms.tools import Preview, Tool, set_choices
from campaigns.core.presenters.graphics import Shape, circle
from campaigns.core.presenters.phrases import named
from campaigns.maps.forms import MapCommand
from campaigns.maps.zones.forms import REVEALS
from campaigns.maps.zones.presenters import how_soon, spared_lines
from campaigns.models import random_id
from rules.actions.maps import Detonate
from rules.actions.time import Wait
from rules.engine.character import Character
from rules.engine.play import rehearse
from rules.space.hazards import SIZES, arrival_times, covers, crater_at, plume_from, size_for
from rules.space.hexes import format_length
from rules.space.maps import Spot, Zone
from rules.space.surroundings import Protection, Surroundings, spared_by, world_with_only
from rules.units.clock import DAY, LONGEST_ACTION, format_rough
from rules.units.distances import format_distance


class DetonateForm(MapCommand, Tool):
    slug = "detonate"
    tab = "Detonate"
    layout = "maps/detonate.html"
    live = True
    tab_order = 160
    title = "Detonate here"
    button = "Detonate"
    prompt = "Tap the spot, then drag the wind’s arrow."
    size = forms.ChoiceField(choices=[(key, size.name) for key, size in SIZES.items()])
    wind = WholeNumberField(
        0, 360, label="Wind’s heading", initial=90, help_text="In degrees: 90 blows east."
    )
    level = forms.ChoiceField(label="Level at the centre", required=False)
    revealed = forms.ChoiceField(label="What players see", choices=REVEALS, required=False)

    def prepare(self) -> None:
        self.fields["at"] = PointsField(self.game_map.unit, "point", label="Tap the spot")
        self.fields["wind"].widget.attrs["data-wind"] = True
        areas = self.scene.rules.levels_of_kind(source=False)
        self.hottest = areas[-1]
        set_choices(self, "level", [(level.key, level.name) for level in areas])
        self.initial |= {"size": size_for(self.game_map), "level": self.hottest.key}

    def action(self) -> Detonate:
        values = self.cleaned_data
        size = SIZES[values["size"]]
        spot = Spot(self.game_map.id, values["at"][-1])
        level = values["level"] or self.hottest.key
        taken = {zone.name.rpartition(" ")[0] for zone in self.scene.world.zones.values()}
        names = (f"{size.name} {number}" if number > 1 else size.name for number in count(1))
        name = next(one for one in names if one not in taken)
        crater = crater_at(random_id(), f"{name} crater", level, spot, size.crater)
        crater = structs.replace(crater, revealed=values["revealed"])
        size = size._replace(name=name)
        plume = plume_from(
            crater, random_id(), self.scene.rules, size, values["wind"], self.scene.clock
        )
        return Detonate((crater, plume), name=name)

    def shapes(self) -> list[Shape]:
        if not self.is_valid():
            return []
        crater, plume = self.action().zones
        assert crater.centre
        return [
            circle(crater.centre, crater.radius, "draft"),
            {"corners": plume.border, "style": "draft"},
        ]

    def preview(self) -> Preview:
        zones = self.action().zones
        size = SIZES[self.cleaned_data["size"]]
        unit = self.game_map.unit
        drift = format_length(size.plume, self.game_map)
        hint = (
            f"A crater {format_distance(2 * size.crater, unit)} across. The plume drifts "
            f"{drift} in {format_rough(size.drift)}, and then fades."
        )
        scene = self.scene
        # The wait lets the plume spread, walks end, and most spells lapse.
        walks = [one.walk.ends - scene.clock for one in self.active if one.walk]
        wait = Wait(min(max([DAY, *walks]), LONGEST_ACTION))
        rehearsal = rehearse(world_with_only(scene.world, zones, scene.clock), scene.rules, wait)
        reached = defaultdict(list)
        spared = defaultdict(list)
        for character in self.active:
            if stretches := rehearsal.stretches.get(character.id):
                reached[stretches[0].start - scene.clock].append(character)
            elif protection := self._protection(character, zones):
                spared[protection].append(character)
        warnings = [
            f"It reaches {named(who)} {how_soon(rounds)}."
            for rounds, who in sorted(reached.items())
        ]
        return Preview(warnings=warnings, hint=" ".join([*spared_lines(spared), hint]))

    def _protection(self, character: Character, zones: tuple[Zone, ...]) -> Protection | None:
        """Returns what protects them as the blast passes over, or None if it never does."""
        for time in arrival_times(zones[-1]):
            spot = character.position(time) if character.map == self.game_map.id else None
            if spot and any(covers(zone, spot.at, time) for zone in zones):
                then = world_with_only(self.scene.world, zones, time)
                around = Surroundings(then, self.scene.rules)
                return spared_by(around, then.characters[character.id])
        return None
