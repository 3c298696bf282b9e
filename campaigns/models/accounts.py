from django.contrib.auth.models import AbstractUser
from django.db import models

_HOMEBREW = {
    f"campaigns.{verb}_{model}"
    for verb in ("view", "add", "change", "delete")
    for model in ("ruleset", "spell", "gear")
}


class User(AbstractUser):
    runs_games = models.BooleanField(default=True)

    @property
    def display_name(self) -> str:
        return self.first_name or self.username

    def has_perm(self, perm: str, obj: models.Model | None = None) -> bool:
        """Staff are the GMs who may write homebrew. Each admin page narrows that to their own."""
        return (self.is_active and self.is_staff and perm in _HOMEBREW) or super().has_perm(
            perm, obj
        )

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff and app_label == "campaigns"
