"""These tables hold the accounts, the links that make or reset one, and the knocks for a seat."""

import secrets
from functools import partial
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models.base import RandomIdModel

GUEST = "guest-"
"""It starts the made-up username of someone who joined by a link or by a table's code."""
_HOMEBREW = {
    f"campaigns.{verb}_{model}"
    for verb in ("view", "add", "change", "delete")
    for model in ("ruleset", "spell", "gear")
}

# Hex, because chat apps drop a closing dash or underscore from a link.
new_token = partial(secrets.token_hex, 16)


class Accounts(UserManager["User"]):
    use_in_migrations = False

    def check_free(self, username: str, own_id: int | None = None) -> None:
        """Refuses a name that differs from another only in case, unless the account has it."""
        # They are compared here, since SQLite folds only ASCII.
        names = dict(self.values_list("pk", "username"))
        if own_id and names.pop(own_id, None) == username:
            return
        if username.casefold() in map(str.casefold, names.values()):
            raise ValidationError({"username": "That username is taken. Choose another."})

    def spelling(self, typed: str) -> str:
        """Returns the username that is meant, whatever the case in which it was typed.
        Accounts whose names differ only in case each answer to their exact name alone."""
        folded = typed.casefold()
        names = self.values_list("username", flat=True)
        alike = [name for name in names if name.casefold() == folded]
        if len(alike) > 1:
            return typed
        return alike[0] if alike else folded

    def get_by_natural_key(self, username: str | None) -> "User":
        return super().get_by_natural_key(username and self.spelling(username))

    def create_superuser(self, username: str, *args: Any, **kwargs: Any) -> "User":
        self.check_free(username)
        return super().create_superuser(username, *args, **kwargs)


class User(AbstractUser):
    runs_games = models.BooleanField(default=True)

    objects: ClassVar[Accounts] = Accounts()

    def clean(self) -> None:
        super().clean()
        if self.username:
            User.objects.check_free(self.username, self.pk)

    @property
    def is_nameless(self) -> bool:
        is_guest = self.username.startswith(GUEST) and not self.has_usable_password()
        return is_guest and not self.first_name

    @property
    def display_name(self) -> str:
        return "A guest" if self.is_nameless else self.first_name or self.username

    @property
    def name_in_sentence(self) -> str:
        return "a guest" if self.is_nameless else self.display_name

    def has_perm(self, perm: str, obj: models.Model | None = None) -> bool:
        """Staff are the GMs who may write homebrew. Each admin page narrows that to their own."""
        may_write = self.is_active and self.is_staff and perm in _HOMEBREW
        return may_write or super().has_perm(perm, obj)

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff and app_label == "campaigns"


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


class Knock(RandomIdModel):
    """A knock is one browser's request for a character, made through the table's code."""

    class State(models.TextChoices):
        WAITING = "waiting"
        LET_IN = "let-in"
        TURNED_AWAY = "turned-away"
        WITHDRAWN = "withdrawn"

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="knocks")
    character = models.ForeignKey("Character", models.CASCADE, related_name="+")
    account = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", help_text="Who knocked, or was let in."
    )
    browser = models.CharField(max_length=64, db_index=True, help_text="Marks who knocked.")
    address = models.CharField(max_length=64, help_text="Marks their network address.")
    word = models.CharField(max_length=16)
    made = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=12, choices=State, default=State.WAITING)
