"""Casting a spell. The form has only the fields that the chosen spell's effect needs."""

import math
from functools import cached_property
from typing import Any

from django import forms
from msgspec import structs

from campaigns import models
from campaigns.forms.base import NOT_HERE, Chip, Preview, Tool, chips, set_choices
from campaigns.forms.fields import PointsField, WholeNumberField
from campaigns.presenters import odds
from campaigns.presenters.maps import Shape, circle
from campaigns.presenters.outlook import Row, blow_phrase
from campaigns.presenters.phrases import listed
from campaigns.queries import Scene
from campaigns.services import spells
from campaigns.services.store import Submission
from rules.actions.casting import Cast, Foes
from rules.clock import format_span
from rules.dice import parse_dice
from rules.distances import format_distance
from rules.errors import RuleError
from rules.places import Place, Point
from rules.spells import HIGHEST_SLOT, Spell
from rules.state import Character, Sheet

ENEMY = "enemy"
FOE = ("foe_name", "foe_count", "foe_ac", "foe_save")
_FIELDS = {
    "text": (),
    "detect": (),
    "shield": ("at", "who"),
    "suppress": ("source", "who", "dc", *FOE),
    "attack": ("who", "slot", "attack", "ac", *FOE),
    "area": ("at", "who", "slot", "dc", "level", *FOE),
    "remove-exhaustion": ("who",),
    "zone": ("at", "who", "level"),
}


