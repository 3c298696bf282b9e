"""This form casts a spell, and has only the fields that the chosen spell's effect needs."""

from typing import Any

from django import forms
from django.utils.functional import cached_property
from msgspec import structs

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, attempted
from campaigns.core.forms.fields import PointsField, WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, Preview, Tool, set_choices
from campaigns.core.names import labelled
from campaigns.core.presenters import cautions, odds
from campaigns.core.presenters.graphics import Shape
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import source_name
from campaigns.party.sheets import sheet_of
from campaigns.requests.services import grant
from campaigns.requests.standing import waiting_requests
from campaigns.requests.stored import CastRequest
from campaigns.spells import previews
from campaigns.spells.previews import Aim
from rules.actions.monsters import Foes
from rules.actions.spells import Cast
from rules.dice.save_numbers import usual_save
from rules.engine.character import StatBlock
from rules.engine.play import rehearse
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.space.maps import Point
from rules.spells.spell import HIGHEST_SLOT, Spell

ENEMY = "enemy"
_COMPASS = (
    "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west",
)  # fmt: skip
WINDS = [("", "None"), *((str(45 * n), f"Blowing {way}") for n, way in enumerate(_COMPASS))]
FOE = ("foe_name", "foe_count", "foe_ac", "foe_save", "foe_tireless")


