"""These tables hold chapters, notes and Discord posts. Undo leaves them alone."""

from django.db import models
from django.urls import reverse

from campaigns.models.base import RandomIdModel
from campaigns.models.campaigns import Campaign


class Passage(RandomIdModel):
    """It is a chapter's heading or a story note."""

    class Kind(models.TextChoices):
        CHAPTER = "chapter"
        PUBLIC = "public", "Public note"
        PRIVATE = "private", "Private note"

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False, related_name="passages")
    kind = models.CharField(max_length=8, choices=Kind)
    text = models.TextField(help_text="A chapter’s name, or a note.")
    after = models.BigIntegerField(help_text="The number of the entry that it follows.")
    order = models.BigIntegerField(help_text="Its place among those that follow one entry.")

    class Meta:
        ordering = ("after", "order")
        indexes = (models.Index(fields=("campaign", "after"), name="passages_in_order"),)

    def __str__(self) -> str:
        return self.text

    @property
    def is_chapter(self) -> bool:
        return self.kind == self.Kind.CHAPTER


class ToldChapter(models.Model):
    """It holds a chapter as a recap last told it. One that is missing is told again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="told_chapters")
    after = models.BigIntegerField(help_text="The number of the last entry before it.")
    edition = models.CharField(max_length=16, help_text="The program that worded it.")
    digest = models.CharField(max_length=16, help_text="All else that it was made from.")
    told = models.TextField()


class Webhook(models.Model):
    """The address is a secret. It has a table of its own, so that only sending reads it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    address = models.CharField()


class DiscordPost(RandomIdModel):
    """A text that has gone to Discord is kept, so that a part of it can be sent again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="discord_posts")
    title = models.CharField()
    parts = models.JSONField(help_text="The text of each message, and what became of it.")
    tries = models.IntegerField(default=0, help_text="Rises as each sending begins.")
    made = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("discord-post", args=[self.campaign_id, self.pk])
