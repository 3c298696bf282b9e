"""Reads a wasteland's preview and its Routes as a GM would."""

import re

import shapely

from rules.space.geometry import holds
from tests.table import soup_of, values_of


def words(part):
    return " ".join(part.text.split())


class Shown:
    def __init__(self, table, seed="1", size="region", harshness="harsh"):
        self.table = table
        asked = {"size": size, "harshness": harshness, "seed": seed}
        self.response = table.client.get(table.url("wasteland"), asked)
        self.page = soup_of(self.response)

    @property
    def ways(self):
        """The sentences for Through and for Around."""
        return [words(way).rstrip(".") for way in self._ways_alone()]

    @property
    def warnings(self):
        return [words(part) for part in self.page.select(".warning")]

    @property
    def buttons(self):
        return [words(part) for part in self.page.select("form[method=post] button")]

    def keep(self, *, start=True):
        form = self.page.select_one("form:has(#dilemma)")
        sent = values_of(form) | ({"start": ""} if start else {})
        return self.table.client.post(form["action"], sent, follow=True)

    def _ways_alone(self):
        ways = soup_of(self.response).select("#dilemma .way")
        for working in (part for way in ways for part in way.select("small")):
            working.decompose()
        return ways


def columns_of(response):
    """The first and the last column of Routes, each as its cells by the name of their row."""
    rows = [row for row in soup_of(response).select("table.routes tbody tr") if row.th]
    return [
        {words(row.th): row.select("td")[place].get_text(" ") for row in rows} for place in (0, -1)
    ]


def disagreements(shown, routes):
    """The preview's figures that Routes does not give."""
    found = []
    for way, column in zip(shown.ways, columns_of(routes), strict=True):
        time, *figures = way.partition(": ")[2].split(", ")
        cells = " ".join(column.values())
        found += [time] if time != column["Time"] else []
        for figure in figures:
            if figure == "clean":
                agrees = column["Exposed"].strip() == "—"
            elif figure.endswith("someone dies"):
                agrees = figure.split()[0] == column.get("Someone dies", "0%")
            else:
                agrees = re.match(r"about( \S+ \w+)", figure)[1] in cells
            found += [] if agrees else [figure]
    return found


def stranded(world):
    """The places that are under water, on a ridge, or cut off from the start."""
    (game_map,) = world.maps.values()
    walls = [zone for zone in world.zones.values() if zone.kind == "wall"]
    frame = shapely.box(0, 0, game_map.width, game_map.height)
    pieces = shapely.get_parts(frame - shapely.union_all([zone.outline for zone in walls]))
    start = next(place for place in world.places.values() if place.visited)
    (reached,) = (piece for piece in pieces if piece.contains(shapely.Point(start.at)))
    return [
        place.name
        for place in world.places.values()
        if not reached.contains(shapely.Point(place.at)) or any(holds(z, place.at) for z in walls)
    ]
