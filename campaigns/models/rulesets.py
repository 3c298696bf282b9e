from typing import Any

from django.db import models

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel
from rules.mechanics.registry import all_mechanics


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
    mechanic = MechanicField(max_length=16, choices=mechanic_choices)
    built_in = models.SlugField(unique=True, null=True, blank=True, editable=False)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, editable=False)
    version = models.ForeignKey("RulesetVersion", models.PROTECT, related_name="+", editable=False)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class RulesetVersion(RandomIdModel):
    """One saved state of a ruleset. It never changes, and outlives the ruleset for the journal."""

    ruleset = models.ForeignKey(Ruleset, models.SET_NULL, null=True, related_name="versions")
    number = models.PositiveIntegerField()
    data = models.JSONField()
    author = models.ForeignKey(User, models.SET_NULL, null=True)
    saved = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Version {self.number}"