class CastForm(Tool):
    slug, tab, map_tab, layout, live = "cast", "Cast", "Cast", "tools/cast.html", True
    title, button, has_odds = "Cast a spell", "Cast", True
    caster = forms.ChoiceField(error_messages={"invalid_choice": "That caster is dead or away."})
    spell = forms.ChoiceField(error_messages={"required": "Choose a spell."})
    who = forms.MultipleChoiceField(
        label="Targets", required=False, error_messages={"invalid_choice": NOT_HERE}
    )
    source = forms.ChoiceField(required=False)
    slot = WholeNumberField(0, HIGHEST_SLOT, label="Slot level", required=False)
    dc = WholeNumberField(1, 60, label="Save DC", required=False)
    attack = WholeNumberField(-20, 50, label="Attack bonus", required=False)
    ac = WholeNumberField(1, 60, label="Target’s AC", required=False)
    level = forms.ChoiceField(label="Leave a crater", required=False)
    ritual = forms.BooleanField(label="As a ritual: takes 10 minutes", required=False)
    foe_name = forms.CharField(label="Name", max_length=36, required=False)
    foe_count = WholeNumberField(1, 20, label="How many", required=False)
    foe_ac = WholeNumberField(1, 60, label="AC", required=False)
    foe_save = WholeNumberField(-20, 50, label="Con save", required=False)

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return scene.has_spells

    def prepare(self) -> None:
        self.initial |= {name: self.given.get(name) for name in ("caster", "spell", "slot")}
        self.creatures = [c for c in self.scene.world.everyone if c.active]
        names = [(creature.id, creature.name) for creature in self.creatures]
        set_choices(self, "caster", [*names, (ENEMY, "An enemy")])
        set_choices(self, "who", names)
        first = self.creatures[0].id if self.creatures else ENEMY
        self.casting = self.scene.world.characters.get(self.given.get("caster") or first)
        self._offer_spells()
        if self.scene.map:
            self.fields["at"] = PointsField(
                self.scene.map.unit, "point", label="Tap its centre on the map", required=False
            )
        self._fit(self.chosen)

    def _offer_spells(self) -> None:
        offered = self.scene.campaign.spells.values_list("id", "name")
        known = set(offered.filter(casters=self.casting.id)) if self.casting else set()
        groups = [
            ("Known", [s for s in offered if s in known]),
            ("Others", [s for s in offered if s not in known]),
        ]
        listing = [group for group in groups if group[1]] if known else list(offered)
        self.fields["spell"].choices = [("", "Choose…"), *listing]  # type: ignore[attr-defined]

    @cached_property
    def chosen(self) -> Spell | None:
        key = self.given.get("spell", "")
        row = self.scene.campaign.spells.filter(pk=key).first() if key else None
        return structs.replace(row.rules, description="", source="") if row else None

    def _fit(self, spell: Spell | None) -> None:
        wanted = [*_FIELDS[spell.effect], *["ritual"] * spell.ritual] if spell else []
        if not self.scene.map or (spell and spell.effect == "shield" and self.casting):
            wanted = [name for name in wanted if name != "at"]
        zones = sorted(self.scene.world.zones.values(), key=lambda zone: zone.name)
        sources = [(zone.id, zone.name) for zone in zones if zone.kind == "source"]
        set_choices(self, "source", [("", "None: a creature"), *sources])
        levels = [(level.key, level.name) for level in self.scene.rules.levels]
        set_choices(self, "level", [("", "No"), *levels])
        if spell and spell.effect == "zone":
            usual = self.scene.rules.area_level(spell.strength).name
            set_choices(self, "level", [("", f"As the spell: {usual}"), *levels])
            self.fields["level"].label = "Level"
        sheet = self.casting.sheet if self.casting else Sheet("")
        usual_values = {
            "slot": spell and spell.level,
            "dc": sheet.spell_dc,
            "attack": sheet.spell_attack,
        }
        for name, value in usual_values.items():
            self.fields[name].widget.attrs["placeholder"] = "" if value is None else str(value)
        # A slot is always read, so that one below the spell's level is refused and not ignored.
        self.shown = wanted
        self.keep_only("caster", "spell", "slot", *wanted)

    def follow(self) -> None:
        """Whenever the area moves, tick those who are in it."""
        area = self._area(self._spot())
        mark, keys = repr(area), [creature.id for creature in self.creatures]
        ticked = [key for key in self.given.getlist("who") if key in keys]
        if area and mark != self.given.get("area"):
            inside = {c.id for c, at in self._tokens() if math.dist(at, area[0]) <= area[1]}
            placed = {creature.id for creature, _ in self._tokens()}
            ticked = [key for key in keys if key in inside or (key in ticked and key not in placed)]
            self.reticked = True
        self.given.setlist("who", ticked)
        self.area = mark

    area, reticked = "", False

    @property
    def who_chips(self) -> list[Chip]:
        return chips(self["who"])

    @property
    def numbers(self) -> list[forms.BoundField]:
        shown = [*self.shown, *["slot"] * bool(self["slot"].errors)]
        names = ("slot", "dc", "attack", "ac", "source", "level", "ritual")
        return [self[name] for name in names if name in shown]

    @property
    def foe_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FOE if name in self.shown]

    def _tokens(self) -> list[tuple[Character, Point]]:
        places = ((creature, creature.position(self.scene.clock)) for creature in self.creatures)
        return [(c, place.at) for c, place in places if place and place.map == self.scene.map_id]

    def _caster_at(self) -> Point | None:
        return next((at for creature, at in self._tokens() if creature is self.casting), None)

    def _spot(self) -> Point | None:
        try:
            points = self.fields["at"].clean(self.given.get("at")) if "at" in self.fields else None
        except forms.ValidationError:
            return None
        return points[-1] if points else None

    def _area(self, spot: Point | None) -> tuple[Point, int] | None:
        spell = self.chosen
        centre = spot if "at" in self.fields else self._caster_at()
        return (centre, spell.radius) if spell and spell.radius and centre else None

    def shapes(self) -> list[Shape]:
        here, area = self._caster_at(), self._area(self._spot())
        reach = self.chosen.reach if self.chosen else None
        return ([circle(here, reach, "reach")] if here and reach else []) + (
            [circle(*area, "draft")] if area else []
        )

    def action(self) -> Cast:
        values, spell, spot = self.cleaned_data, self.chosen, self._spot()
        assert spell
        sheet = self.casting.sheet if self.casting else Sheet("")
        attack = sheet.spell_attack if values.get("attack") is None else values["attack"]
        if attack is None and spell.effect == "attack":
            raise RuleError("Type the attack bonus.", "attack")
        targets = values.get("who", [])
        if spell.effect == "shield" and self._area(spot):
            # Those with tokens are judged by where they stand, round by round.
            targets = [key for key in targets if key not in {c.id for c, _ in self._tokens()}]
        return Cast(
            models.random_id(),
            spell,
            self.casting.id if self.casting else None,
            spell.level if values["slot"] is None else values["slot"],
            tuple(targets),
            self._foes(),
            dc=values.get("dc") or sheet.spell_dc,
            attack=attack or 0,
            ac=values.get("ac"),
            source=values.get("source") or None,
            at=Place(self.scene.map_id, spot) if spot else None,
            level=values.get("level") or None,
            ritual=values.get("ritual", False),
        )

    def _foes(self) -> Foes | None:
        name, number, ac, save = (self.cleaned_data.get(field) for field in FOE)
        if not name and (number or ac or save):
            raise RuleError("Give the foe a name.", "foe_name")
        ids = tuple(models.random_id() for _ in range(number or 1))
        return Foes(ids, Sheet(name, save=save or 0, ac=ac)) if name else None

    def submit(self, submission: Submission) -> None:
        spells.cast(submission, self.action(), self.cleaned_data["spell"])

    def preview(self) -> Preview:
        cast = self.action()
        spell, rows = cast.spell, []
        if spell.effect in ("attack", "area"):
            dice = spell.radiation_dice(max(cast.slot, spell.level))
            struck = [creature for creature in self.creatures if creature.id in cast.targets]
            rows = [Row(c.name, blow_phrase(self.scene, c, dice), "") for c in struck]
        return Preview(rows, self._out_of_range(cast), _in_brief(spell, cast.slot))

    def odds(self) -> dict[str, Any]:
        cast, world = self.action(), self.scene.world.copy()
        if cast.spell.effect not in ("attack", "area"):
            return {}
        foes = (
            {key: Character(key, 0, cast.foes.sheet) for key in cast.foes.ids[:1]}
            if cast.foes
            else {}
        )
        world.characters |= foes
        return {"report": odds.report(self.scene, cast, [*cast.targets, *foes], world)}

    def _out_of_range(self, cast: Cast) -> list[str]:
        here, reach, sheet = self._caster_at(), cast.spell.reach, self.scene.map
        if not here or not reach or not sheet:
            return []
        aims = {c.name: at for c, at in self._tokens() if c.id in cast.targets}
        source = self.scene.world.zones.get(cast.source or "")
        if source and source.centre and source.map == sheet.id:
            aims[source.name] = source.centre
        aims = {"That spot": cast.at.at} if cast.at else aims
        far = [name for name, at in aims.items() if math.dist(here, at) > reach]
        return [f"{listed(far)}: beyond the range of {format_distance(reach, sheet.unit)}."] * bool(
            far
        )


def _in_brief(spell: Spell, slot: int) -> str:
    parts = [
        f"{parse_dice(spell.other_damage)} {spell.other_type}" if spell.other_damage else "",
        f"{spell.radiation_dice(max(slot, spell.level))} radiation" if spell.radiation else "",
        f"{spell.radius}-foot radius" * bool(spell.radius),
        f"range {spell.range}" if spell.reach else "",
        f"for {format_span(spell.rounds)}" if spell.rounds else "",
        "concentration" * spell.concentration,
    ]
    return " · ".join(filter(None, parts))
