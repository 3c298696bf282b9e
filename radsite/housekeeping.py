"""Clears away what has outlived its use, at every start and then every few hours."""

import logging
import time
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, connection
from django.utils import timezone

from campaigns.archive import parking
from campaigns.maps import pictures, swaps
from campaigns.models import Receipt

EVERY = timedelta(hours=6)
RECEIPTS_LAST = timedelta(days=30)


def keep_tidy() -> None:
    while True:
        time.sleep(EVERY.total_seconds())
        tidy()


def tidy() -> None:
    try:
        pictures.clear_leftovers()
        swaps.clear_forgotten_maps()
        parking.clear_abandoned()
        SessionStore.clear_expired()
        Receipt.objects.filter(made__lt=timezone.now() - RECEIPTS_LAST).delete()
    except (OSError, DatabaseError) as error:
        logging.getLogger("campaigns").error("Could not clear old files and rows: %s", error)
    finally:
        connection.close()
