"""Casting a spell. The form has only the fields that the chosen spell's effect needs."""

from functools import cached_property
from typing import Any

from django import forms
from msgspec import structs

from campaigns import models
from campaigns.core.commit.store import Submission
from campaigns.core.forms.chips import ChipGroup, character_chips
from campaigns.core.forms.fields import PointsField, WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, Preview, Tool, set_choices
from campaigns.core.labels import labelled
from campaigns.core.presenters import cautions, odds
from campaigns.core.presenters.figures import Shape
from campaigns.core.presenters.previews import exposure_preview
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import source_name
from campaigns.spells import previews, services
from campaigns.spells.aiming import Aim
from rules.actions.foes import Foes
from rules.actions.spells import Cast
from rules.engine.rehearsal import rehearse
from rules.engine.state import StatBlock
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.space.places import Point
from rules.spells.spell import HIGHEST_SLOT, Spell

ENEMY = "enemy"
_COMPASS = (
    "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west",
)  # fmt: skip
WINDS = [("", "No"), *((str(45 * n), f"Blowing {way}") for n, way in enumerate(_COMPASS))]
FOE = ("foe_name", "foe_count", "foe_ac", "foe_save", "foe_tireless")


def _fields_for(spell: Spell) -> list[str]:
    names: list[str] = [name for name in spell.behaviour.inputs if name != "foes"]
    if "foes" in spell.behaviour.inputs:
        names += FOE
    if spell.ritual:
        names.append("ritual")
    return names


