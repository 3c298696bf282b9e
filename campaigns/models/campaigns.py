"""These tables hold a campaign and its members."""

from django.db import models
from django.urls import reverse

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel
from campaigns.models.homebrew import Gear, Ruleset, RulesetVersion, Spell


class Campaign(RandomIdModel):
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


class Membership(RandomIdModel):
    class Role(models.TextChoices):
        GM = "gm", "GM"
        PLAYER = "player", "Player"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "user"), name="one_role_each"),)
