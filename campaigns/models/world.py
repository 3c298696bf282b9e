"""These tables hold the game. Only actions change them, or the journal would not lead to them."""

from typing import ClassVar, Self, TypeVar

from django.db import models
from django.urls import reverse

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel
from campaigns.models.campaigns import Campaign, is_seen
from campaigns.models.homebrew import Spell

Row = TypeVar("Row", bound=models.Model)


class InPlayManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(is_seen("campaign__"), in_play=True)


class Undoable(RandomIdModel):
    """Deleting one in the game, or undoing its creation, keeps the row. What the journal does not
    hold, such as a player or a picture, is then still there when it comes back."""

    campaign = models.ForeignKey(Campaign, models.CASCADE)
    name = models.CharField()
    in_play = models.BooleanField(default=True, help_text="Off once it is deleted or undone.")

    objects: ClassVar[InPlayManager[Self]] = InPlayManager()
    with_undone: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name or "(undone)"


class OnStageManager(InPlayManager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().exclude(presence=Character.Presence.OFFSTAGE)


class Character(Undoable):
    class Presence(models.TextChoices):
        PRESENT = "present"
        ABSENT = "absent"
        ARCHIVED = "archived"
        OFFSTAGE = "offstage"

    con = models.IntegerField(default=10, help_text="The full score, before any damage.")
    save_bonus = models.BigIntegerField(default=0)
    level = models.IntegerField(null=True)
    speed = models.IntegerField(null=True, help_text="Feet a round.")
    immune = models.BooleanField(default=False)
    order = models.BigIntegerField(default=0, help_text="Their place in the party’s list.")
    presence = models.CharField(max_length=8, choices=Presence, default=Presence.PRESENT)
    foe = models.BooleanField("monster", default=False)
    gms_own = models.BooleanField("NPC", default=False)
    crowd = models.CharField(blank=True, help_text="The name of the crowd that they are one of.")
    dead = models.BooleanField(default=False)
    state = models.JSONField(default=dict, help_text="All else that the engine keeps about them.")

    # These are outside the game, so undo leaves them alone.
    player = models.ForeignKey(User, models.SET_NULL, null=True, related_name="characters")
    spells = models.ManyToManyField(Spell, related_name="casters")
    requests = models.JSONField(default=list, help_text="What the player has asked of the GM.")
    diagnosed = models.BooleanField(default=False)
    developed = models.BigIntegerField(
        null=True, help_text="The last entry that their medical record shows in a hidden campaign."
    )
    notes = models.TextField(blank=True)

    # By default a query leaves out those who wait offstage, whom only the GM may know of.
    objects: ClassVar[OnStageManager[Self]] = OnStageManager()
    with_offstage: ClassVar[InPlayManager[Self]] = InPlayManager()

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])

    @property
    def in_the_dark(self) -> bool:
        """Says whether its player sees only what the character feels."""
        return self.campaign.hidden and not self.diagnosed


class Map(Undoable):
    class Unit(models.TextChoices):
        FEET = "ft"
        METRES = "m"
        MILES = "mi"
        KILOMETRES = "km"

    class Hexes(models.TextChoices):
        NONE = ""
        FLAT = "flat"
        POINTED = "pointed"

    width = models.FloatField(default=0, help_text="In feet.")
    height = models.FloatField(default=0, help_text="In feet.")
    grid = models.FloatField(default=0, help_text="The size of a square or a hex, in feet.")
    unit = models.CharField(
        max_length=2, choices=Unit, default=Unit.FEET, help_text="How distances are read out."
    )
    shared = models.BooleanField(default=False, help_text="Whether players can open it.")
    walls_shown = models.BooleanField(default=False, help_text="Whether players are sent them.")
    shared_on_arrival = models.BooleanField(
        default=False, help_text="Whether it becomes shared when one of the party stands on it."
    )
    hexes = models.CharField(
        max_length=7, choices=Hexes, blank=True, default="", help_text="With none, it has squares."
    )
    shift_x = models.FloatField(default=0, help_text="How far right its hexes are moved, in hexes.")
    shift_y = models.FloatField(default=0, help_text="How far down its hexes are moved, in hexes.")

    # No patch holds these. An entry that changes them has a swap.
    picture = models.CharField(max_length=40, blank=True)
    aspect = models.FloatField(default=1, help_text="The picture's height over its width.")


