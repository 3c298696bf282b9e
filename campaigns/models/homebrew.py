"""These tables hold the rulesets, spells and gear, whether built in or homebrew."""

from typing import Any

import msgspec
from django.db import models

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel
from rules import gear
from rules.mechanics.registry import USUAL_FOR_CATALOGUE, all_mechanics
from rules.spells import spell


def mechanic_choices() -> list[tuple[str, str]]:
    return [(mechanic.key, mechanic.label) for mechanic in all_mechanics()]


class MechanicField(models.CharField):
    """Keeps its choices out of migrations, which would otherwise import the mechanics."""

    def deconstruct(self) -> Any:
        name, _, args, options = super().deconstruct()
        options.pop("choices", None)
        return name, "django.db.models.CharField", args, options


class Ruleset(RandomIdModel):
    name = models.CharField(max_length=80)
    mechanic = MechanicField("kind of rules", max_length=16, choices=mechanic_choices)
    built_in = models.SlugField(unique=True, null=True, blank=True, editable=False)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, editable=False)
    version = models.ForeignKey("RulesetVersion", models.PROTECT, related_name="+", editable=False)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class RulesetVersion(RandomIdModel):
    """A version never changes, and outlives its ruleset for the journal's sake."""

    ruleset = models.ForeignKey(Ruleset, models.SET_NULL, null=True, related_name="versions")
    number = models.PositiveIntegerField()
    data = models.JSONField()
    author = models.ForeignKey(User, models.SET_NULL, null=True)
    saved = models.DateTimeField(auto_now_add=True)


class CatalogueItem(RandomIdModel):
    """It is a spell or gear. Its other columns are the fields of the rules' own type."""

    name = models.CharField(max_length=80)
    mechanic = MechanicField(
        "kind of rules", max_length=16, choices=mechanic_choices, default=USUAL_FOR_CATALOGUE
    )
    description = models.TextField(max_length=20_000, blank=True)
    source = models.CharField(max_length=200, blank=True)
    built_in = models.SlugField(unique=True, null=True, blank=True, editable=False)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Spell(CatalogueItem):
    level = models.SmallIntegerField(default=1)
    school = models.CharField(max_length=40, blank=True)
    casting_time = models.CharField(max_length=200, blank=True)
    range = models.CharField(max_length=200, blank=True)
    components = models.CharField(max_length=1000, blank=True)
    duration = models.CharField(max_length=200, blank=True)
    ritual = models.BooleanField(default=False)
    concentration = models.BooleanField(default=False)
    reminder = models.CharField(max_length=200, blank=True)
    effect = models.CharField(max_length=20, default="text")
    radius = models.IntegerField(default=0)
    radiation = models.CharField(max_length=60, blank=True)
    per_slot = models.CharField(max_length=60, blank=True)
    other_damage = models.CharField(max_length=60, blank=True)
    other_type = models.CharField(max_length=20, blank=True)
    half_on_save = models.BooleanField(default=True)
    levels = models.SmallIntegerField(default=0)
    any_cause = models.BooleanField(default=False)
    strength = models.SmallIntegerField(default=1)

    class Meta:
        ordering = ("level", "name")

    @property
    def rules(self) -> spell.Spell:
        return msgspec.convert(self, spell.Spell, from_attributes=True)


class Gear(CatalogueItem):
    cells = models.BooleanField(default=False)
    doses = models.SmallIntegerField(default=0)
    suit = models.BooleanField(default=False)
    save_bonus = models.SmallIntegerField(default=0)
    advantage = models.BooleanField(default=False)
    immunity = models.SmallIntegerField(default=0)
    reduction = models.SmallIntegerField(default=0)
    resistance = models.SmallIntegerField(default=0)
    geiger = models.BooleanField(default=False)
    dosimeter = models.BooleanField(default=False)
    lasts = models.CharField(max_length=60, blank=True)
    levels = models.SmallIntegerField(default=0)
    any_cause = models.BooleanField(default=False)
    cures = models.BooleanField(default=False)
    cure_delay = models.CharField(max_length=60, blank=True)
    heals_damage = models.CharField(max_length=60, blank=True)
    heals_drain = models.CharField(max_length=60, blank=True)
    heals_creep = models.CharField(max_length=60, blank=True)
    removes = models.CharField(max_length=60, blank=True)
    purges = models.BooleanField(default=False)
    strength = models.SmallIntegerField(default=0)
    radius = models.IntegerField(default=0)
    taken_in = models.CharField(max_length=8, blank=True)
    made_for = models.JSONField(
        null=True,
        blank=True,
        editable=False,
        help_text="The rulesets whose scale a built-in item suits. An empty list means any scale.",
    )

    class Meta:
        ordering = ("name",)
        verbose_name_plural = "gear"

    @property
    def rules(self) -> gear.Gear:
        return msgspec.convert(self, gear.Gear, from_attributes=True)
