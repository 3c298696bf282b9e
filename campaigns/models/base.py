import secrets
from functools import partial

from django.db import models

# A migration can hold a partial without importing this module.
random_id = partial(secrets.token_hex, 8)


class RandomIdModel(models.Model):
    """Its id goes to browsers, and so must not tell how many rows came before it."""

    id = models.CharField(primary_key=True, max_length=16, default=random_id, editable=False)

    class Meta:
        abstract = True
