import secrets

from django.db import models


def random_id() -> str:
    return secrets.token_hex(8)


class RandomIdModel(models.Model):
    """A row whose id goes to browsers, and so must not tell how many came before it."""

    id = models.CharField(primary_key=True, max_length=16, default=random_id, editable=False)

    class Meta:
        abstract = True
