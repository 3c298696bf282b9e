from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    runs_games = models.BooleanField(default=True)

    @property
    def display_name(self) -> str:
        return self.first_name or self.username