class CastForm(Tool):
    slug = "cast"
    tab = "Cast"
    layout = "spells/cast.html"
    live = True
    tab_order = 40
    title = "Cast a spell"
    button = "Cast"
    has_odds = True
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
        label="Fallout plume", choices=WINDS, coerce=int, empty_value=None, required=False
    )
    ritual = forms.BooleanField(label="As a ritual: 10 minutes longer", required=False)
    foe_name = forms.CharField(label="Monster’s name", max_length=36, required=False)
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
        self.stats = self.casting.stats if self.casting else StatBlock("")
        self._offer_spells()
        self._fit_fields(self.chosen)
        self.aim = Aim(self.scene, self.chosen, self.casting, self._spot())
        self.aimed = self.given.get("aim", "")
        self.automatic = self.given.get("automatic", "")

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

    def _fit_fields(self, spell: Spell | None) -> None:
        rules = self.scene.rules
        wanted: list[str] = []
        if spell:
            wanted += spell.behaviour.inputs
            wanted += FOE if "foes" in wanted else ()
            wanted += ["ritual"] if spell.ritual else []
            self.fields["level"].label, blank = spell.behaviour.level_choice(rules, spell)
            levels = [(level.key, level.name) for level in rules.levels]
            set_choices(self, "level", [("", blank), *levels])
        aim = Aim(self.scene, spell, self.casting)
        if self.scene.map and not aim.is_on_caster:
            self.fields["at"] = PointsField(
                self.scene.map.unit, "point", label="Tap its centre on the map", required=False
            )
        if not aim.map:
            del self.fields["wind"]
        if "tireless" not in mechanic_of(rules).stat_fields:
            del self.fields["foe_tireless"]
        sheet = sheet_of(rules)
        if not sheet.has_bonus:
            # A spell's save is on a d20, to which a die, a pool or a target adds nothing.
            del self.fields["foe_save"]
        elif not sheet.reads_con:
            self.fields["foe_save"].label = "Save"
        zones = sorted(self.scene.world.zones.values(), key=lambda zone: zone.name)
        offstage = {one.id for one in self.scene.world.offstage}
        in_play = (z for z in zones if z.kind == "source" and z.carrier not in offstage)
        sources = [(zone.id, source_name(self.scene, zone)) for zone in in_play]
        set_choices(self, "source", [("", "None: target a creature"), *sources])
        usual_values = {
            "slot": spell and spell.level,
            "dc": self.stats.spell_dc,
            "attack": self.stats.spell_attack,
        }
        for name, value in usual_values.items():
            self.fields[name].widget.attrs["placeholder"] = "" if value is None else str(value)
        self.shown = [name for name in wanted if name in self.fields]
        # A slot is always read, so that one below the spell's level is refused and not ignored.
        self.keep_only("caster", "spell", "slot", *self.shown)

    def follow(self) -> None:
        """Whenever the spell, its area or who is in it changes, the old ticks give way."""
        keys = [creature.id for creature in self.creatures]
        sent = ticked = [key for key in keys if key in self.given.getlist("who")]
        stale = set(self.automatic.split())
        caught = self.aim.caught()
        if caught is not None:
            stale.update(self.aim.tokens)
        inside = caught or set()
        aimed = f"{self.given.get('spell')} {self.aim.area}"
        automatic = " ".join(sorted(inside))
        if (aimed, automatic) != (self.aimed, self.automatic):
            ticked = [key for key in keys if key in inside or (key in sent and key not in stale)]
            self.aimed = aimed
            self.automatic = automatic
        self.given.setlist("who", ticked)
        self.reticked = ticked != sent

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

    def shapes(self) -> list[Shape]:
        return self.aim.shapes()

    def action(self) -> Cast:
        values = self.cleaned_data
        spell = self.chosen
        assert spell
        attack = self.stats.spell_attack if values.get("attack") is None else values["attack"]
        if attack is None and "attack" in spell.behaviour.inputs:
            raise RuleError("Type the attack bonus.", "attack")
        return Cast(
            models.random_id(),
            spell,
            self.casting.id if self.casting else None,
            spell.level if values["slot"] is None else values["slot"],
            tuple(values.get("who", ())),
            self._foes(),
            dc=values.get("dc") or self.stats.spell_dc,
            attack=attack or 0,
            ac=values.get("ac"),
            source=values.get("source") or None,
            at=self.aim.spot,
            level=values.get("level") or None,
            ritual=values.get("ritual", False),
            wind=values.get("wind"),
        )

    def _foes(self) -> Foes | None:
        name, number, ac, save, tireless = (self.cleaned_data.get(field) for field in FOE)
        if not name and (number or ac or save or tireless):
            raise RuleError("Give the monster a name.", "foe_name")
        if not name:
            return None
        ids = tuple(models.random_id() for _ in range(number or 1))
        if save is None:
            save = usual_save(sheet_of(self.scene.rules).style)
        return Foes(ids, StatBlock(name, save=save, ac=ac, tireless=bool(tireless)))

    def submit(self, submission: Submission) -> None:
        _cast(submission, self.action(), self.cleaned_data["spell"])

    def preview(self) -> Preview:
        cast = self.action()
        try:
            rehearsal = self.rehearsal
        except RuleError:
            # The cautions go on to give the reason.
            return Preview(hint=previews.in_brief(cast))
        rows = previews.rows(self.scene, cast, rehearsal)
        return Preview(rows, self.aim.out_of_range(cast), previews.in_brief(cast))

    def cautions(self) -> list[str]:
        cast = self.action()
        # The rehearsal comes first, so that nothing is asked about a casting that is refused.
        rehearsal = self.rehearsal
        found = list(previews.cautions(self.scene, cast))
        if cast.rounds:
            found += super().cautions()
            found += cautions.in_radiation(self.scene, rehearsal, self.active)
        return found

    def odds(self) -> dict[str, Any]:
        cast = self.action()
        world = self.scene.world.copy()
        # This refuses a casting that cannot be made.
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


@attempted
def _cast(submission: Submission, action: Cast, spell_id: str) -> None:
    """Casts the spell, and so answers any request that its caster has made for it."""
    scene = submission.scene
    caster = scene.world.characters.get(action.caster or "")
    for request in waiting_requests(scene, caster) if caster else ():
        if caster and isinstance(request, CastRequest) and request.spell == spell_id:
            grant(submission, caster.id, request.topic, action)
            return
    play.perform(submission, action)