class CastForm(Tool):
    slug, tab, layout, live = "cast", "Cast", "spells/cast.html", True
    tab_order = 40
    title, button, has_odds = "Cast a spell", "Cast", True
    reticked = False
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
    level = forms.ChoiceField(required=False)
    wind = forms.TypedChoiceField(
        label="And a plume", choices=WINDS, coerce=int, empty_value=None, required=False
    )
    ritual = forms.BooleanField(label="As a ritual: 10 minutes longer", required=False)
    foe_name = forms.CharField(label="Name", max_length=36, required=False)
    foe_count = WholeNumberField(1, 20, label="How many", required=False)
    foe_ac = WholeNumberField(1, 60, label="AC", required=False)
    foe_save = WholeNumberField(-20, 50, label="Con save", required=False)
    foe_tireless = forms.BooleanField(label="Immune to exhaustion", required=False)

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
        self.aim, self.automatic = self.given.get("aim", ""), self.given.get("automatic", "")

    def _offer_spells(self) -> None:
        ticked = self.scene.campaign.spells.values_list("id", "name")
        known = dict(ticked.filter(casters=self.casting.id)) if self.casting else {}
        offered = labelled(models.Spell, list(ticked))
        groups = [
            ("Known", [s for s in offered if s[0] in known]),
            ("Others", [s for s in offered if s[0] not in known]),
        ]
        choices = [group for group in groups if group[1]] if known else offered
        set_choices(self, "spell", [("", "Choose…"), *choices])

    @cached_property
    def chosen(self) -> Spell | None:
        key = self.given.get("spell", "")
        row = self.scene.campaign.spells.filter(pk=key).first() if key else None
        return structs.replace(row.rules, description="", source="") if row else None

    def _fit(self, spell: Spell | None) -> None:
        wanted = _fields_for(spell) if spell else []
        if not self.scene.map or self._aim().is_on_caster:
            wanted = [name for name in wanted if name != "at"]
        if not self._aim().map:
            wanted = [name for name in wanted if name != "wind"]
        if "tireless" not in mechanic_of(self.scene.rules).stat_fields:
            wanted = [name for name in wanted if name != "foe_tireless"]
        zones = sorted(self.scene.world.zones.values(), key=lambda zone: zone.name)
        sources = [(z.id, source_name(self.scene, z)) for z in zones if z.kind == "source"]
        set_choices(self, "source", [("", "None: a creature"), *sources])
        levels = [(level.key, level.name) for level in self.scene.rules.levels]
        if spell:
            self.fields["level"].label, blank = spell.behaviour.level_choice(
                self.scene.rules, spell
            )
            set_choices(self, "level", [("", blank), *levels])
        stats = self.casting.stats if self.casting else StatBlock("")
        usual_values = {
            "slot": spell and spell.level,
            "dc": stats.spell_dc,
            "attack": stats.spell_attack,
        }
        for name, value in usual_values.items():
            self.fields[name].widget.attrs["placeholder"] = "" if value is None else str(value)
        # A slot is always read, so that one below the spell's level is refused and not ignored.
        self.shown = wanted
        self.keep_only("caster", "spell", "slot", *wanted)

    def follow(self) -> None:
        """Whenever the spell, its area or who is in it changes, the old ticks give way."""
        keys, aim = [creature.id for creature in self.creatures], self._aim()
        sent = ticked = [key for key in keys if key in self.given.getlist("who")]
        stale, caught = set(self.automatic.split()), aim.caught()
        if caught is not None:
            stale.update(aim.tokens)
        inside = caught or set()
        aimed, automatic = f"{self.given.get('spell')} {aim.area}", " ".join(sorted(inside))
        if (aimed, automatic) != (self.aim, self.automatic):
            ticked = [key for key in keys if key in inside or (key in sent and key not in stale)]
            self.aim, self.automatic = aimed, automatic
        self.given.setlist("who", ticked)
        self.reticked = ticked != sent

    @property
    def who_chips(self) -> list[ChipGroup]:
        return character_chips(self["who"], self.scene)

    @property
    def numbers(self) -> list[forms.BoundField]:
        shown = [*self.shown, "slot"] if self["slot"].errors else self.shown
        names = ("slot", "dc", "attack", "ac", "source", "level", "wind", "ritual")
        return [self[name] for name in names if name in shown]

    @property
    def foe_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FOE if name in self.shown]

    def _spot(self) -> Point | None:
        try:
            points = self.fields["at"].clean(self.given.get("at")) if "at" in self.fields else None
        except forms.ValidationError:
            return None
        return points[-1] if points else None

    def _aim(self) -> Aim:
        return Aim(self.scene, self.chosen, self.casting, self._spot())

    def shapes(self) -> list[Shape]:
        return self._aim().shapes()

    def action(self) -> Cast:
        values, spell = self.cleaned_data, self.chosen
        assert spell
        stats = self.casting.stats if self.casting else StatBlock("")
        attack = stats.spell_attack if values.get("attack") is None else values["attack"]
        if attack is None and "attack" in spell.behaviour.inputs:
            raise RuleError("Type the attack bonus.", "attack")
        return Cast(
            models.random_id(),
            spell,
            self.casting.id if self.casting else None,
            spell.level if values["slot"] is None else values["slot"],
            tuple(values.get("who", ())),
            self._foes(),
            dc=values.get("dc") or stats.spell_dc,
            attack=attack or 0,
            ac=values.get("ac"),
            source=values.get("source") or None,
            at=self._aim().place,
            level=values.get("level") or None,
            ritual=values.get("ritual", False),
            wind=values.get("wind"),
        )

    def _foes(self) -> Foes | None:
        name, number, ac, save, tireless = (self.cleaned_data.get(field) for field in FOE)
        if not name and (number or ac or save or tireless):
            raise RuleError("Give the foe a name.", "foe_name")
        ids = tuple(models.random_id() for _ in range(number or 1))
        if not name:
            return None
        return Foes(ids, StatBlock(name, save=save or 0, ac=ac, tireless=bool(tireless)))

    def submit(self, submission: Submission) -> None:
        services.cast(submission, self.action(), self.cleaned_data["spell"])

    def preview(self) -> Preview:
        cast = self.action()
        try:
            rehearsal = self.rehearsal
        except RuleError:
            # The cautions go on to give the reason.
            return Preview(hint=previews.in_brief(cast))
        rows = previews.blows(self.scene, cast)
        if cast.spell.behaviour.shields:
            rows += previews.shielded(self.scene, rehearsal)
        if cast.rounds:
            rows += exposure_preview(self.scene, rehearsal)
        return Preview(rows, self._aim().out_of_range(cast), previews.in_brief(cast))

    def cautions(self) -> list[str]:
        """The rehearsal comes first, so that nothing is asked about a casting that is refused."""
        cast, rehearsal = self.action(), self.rehearsal
        found = list(previews.cautions(self.scene, cast))
        if cast.rounds:
            found += super().cautions()
            found += cautions.in_radiation(self.scene, rehearsal, self.active)
        return found

    def odds(self) -> dict[str, Any]:
        """A casting that would be refused has none."""
        cast, world = self.action(), self.scene.world.copy()
        rehearse(world, self.scene.rules, cast)
        if not cast.spell.strike:
            return {"report": odds.report(self.scene, cast, ())} if cast.rounds else {}
        targets = list(cast.targets)
        if cast.foes:
            # They are all alike, so one stands for them.
            key = cast.foes.ids[0]
            new_character = mechanic_of(self.scene.rules).new_character
            world.characters[key] = new_character(key, 0, cast.foes.stats)
            targets.append(key)
        return {"report": odds.report(self.scene, cast, targets, world)}
