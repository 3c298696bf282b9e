"""Two maps, with stairs from the one to the other."""

from msgspec import structs

from campaigns import models
from rules.actions.maps import SaveMap, SaveZones
from rules.actions.places import SavePlaces
from rules.space.maps import Map, Zone
from rules.space.places import Link, Place
from tests.table import HTMX, soup_of


def add_cellar(table, rounds=0, name="Cellar", **sharing):
    """The party stands at the stairs of the field, which is shared."""
    table.add_map()
    table.share_map()
    table.cellar = models.random_id()
    table.do(SaveMap(Map(table.cellar, name, 200, 100, 5, **sharing)))
    table.top = models.random_id()
    table.foot = models.random_id()
    top = Place(table.top, "Stairs", table.map, (500, 300), 50, link=Link(table.foot, rounds))
    foot = Place(table.foot, "Landing", table.cellar, (20, 20), 5, link=Link(table.top, rounds))
    table.do(SavePlaces((top, foot)))
    table.place((500, 300))
    return table


def irradiate(table, place_id, ends=None):
    place = table.world.places[place_id]
    level = table.scene.rules.levels_of_kind(source=False)[-1].key
    zone = Zone(models.random_id(), "Glow", "area", level, place.map, centre=place.at, radius=60)
    table.do(SaveZones((structs.replace(zone, ends=ends),)))


def relink(table, place_id, link):
    table.do(SavePlaces((structs.replace(table.world.places[place_id], link=link),)))


def party_on(table, map_id=None):
    page = soup_of(table.client.get(table.url("map", map_id or table.map)))
    return page.select_one("#view [name=party_on]")["value"]


def take(table, *names):
    """As the place's button does it."""
    view = {"party_on": party_on(table), "ticks": ""}
    return table.tap("take-link", place=table.top, who=table.who(*names), **view)


def poll(table, map_id, shown):
    return table.client.get(table.url("map-poll", map_id), {"party_on": shown}, headers=HTMX)
