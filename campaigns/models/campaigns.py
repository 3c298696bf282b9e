"""These tables hold a campaign and its members."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ClassVar

from django.db import models
from django.urls import reverse

from campaigns.models.accounts import User, new_token
from campaigns.models.base import RandomIdModel
from campaigns.models.homebrew import Gear, Ruleset, RulesetVersion, Spell

_OWN_DRAFT: ContextVar[str] = ContextVar("own_draft", default="")


@contextmanager
def seeing_draft(campaign_id: str) -> Iterator[None]:
    """Lets the code within it, and nobody else, find a campaign that is still being built."""
    token = _OWN_DRAFT.set(campaign_id)
    try:
        yield
    finally:
        _OWN_DRAFT.reset(token)


def is_seen(path: str = "") -> models.Q:
    """Matches the campaigns that are whole. `path` leads to them from another model."""
    whole = models.Q((f"{path}stage", Campaign.Stage.WHOLE))
    draft = _OWN_DRAFT.get()
    return whole | models.Q((f"{path}pk", draft)) if draft else whole


class SeenManager(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        return super().get_queryset().filter(is_seen())


class Campaign(RandomIdModel):
    class Stage(models.TextChoices):
        DRAFT = "draft", "Being built"
        WHOLE = "whole"
        DELETED = "deleted", "Being cleared away"

    class Dice(models.TextChoices):
        APP = "app", "The app rolls them"
        GM = "gm", "The GM types them from real dice"
        PLAYERS = "players", "Players roll their own"

    name = models.CharField(max_length=80)
    ruleset = models.ForeignKey(Ruleset, models.PROTECT)
    held_version = models.ForeignKey(
        RulesetVersion,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The tables that it plays while Undo has it where its ruleset’s do not fit.",
    )
    dice = models.CharField(max_length=8, choices=Dice, default=Dice.APP)
    type_all = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    secret_rolls = models.BooleanField(default=False)
    accept_gear = models.BooleanField(default=False, help_text="Gear requests need no GM.")
    screen_token = models.CharField(
        max_length=32, null=True, blank=True, unique=True, help_text="In its screen’s link."
    )
    code_token = models.CharField(
        max_length=32,
        null=True,
        blank=True,
        unique=True,
        default=new_token,
        help_text="In the table’s code.",
    )
    code_on_screen = models.BooleanField(default=False)
    last_knock = models.DateTimeField(null=True, blank=True)
    spells = models.ManyToManyField(Spell, related_name="campaigns")
    gear = models.ManyToManyField(Gear, related_name="campaigns")
    clock = models.BigIntegerField(default=0)
    state = models.JSONField(default=dict, help_text="Its options, running spells and time left.")
    places_stamp = models.CharField(
        max_length=16, blank=True, help_text="New whenever a map or a zone changes."
    )
    passages_stamp = models.CharField(
        max_length=16, blank=True, help_text="New whenever a chapter or a note is added or moved."
    )
    revision = models.BigIntegerField(default=0, help_text="Rises with every change.")
    cursor = models.BigIntegerField(default=0, help_text="The number of the last entry in force.")
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.WHOLE, editable=False)

    objects: ClassVar[SeenManager] = SeenManager()
    with_unseen: ClassVar[models.Manager["Campaign"]] = models.Manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dashboard", args=[self.pk])

    @property
    def version_id(self) -> str:
        """Returns the id of the ruleset version that it plays."""
        return self.held_version_id or self.ruleset.version_id

    @property
    def rolls_in_secret(self) -> bool:
        return self.hidden and self.secret_rolls


class Draft(models.Model):
    """It holds what it takes to clear away a campaign that is never finished."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    lock = models.CharField(max_length=40, help_text="The file lock that its builder holds.")
    versions = models.JSONField(default=list, help_text="The ruleset versions made for it.")


class Membership(RandomIdModel):
    class Role(models.TextChoices):
        GM = "gm", "GM"
        PLAYER = "player", "Player"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "user"), name="one_role_each"),)
