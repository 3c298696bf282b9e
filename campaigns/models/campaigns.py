from django.db import models
from django.urls import reverse

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel
from campaigns.models.catalogue import Gear, Spell
from campaigns.models.rulesets import Ruleset


class Campaign(RandomIdModel):
    class Dice(models.TextChoices):
        APP = "app", "The app rolls them"
        GM = "gm", "The GM types them from real dice"
        PLAYERS = "players", "Players roll their own"

    name = models.CharField(max_length=80)
    ruleset = models.ForeignKey(Ruleset, models.PROTECT)
    dice = models.CharField(max_length=8, choices=Dice, default=Dice.APP)
    type_all = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    secret_rolls = models.BooleanField(default=False)
    spells = models.ManyToManyField(Spell, related_name="campaigns")
    gear = models.ManyToManyField(Gear, related_name="campaigns")
    clock = models.BigIntegerField(default=0)
    state = models.JSONField(default=dict, help_text="The engine's Table, but for its clock.")
    places_stamp = models.CharField(
        max_length=16, blank=True, help_text="New whenever a map or a zone changes."
    )
    revision = models.BigIntegerField(default=0, help_text="Rises with every change.")
    cursor = models.BigIntegerField(default=0, help_text="The number of the last entry in force.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dashboard", args=[self.pk])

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


class Piece(RandomIdModel):
    """Part of the engine's world. Undoing its creation empties `state` and keeps the row, so
    that redo finds what is never undone, such as its player, still there."""

    campaign = models.ForeignKey(Campaign, models.CASCADE)
    state = models.JSONField(null=True)

    class Meta:
        abstract = True


class Character(Piece):
    player = models.ForeignKey(User, models.SET_NULL, null=True, related_name="characters")
    spells = models.ManyToManyField(Spell, related_name="casters")
    request = models.JSONField(null=True, help_text="A spell that the player asks to cast.")
    diagnosed = models.BooleanField(default=False)
    notes = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.state["sheet"]["name"]) if self.state else "(undone)"

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])

    @property
    def in_the_dark(self) -> bool:
        """Whether its player sees only what the character feels."""
        return self.campaign.hidden and not self.diagnosed


class Map(Piece):
    picture = models.CharField(max_length=40, blank=True)
    aspect = models.FloatField(default=1, help_text="The picture's height over its width.")


class Zone(Piece):
    notes = models.TextField(blank=True)
