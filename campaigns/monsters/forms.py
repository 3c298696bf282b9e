"""These forms add, copy and edit a monster, and describe and make its attack."""

from functools import partial
from typing import ClassVar

from django import forms
from django.utils.text import capfirst
from msgspec import structs

from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import DistanceField, ParsedField, PointsField, WholeNumberField
from campaigns.core.forms.tools import Command, TargetTool, Tool, set_choices
from campaigns.core.presenters.cautions import on_another_map
from campaigns.core.presenters.graphics import Shape, line
from campaigns.core.presenters.phrases import signed
from campaigns.exposure.forms import parse_damage
from campaigns.maps.forms import PlaceCommand
from campaigns.maps.travel.cautions import off_the_map
from campaigns.models import random_id
from campaigns.party.sheets import save_field, sheet_of, usual_save_text
from rules.actions import Action
from rules.actions.health import USUAL_ROUNDS
from rules.actions.monsters import AddMonsters, Aura, CopyMonster, EditMonster, Foes, MonsterAttack
from rules.dice.save_numbers import usual_save
from rules.engine.character import Attack, StatBlock
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.maps import FEET, Spot, Unit
from rules.space.places import Place
from rules.units.clock import HOUR, format_span, parse_span
from rules.units.distances import short_unit
from rules.units.words import listed

USUAL_RADIUS: dict[Unit, int] = {"ft": 10, "m": 3}


class MonsterForm(Tool):
    slug = "monster"
    tab = "Monster"
    layout = "monsters/monster.html"
    live = True
    tab_order = 110
    title = "Add a monster"
    button = "Add"
    offers_any_level = False
    home: Place | None = None
    """The monsters wait offstage here."""
    name = forms.CharField(max_length=36, widget=forms.TextInput({"autocomplete": "off"}))
    count = WholeNumberField(1, 20, label="How many", required=False)
    ac = WholeNumberField(1, 60, label="AC", required=False)
    immune = forms.BooleanField(label="Immune to radiation", required=False, initial=True)
    tireless = forms.BooleanField(label="Immune to exhaustion", required=False)
    aura = forms.ChoiceField(required=False)
    through_walls = forms.BooleanField(label="The aura passes through walls", required=False)
    attack = forms.CharField(
        label="Attack",
        max_length=30,
        required=False,
        widget=forms.TextInput({"placeholder": "bite", "autocomplete": "off"}),
    )
    bonus = WholeNumberField(-20, 50, label="To hit", required=False)
    wound = forms.ChoiceField(label="Radioactive wound", required=False)
    time = ParsedField(
        partial(parse_span, unit=HOUR), "1 hour", label="Wound’s duration", required=False
    )

    def prepare(self) -> None:
        rules = self.scene.rules
        self.sheet = sheet_of(rules)
        label = "Save" if self.sheet.has_bonus else self.sheet.save_label
        usual = usual_save_text(self.sheet)
        self.fields["save"] = save_field(self.sheet, label=label, example=usual, required=False)
        game_map = self.scene.world.maps[self.home.map] if self.home else self.scene.map
        unit = game_map.unit if game_map else "ft"
        levels = rules.levels if self.offers_any_level else rules.levels_of_kind(source=True)
        offered = [(level.key, level.name) for level in levels]
        for name in ("aura", "wound"):
            set_choices(self, name, [("", "None"), *offered])
        short = short_unit(unit)
        self.radius_field = DistanceField(
            short, USUAL_RADIUS[short], label="Aura’s radius", required=False
        )
        self.fields["radius"] = self.radius_field
        if mechanic_of(rules).hits:
            read = partial(parse_damage, rules)
            self.fields["damage"] = ParsedField(read, "2d6", label="Damage", required=False)
        if "tireless" not in mechanic_of(rules).stat_fields:
            del self.fields["tireless"]
        if game_map and game_map == self.scene.map:
            self.fields["at"] = PointsField(unit, "point", label="Tap its spot on the map")

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("at") or (), "path")]

    def cautions(self) -> list[str]:
        # This makes the preview name what is wrong with the aura or the attack.
        self.action()
        found = []
        is_unharmed = self.cleaned_data["immune"] or self.cleaned_data.get("tireless")
        if self.cleaned_data["aura"] and not is_unharmed:
            found.append("It is not immune, so its own aura will harm it.")
        if spot := self._spot():
            found += off_the_map(self.scene.world.maps[spot.map], [spot.at], "That spot is")
        return found

    def action(self) -> Action:
        ids = tuple(random_id() for _ in range(self.cleaned_data["count"] or 1))
        foes = Foes(ids, self._stats(StatBlock("", gms_own=True)))
        waits_at = self.home.id if self.home else None
        return AddMonsters(foes, self._aura(), self._attack(), self._spot(), waits_at)

    def _stats(self, others: StatBlock) -> StatBlock:
        names = ("name", "ac", "immune", "tireless")
        typed = {name: self.cleaned_data[name] for name in names if name in self.fields}
        save = self.cleaned_data["save"]
        typed["save"] = usual_save(self.sheet.style) if save is None else save
        return structs.replace(others, **typed)

    def _spot(self) -> Spot | None:
        spots = self.cleaned_data.get("at")
        return Spot(self.scene.map.id, spots[-1]) if self.scene.map and spots else None

    def _aura(self) -> Aura | None:
        values = self.cleaned_data
        if "radius" in self.changed_data and values["radius"] and not values["aura"]:
            raise RuleError("Choose the aura’s level, or clear its radius.", "aura")
        unit = self.radius_field.unit
        radius = values["radius"][0] if values["radius"] else USUAL_RADIUS[unit] * FEET[unit]
        return Aura(values["aura"], radius, values["through_walls"]) if values["aura"] else None

    def _attack(self) -> Attack | None:
        values = self.cleaned_data
        damage = str(values.get("damage") or "")
        level = values["wound"] or None
        if not damage and not level:
            if values["attack"] or values["bonus"]:
                raise RuleError("Say what a hit does, or clear the attack.", "wound")
            return None
        rounds = (values["time"] or USUAL_ROUNDS) if level else 0
        return Attack(values["attack"] or "attack", values["bonus"] or 0, damage, level, rounds)


