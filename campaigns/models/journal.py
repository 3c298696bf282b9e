"""These tables hold a campaign's journal."""

from django.db import models
from django.db.models.functions import Now

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel
from campaigns.models.campaigns import Campaign
from campaigns.models.homebrew import RulesetVersion
from campaigns.models.world import Character, Map
from rules.engine import events
from rules.engine.events import load_event


class Entry(RandomIdModel):
    """An entry is one action, with all that it takes to undo, redo or play it again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False, related_name="entries")
    number = models.BigIntegerField()
    version = models.ForeignKey(RulesetVersion, models.PROTECT)
    other_version = models.ForeignKey(
        RulesetVersion,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="If it changes the tables, those that undoing it, or else redoing it, goes to.",
    )
    author = models.ForeignKey(User, models.SET_NULL, null=True)
    action = models.JSONField()
    started = models.BigIntegerField()
    ended = models.BigIntegerField(default=0)
    left = models.BigIntegerField(default=0, help_text="Rounds that it left to be continued.")
    typed = models.CharField(max_length=8, help_text="Which dice a person rolls.")
    open_rolls = models.BooleanField(default=False, help_text="Players are asked for saves.")
    discreet = models.BooleanField(default=False, help_text="Time stops only for what is felt.")
    hurried = models.BooleanField(default=False, help_text="The app rolls the rest.")
    hurried_at = models.BigIntegerField(default=0, help_text="The time that it does so from.")
    stop_at = models.BigIntegerField(null=True)
    rolls = models.JSONField(default=dict)
    owed = models.JSONField(default=list)
    before = models.JSONField()
    after = models.JSONField()
    ledger = models.JSONField(default=dict, help_text="Its journeys, and its exposure by origin.")
    event_count = models.IntegerField(default=0)
    played = models.BigIntegerField(default=0, help_text="The revision it was last played at.")
    undone = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "entries"
        constraints = (models.UniqueConstraint(fields=("campaign", "number"), name="entry_order"),)


class SearchText(models.Model):
    """It holds what a search looks for in an entry. One that is missing is made again."""

    entry = models.OneToOneField(
        Entry, models.CASCADE, primary_key=True, related_name="search_text"
    )
    edition = models.CharField(max_length=16, help_text="The program that worded it.")
    words = models.TextField()
    subjects = models.TextField(help_text="Whom its lines are about.")
    title = models.TextField(help_text="What its title is made from, if that may name somebody.")


class Swap(models.Model):
    """It holds the picture and spare walls that undoing or redoing an entry gives a map.
    A part that the entry left alone is null."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True)
    map = models.ForeignKey(Map, models.CASCADE, related_name="swaps")
    picture = models.CharField(max_length=40, null=True)  # noqa: DJ001
    aspect = models.FloatField(default=1, help_text="The picture's height over its width.")
    spare_walls = models.JSONField(null=True, help_text="The plan of each kind.")


class Event(models.Model):
    """An event is one thing that happened, as numbers. It is worded when it is shown."""

    entry = models.ForeignKey(Entry, models.CASCADE, db_index=False, related_name="events")
    position = models.IntegerField()
    character = models.ForeignKey(Character, models.CASCADE, null=True, db_index=False)
    at = models.BigIntegerField()
    kind = models.CharField(max_length=20)
    data = models.JSONField()
    felt = models.BooleanField()
    folded = models.BooleanField(default=False, help_text="Another event sums it up.")
    numbers = models.JSONField(default=dict, help_text="How the character stood just after it.")

    class Meta:
        indexes = (
            models.Index(fields=("entry", "position"), name="events_of_entry"),
            models.Index(fields=("character", "id"), name="events_of_character"),
        )

    @property
    def typed(self) -> events.Event:
        """Returns it as the engine made it."""
        return load_event(
            self.kind,
            self.data,
            at=self.at,
            who=self.character_id,
            felt=self.felt,
            numbers=self.numbers,
            folded=self.folded,
        )


class Receipt(models.Model):
    """A receipt is a form's one-use key. It outlives undo, so a late repeat counts for nothing."""

    key = models.CharField(primary_key=True, max_length=32)
    campaign = models.ForeignKey(Campaign, models.CASCADE)
    made = models.DateTimeField(db_default=Now())
