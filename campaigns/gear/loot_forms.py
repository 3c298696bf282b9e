"""These forms make a one-off item, and show the players that loot is radioactive."""

from typing import Any

from django import forms
from django.utils.functional import cached_property

from campaigns.core.forms.fields import DistanceField, PointsField
from campaigns.core.forms.tools import NOT_HERE, Command, Preview, Tool, set_choices
from campaigns.core.presenters.cautions import out_of_reach
from campaigns.core.presenters.graphics import Shape, circle, line
from campaigns.core.presenters.loot import is_known
from campaigns.maps.travel.cautions import off_the_map
from campaigns.models import Event, random_id
from rules.actions import Action
from rules.actions.gear import GiveGear, PlantArtifact
from rules.actions.loot import CheckLoot, RevealLoot
from rules.engine.character import Character
from rules.engine.events import LootShown
from rules.engine.loot import Loot, TaintedLoot, find_loot
from rules.errors import RuleError
from rules.gear import FARTHEST_REACH, Gear
from rules.space.maps import Spot
from rules.units.distances import short_unit

_EXAMPLE_REACH = {"ft": 10, "m": 3}


class LootCommand(Command):
    """Its `item` is an artifact's source, or the key of tainted doses that `character` holds."""

    loot: Loot
    naming: dict[str, Any]
    """This is how an action names the loot."""

    def prepare(self) -> None:
        key = self.carry("item")
        holder = self.carry("character")
        loot = find_loot(self.scene.world, holder, key)
        if not loot:
            raise RuleError("That item is no longer there.")
        self.loot = loot
        where = {"holder": holder, "key": key} if isinstance(loot, TaintedLoot) else {"zone": key}
        self.naming = where | {"name": loot.gear.name}


class CheckLootCommand(LootCommand):
    slug = "test-loot"
    then = "gear"

    @cached_property
    def tester(self) -> Character:
        """Returns whoever has a working counter and is best placed to use it."""
        testers = list(filter(self.scene.around.has_counter, self.active))
        if not testers:
            raise RuleError("Nobody has a working Geiger counter.")
        return min(testers, key=self._unfitness)

    def _unfitness(self, one: Character) -> tuple[bool, ...]:
        return bool(self._too_far(one)), not one.is_player_character, one is not self.loot.holder

    def _too_far(self, tester: Character) -> list[str]:
        spot = self.loot.spot(self.scene.world)
        return out_of_reach(self.scene, tester, self.loot.gear.name, spot)

    def cautions(self) -> list[str]:
        return super().cautions() + self._too_far(self.tester)

    def action(self) -> Action | None:
        if is_known(self.scene, self.loot):
            return None
        return CheckLoot(tester=self.tester.id, **self.naming)


class RevealLootCommand(LootCommand):
    slug = "reveal-loot"
    on = forms.BooleanField(required=False)

    def cautions(self) -> list[str]:
        name = self.loot.gear.name
        findings = Event.objects.filter(
            entry__campaign=self.scene.campaign, entry__undone=False, kind=LootShown.kind
        )
        if self.cleaned_data["on"] or not findings.filter(data__gear=name).exists():
            return []
        return [
            f"A player’s history and the recap will still tell that radiation was found in {name}."
        ]

    def action(self) -> Action | None:
        known = self.cleaned_data["on"]
        return None if self.loot.known is known else RevealLoot(known=known, **self.naming)


class OneOffForm(Tool):
    slug = "one-off"
    layout = "gear/one_off.html"
    back = "gear"
    then = "gear"
    live = True
    title = "A one-off item"
    button = "Add"
    name = forms.CharField(
        max_length=60,
        help_text="Players will read this name.",
        error_messages={"required": "Give it a name."},
        widget=forms.TextInput({"placeholder": "Brass locket", "autocomplete": "off"}),
    )
    level = forms.ChoiceField(error_messages={"required": "Choose a level."})
    holder = forms.ChoiceField(
        label="Who gets it",
        error_messages={"invalid_choice": NOT_HERE, "required": "Choose who gets it."},
    )

    def prepare(self) -> None:
        game_map = self.scene.map
        self.levels = self.scene.rules.levels_of_kind(source=True)
        set_choices(self, "level", [(level.key, level.name) for level in self.levels])
        holders = [(one.id, one.name) for one in self.scene.world.everyone if one.active]
        nobody = "Nobody: it lies on the map" if game_map else "Choose someone"
        set_choices(self, "holder", [("", nobody), *holders])
        unit = short_unit(game_map.unit if game_map else "ft")
        self.fields["reach"] = DistanceField(
            unit, _EXAMPLE_REACH[unit], required=False, help_text="Blank for its holder only."
        )
        if game_map:
            self.fields["holder"].required = False
            self.fields["at"] = PointsField(
                game_map.unit, "point", label="Where it lies", required=False
            )

    def clean_reach(self) -> int:
        feet, _ = self.cleaned_data["reach"] or (0, "")
        if feet > FARTHEST_REACH:
            raise forms.ValidationError(f"It can reach at most {FARTHEST_REACH:,} feet.")
        return max(1, round(feet)) if feet else 0

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("holder") == "" and "at" in values and not values["at"]:
            missing = "Tap the spot on the map, or choose who gets it."
            self.add_error("at", forms.ValidationError(missing, code="required"))

    @property
    def spot(self) -> Spot | None:
        """Returns where it is to lie, unless someone gets it."""
        points = self.cleaned_data.get("at")
        if not points or not self.scene.map or self.cleaned_data.get("holder"):
            return None
        return Spot(self.scene.map.id, points[-1])

    def shapes(self) -> list[Shape]:
        if not self.spot:
            return []
        shapes = [line([self.spot.at], "path")]
        if reach := self.cleaned_data.get("reach"):
            shapes.append(circle(self.spot.at, reach, "reach"))
        return shapes

    def preview(self) -> Preview:
        holder = self.scene.name(self.cleaned_data["holder"])
        where = f"{holder} gets it." if holder else "It lies there until someone picks it up."
        return Preview(hint=f"{where} The players are not told that it is radioactive.")

    def cautions(self) -> list[str]:
        if not self.spot or not self.scene.map:
            return super().cautions()
        return super().cautions() + off_the_map(self.scene.map, (self.spot.at,), "That spot is")

    def action(self) -> Action:
        values = self.cleaned_data
        rank = [level.key for level in self.levels].index(values["level"]) + 1
        gear = Gear(values["name"], strength=rank, radius=values["reach"])
        if self.spot:
            return PlantArtifact(random_id(), random_id(), gear, self.spot)
        return GiveGear((values["holder"],), random_id(), gear)