class Zone(Undoable):
    """A zone is a polygon or circle on a map, a circle round its carrier, or has no shape."""

    class Kind(models.TextChoices):
        AREA = "area", "Irradiated area"
        SOURCE = "source"
        SHELTER = "shelter"
        WALL = "wall", "Impassable"
        SLOW = "slow", "Slow ground"

    class Revealed(models.TextChoices):
        NOTHING = ""
        OUTLINE = "outline"
        LEVEL = "level", "Outline and level"

    class Spread(models.TextChoices):
        EVEN = ""
        CRATER = "crater"
        PLUME = "plume"
        STORM = "storm"

    map = models.ForeignKey(Map, models.CASCADE, null=True, related_name="zones")
    carrier = models.ForeignKey(Character, models.CASCADE, null=True, related_name="sources")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.AREA)
    # Null, as the engine has it, so that a row and the journal's copy of it stay equal.
    level = models.CharField(null=True, help_text="The key of a level in the ruleset.")  # noqa: DJ001
    corners = models.JSONField(default=list, help_text="In feet from the map’s top left.")
    centre_x = models.FloatField(null=True)
    centre_y = models.FloatField(null=True)
    radius = models.FloatField(default=0, help_text="In feet.")
    creature_save = models.BigIntegerField(null=True, help_text="If the source is a creature.")
    barrier = models.BooleanField(default=False, help_text="Whether it blocks detecting spells.")
    on = models.BooleanField("switched on", default=True)
    starts = models.BigIntegerField(null=True, help_text="On the game clock, in rounds.")
    ends = models.BigIntegerField(null=True, help_text="On the game clock, in rounds.")
    revealed = models.CharField(
        max_length=8, choices=Revealed, blank=True, help_text="What the players’ map shows of it."
    )
    through_walls = models.BooleanField(default=False)
    fades = models.JSONField(default=list, help_text="The times at which it loses a level.")
    spread = models.CharField(max_length=8, choices=Spread, blank=True)
    drift = models.BigIntegerField(default=0, help_text="The rounds that a plume takes to arrive.")
    artifact = models.JSONField(null=True, help_text="The gear that it is, if any.")
    stamp = models.CharField(
        max_length=16, blank=True, help_text="The campaign’s places stamp when it last changed."
    )

    # This is outside the game, so undo leaves it alone.
    notes = models.TextField(blank=True)


class Place(RandomIdModel):
    """A place is a named point on a map."""

    map = models.ForeignKey(Map, models.CASCADE, related_name="places")
    state = models.JSONField(help_text="All that the engine keeps about it.")


class Survey(models.Model):
    """A survey is what the party's Geiger counters have read on a map."""

    map = models.OneToOneField(Map, models.CASCADE, primary_key=True)
    strokes = models.JSONField(default=list, help_text="Start, end, level, time and if ahead.")


class Walls(models.Model):
    """It holds a map's walls, doors and windows."""

    map = models.OneToOneField(Map, models.CASCADE, primary_key=True)
    segments = models.JSONField(default=list, help_text="The two ends of each, in feet.")
    doors = models.JSONField(default=list, help_text="The name, ends and state of each.")
    stamp = models.CharField(
        max_length=16, blank=True, help_text="The places stamp when the segments last changed."
    )


class SpareWalls(models.Model):
    """It holds walls from a VTT file that the GM has yet to take or leave."""

    class Kind(models.TextChoices):
        FURNITURE = "furniture"
        OUTSIDE = "outside"

    map = models.ForeignKey(Map, models.CASCADE, related_name="spare_walls")
    kind = models.CharField(max_length=10, choices=Kind)
    plan = models.JSONField(help_text="Its lines and doors, with the map’s width as the unit.")


class Track(models.Model):
    """A track is where a group is at each time of a walk. Walkers and entries share one copy."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False, related_name="tracks")
    key = models.CharField(max_length=32, help_text="A digest of its points.")
    points = models.BinaryField(help_text="Time, x and y of each, as little-endian doubles.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "key"), name="one_track_each"),)