class WaitingMonsterForm(PlaceCommand, MonsterForm):
    slug = "monster-at"
    tab = ""
    back = "offstage"
    then: ClassVar[str | None] = "offstage"

    def prepare(self) -> None:
        self.home = self.named_place
        super().prepare()
        self.title = f"Add a monster at {self.home.name}"
        if "at" in self.fields:
            self.fields["at"].label = "Tap its spot, or leave it by the pin"
            self.fields["at"].required = False


class CopyMonsterCommand(Command):
    slug = "copy-monster"

    def action(self) -> Action:
        return CopyMonster(self.subject.id, self.subject.name, (random_id(),))


class EditMonsterForm(EditForm, MonsterForm):
    slug = "edit-monster"
    tab = ""
    button = "Save"
    offers_any_level = True  # Its aura may have been given any under Zones.

    def prepare(self) -> None:
        super().prepare()
        monster = self.subject
        if not monster.foe:
            raise RuleError(f"{monster.name} is one of the party.")
        del self.fields["count"]
        if "at" in self.fields:
            self.fields["at"].label = "Tap the map to move it"
            self.fields["at"].required = False
        self.title = f"Edit {monster.name}"
        aura = self.scene.world.aura(monster.id)
        self.aura_zone = aura
        attack = monster.attack or Attack("")
        self.start_from(
            structs.asdict(monster.stats)
            | {"aura": aura and aura.level, "through_walls": bool(aura and aura.through_walls)}
            | {"radius": aura and (aura.radius, self.radius_field.unit), "attack": attack.name}
            | {"bonus": attack.bonus or None, "damage": attack.damage}
            | {"wound": attack.level, "time": attack.rounds},
            save=self.sheet.written("save", monster.stats.save),
            radius=self.radius_field.written(aura.radius if aura else 0),
            damage=self.scene.rules.name_dice(attack.damage),
            time=format_span(attack.rounds) if attack.rounds else "",
        )

    def action(self) -> Action:
        stats = self._stats(self.subject.stats)
        return EditMonster(self.subject.id, stats, self._aura(), self._attack(), self._spot())


class AttackForm(TargetTool):
    slug = "attack"
    layout = "monsters/attack.html"
    has_hit = forms.BooleanField(label="It has hit already: skip the attack roll", required=False)

    def prepare(self) -> None:
        if not self.subject.attack:
            raise RuleError(f"{self.subject.name} has no attack.")
        self.title = f"{self.subject.name} attacks"
        self.about = attack_text(self.scene.rules, self.subject.attack)
        self.offer(self.active)

    def cautions(self) -> list[str]:
        target = self.scene.world.characters[self.cleaned_data["target"]]
        apart = on_another_map(self.scene, target, self.subject.name, self.subject.spot)
        return super().cautions() + apart

    def action(self) -> Action:
        target = self.scene.world.characters[self.cleaned_data["target"]]
        is_rolled = target.stats.ac is not None and not self.cleaned_data["has_hit"]
        return MonsterAttack(self.subject.id, self.subject.name, target.id, is_rolled)


def attack_text(rules: Ruleset, attack: Attack) -> str:
    harms = [f"{rules.name_dice(attack.damage)} radiation"] if attack.damage else []
    if attack.level:
        harms.append(f"{rules.level(attack.level).name} for {format_span(attack.rounds)}")
    return f"{capfirst(attack.name)}: {signed(attack.bonus)} to hit, {listed(harms)}"
