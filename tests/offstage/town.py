"""A map with one place, and ways to fill it through the pages."""

from campaigns.models import random_id
from rules.actions.places import SavePlaces
from rules.space.places import Place
from tests.table import HTMX, soup_of


def add_town(table):
    table.add_map()
    table.share_map()
    table.place((100, 100))
    table.town = random_id()
    table.do(SavePlaces((Place(table.town, "Tinwater", table.map, (600, 100), 40),)))


def add_npc(table, name="Dr. Vale", **data):
    return _add(table, "npc-at", name=name, con=10, save=0, **data)


def add_ghouls(table, count=3, **data):
    return _add(table, "monster-at", name="Ghoul", count=count, immune=1, **data)


def _add(table, tool, **data):
    response = table.post(tool, place=table.town, **data)
    table.ids |= {one.name: one.id for one in table.world.with_offstage}
    return response


def press_in(table, response, label):
    """The button of an answer that has that label or text."""
    buttons = soup_of(response).select("button[formaction]")
    button = next(one for one in buttons if label in (one.get("aria-label"), one.text))
    return table.client.post(button["formaction"], {"key": random_id(), "heard": ""}, headers=HTMX)


def waiting(table):
    return [one.name for one in table.world.offstage]
