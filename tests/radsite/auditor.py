"""Reads a served database from a process of its own. A line in gets a line of JSON out."""

import json
import sys

import msgspec
from django.core.management import call_command
from django.db import connection, transaction

from campaigns.core.commit import play
from campaigns.models import User
from tests.table import Table


def run():
    call_command("migrate", verbosity=0)
    table = Table(User.objects.create_user("gm"), "ground-zero")
    table.configure(dice="app")
    for name in ("Behzed", "Mira", "Tam"):
        table.add(name, con=99, save=4)
    table.add_map()
    start, opening = table.world, table.campaign.cursor
    _say(
        tools=table.url("map", table.map) + "do/",
        who=table.who(),
        level=table.scene.rules.levels[0].key,
        session=table.client.session.session_key,
    )
    for _ in sys.stdin:
        with transaction.atomic():
            found = _audit(table, opening)
            transaction.set_rollback(True)
        _say(start=start, **found)


def _audit(table, opening):
    entries = list(table.campaign.entries.filter(number__gt=opening).order_by("number"))
    found = {"stored": table.world, "actions": [entry.action for entry in entries]}
    found["events"] = [entry.events.count() for entry in entries]
    found["event_counts"] = [entry.event_count for entry in entries]
    for entry in reversed(entries):
        play.undo(table.submission(), entry.pk)
    found["undone"] = table.world
    for entry in entries:
        play.redo(table.submission(), entry.pk)
    return found | {"redone": table.world}


def _say(**what):
    # An open connection would spare SQLite its recovery after a kill.
    connection.close()
    print(json.dumps(msgspec.to_builtins(what)), flush=True)
