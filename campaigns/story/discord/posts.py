"""Posts to a campaign's Discord channel. No transaction is open while anything is sent."""

from collections.abc import Collection

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils.text import Truncator
from django.views.decorators.debug import sensitive_variables
from msgspec import Struct

from campaigns.core.bidi import isolated
from campaigns.models import DiscordPost, Webhook
from campaigns.story.discord import client
from campaigns.story.discord.text import MOST_PARTS, MOST_UNITS, split
from rules.errors import RuleError

POSTS_KEPT = 20
NOT_CONNECTED = "This campaign has no Discord channel. Connect one first."
TOO_LONG = f"This is too long for Discord, at over {MOST_PARTS} messages."
UNDER_WAY = "It is being sent, or its sending was cut off. Reload this, and look in the channel."


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    status: client.Status = "unsent"
    reason: str = ""

    @property
    def excerpt(self) -> str:
        """Returns enough of the text to find it by in the channel."""
        return Truncator("\n".join(filter(None, self.text.splitlines()))).chars(160)


def parts_of(post: DiscordPost) -> list[Part]:
    return msgspec.convert(post.parts, list[Part])


def messages_for(text: str) -> list[str]:
    """Splits the text into messages, or raises RuleError if they are too many."""
    if len(text) > MOST_PARTS * MOST_UNITS or len(messages := split(isolated(text))) > MOST_PARTS:
        raise RuleError(TOO_LONG)
    return messages


def is_connected(campaign_id: str) -> bool:
    return Webhook.objects.filter(campaign=campaign_id).exists()


def publish(campaign_id: str, key: str, title: str, text: str) -> tuple[DiscordPost, bool]:
    """Returns the post, and whether this call tried to send it.
    `key` becomes the post's id, so that a second tap finds it and sends nothing."""
    if not is_connected(campaign_id):
        raise RuleError(NOT_CONNECTED)
    parts = [Part(message) for message in messages_for(text)]
    post, _ = DiscordPost.objects.get_or_create(
        pk=key,
        campaign_id=campaign_id,
        defaults={"title": title, "parts": msgspec.to_builtins(parts)},
    )
    posts = DiscordPost.objects.filter(campaign=campaign_id)
    posts.filter(pk__in=posts.order_by("-made")[POSTS_KEPT:]).delete()
    return post, send_parts(post, range(len(parts)), tries=0)


@sensitive_variables()
def send_parts(post: DiscordPost, numbers: Collection[int], tries: int) -> bool:
    """Sends these parts, or returns False if a sending has begun since the post had `tries`."""
    webhook = Webhook.objects.filter(campaign=post.campaign_id).first()
    if not webhook:
        raise RuleError(NOT_CONNECTED)
    texts = {n: part.text for n, part in enumerate(parts_of(post)) if n in numbers}
    # Until an answer is stored, the truth is that they may have been sent.
    under_way = {n: Part(text, "unsure", UNDER_WAY) for n, text in texts.items()}
    unchanged = DiscordPost.objects.filter(pk=post.pk, tries=tries)
    if not unchanged.update(parts=_updated_parts(post, under_way), tries=F("tries") + 1):
        return False
    deliveries = client.send(webhook.address, list(texts.values()))
    results = {n: Part(texts[n], *one) for n, one in zip(texts, deliveries, strict=True)}
    with transaction.atomic():
        if latest := DiscordPost.objects.select_for_update().filter(pk=post.pk).first():
            latest.parts = _updated_parts(latest, results)
            latest.save(update_fields=["parts"])
    return True


def _updated_parts(post: DiscordPost, changed: dict[int, Part]) -> object:
    return msgspec.to_builtins([changed.get(n, part) for n, part in enumerate(parts_of(post))])
