"""Refuses to serve a data folder that has lost a part, and clears what has outlived its use."""

import logging
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.db import DatabaseError, connection
from django.utils import timezone

from campaigns.archive import deleting, drafts, parking
from campaigns.core.commit.batches import Batches
from campaigns.maps import pictures, swaps
from campaigns.models import Receipt, User
from radsite.backups.swapping import scratch_folders
from radsite.data_folder import DATABASE, KEY, PICTURE_PATTERN, SHORTEST_KEY, given_key, key_refusal

EVERY = timedelta(hours=6)
UNSEEN_EVERY = timedelta(minutes=10)
RECEIPTS_LAST = timedelta(days=30)


def keep_tidy() -> None:
    while True:
        # Not before the server listens, as a long campaign takes many seconds to clear.
        for _ in range(EVERY // UNSEEN_EVERY):
            clear_unseen()
            time.sleep(UNSEEN_EVERY.total_seconds())
        tidy()


def tidy() -> None:
    with _trying():
        pictures.clear_leftovers()
        swaps.clear_forgotten_maps()
        parking.clear_abandoned()
        job = Batches()
        job.delete(Session.objects.filter(expire_date__lt=timezone.now()))
        job.delete(Receipt.objects.filter(made__lt=timezone.now() - RECEIPTS_LAST))


def clear_unseen() -> None:
    """Clears away the campaigns whose building or deleting was cut short."""
    with _trying():
        drafts.give_up_abandoned()
        deleting.clear_all()


@contextmanager
def _trying() -> Iterator[None]:
    try:
        yield
    except (OSError, DatabaseError) as error:
        logging.getLogger("campaigns").error("Could not clear old files and rows: %s", error)
    finally:
        connection.close()


def check_data_folder() -> None:
    check_key()
    if not User.objects.exists():
        _check_that_it_is_new()
    for scratch in scratch_folders(settings.DATA_DIR):
        print("A restore was cut short, so this is the data from before it.", file=sys.stderr)
        shutil.rmtree(scratch, ignore_errors=True)


def check_key() -> None:
    if given_key():
        return
    signed = Session.objects.filter(expire_date__gt=timezone.now())
    sign_ins = signed.values_list("session_data", flat=True)
    if any(map(_is_ours, sign_ins)):
        return
    if len(settings.SECRET_KEY) < SHORTEST_KEY:
        raise key_refusal(settings.DATA_DIR / KEY, "is cut off")
    if sign_ins:
        raise key_refusal(settings.DATA_DIR / KEY, "is cut off, or is not this database’s")


def _is_ours(sign_in: str) -> bool:
    try:
        signing.loads(sign_in, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return False
    return True


def _check_that_it_is_new() -> None:
    # A database with no account offers to create the first, as if nothing had been lost.
    data = settings.DATA_DIR
    pictures = Path(settings.MEDIA_ROOT)
    if scratches := scratch_folders(data):
        sys.exit(
            f"A restore into {data} was cut short, and the database has no account. Run the "
            f"restore again. To start with nothing instead, delete {scratches[0]}."
        )
    # After a move to PostgreSQL, the pictures are those of the SQLite database left behind.
    has_moved = connection.vendor != "sqlite" and (data / DATABASE).exists()
    if any(pictures.glob(PICTURE_PATTERN)) and not has_moved:
        sys.exit(
            f"{pictures} holds maps, but the database {settings.DATABASES['default']['NAME']} is "
            f"empty, so a game has been lost or mislaid. Check RADSITE_DATA and DATABASE_URL, or "
            "put a backup in place with “radsite restore FILE”. "
            f"To start with nothing instead, move {pictures} away."
        )
