import secrets
from functools import partial

from django.db import models
from django.urls import reverse

from campaigns.models.accounts import User
from campaigns.models.base import RandomIdModel

# Hex, because chat apps drop a closing dash or underscore from a link.
new_token = partial(secrets.token_hex, 16)


class Link(RandomIdModel):
    """A link is a secret address that works once."""

    class Kind(models.TextChoices):
        PLAYER = "player"
        CO_GM = "co-gm"
        INVITE = "invite"
        RESET = "reset"

    kind = models.CharField(max_length=8, choices=Kind)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    issuer = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()
    campaign = models.ForeignKey("Campaign", models.CASCADE, null=True, related_name="links")
    character = models.OneToOneField("Character", models.CASCADE, null=True, related_name="+")
    account = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", help_text="Who joined, or is reset."
    )
    used = models.DateTimeField(null=True)
    browser = models.CharField(
        max_length=64, blank=True, help_text="Marks the browser that made an account by joining."
    )

    def get_absolute_url(self) -> str:
        return reverse("join" if self.campaign_id else self.kind, args=[self.token])
