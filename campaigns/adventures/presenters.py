"""Says what an adventure holds, in the lines of the preview that imports share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import counted, grouped_by
from campaigns.maps.views import sharing_of
from rules.actions.adventures import Adventure, Creature
from rules.engine.numbering import stem_of
from rules.space.maps import Map, Zone
from rules.units.clock import format_rough, plural
from rules.units.words import listed, listed_briefly


@dataclass(frozen=True)
class Line:
    name: str
    facts: str = ""
    differences: Sequence[str] = ()
    field: str = ""
    options: Sequence[tuple[str, str]] = ()
    chosen: str = ""


Group = tuple[str, str, list[Line]]
"""A group has its status, its heading and its lines."""


def contents(adventure: Adventure, as_added: Adventure | None = None) -> list[Group]:
    """Lists what it holds. `as_added` is the same, with the names that the campaign will give."""
    added = as_added or adventure
    maps = [_map_line(added, new, old) for new, old in zip(added.maps, adventure.maps, strict=True)]
    groups = [
        ("new", "Maps", maps),
        ("new", "Waiting offstage", list(_creature_lines(added, adventure))),
        ("new", "Times", [_time_line(added, zone) for zone in added.zones if zone.times]),
    ]
    return [group for group in groups if group[2]]


def changes(sentences: Mapping[str, list[str]]) -> list[Line]:
    """Returns a line for each thing that was fitted, or for each pack that was fitted alike."""
    packs = grouped_by(sentences, lambda name: (stem_of(name), tuple(sentences[name])))
    return [Line(_pack_name(names), differences=said) for (_, said), names in packs.items()]


def _pack_name(names: list[str]) -> str:
    return counted(stem_of(names[0]), len(names)) if names[1:] else names[0]


def _map_line(adventure: Adventure, game_map: Map, old: Map) -> Line:
    zones = [zone for zone in adventure.zones if zone.drawn and zone.map == game_map.id]
    places = [place for place in adventure.places if place.map == game_map.id]
    doors = adventure.doors.get(game_map.id, ())
    counts = {
        "place": len(places),
        "link": sum(place.link is not None for place in places),
        "zone": sum(not zone.artifact for zone in zones),
        "artifact": sum(zone.artifact is not None for zone in zones),
        "wall segment": len(adventure.walls.get(game_map.id, ())),
        "door": sum(door.kind == "door" for door in doors),
        "window": sum(door.kind == "window" for door in doors),
    }
    facts = [plural(count, noun) for noun, count in counts.items() if count]
    facts.append(sharing_of(game_map))
    renaming = [] if old.name == game_map.name else [f"You already have a map called {old.name}."]
    return Line(game_map.name, capfirst(" · ".join(facts)), renaming)


def _creature_lines(added: Adventure, adventure: Adventure) -> Iterator[Line]:
    """Yields a line for each pack or crowd, and for each who waits alone."""
    was = {creature.id: creature.name for creature in adventure.creatures}
    maps = {game_map.id: game_map.name for game_map in added.maps}
    places = {place.id: place.name for place in added.places}

    def likeness(one: Creature) -> tuple[str, bool, str | None, str]:
        return stem_of(one.name), one.foe, one.waits_at, one.spot.map

    for (_, is_foe, place, map_id), pack in grouped_by(added.creatures, likeness).items():
        kind = ("Monster" if is_foe else "NPC") + ("s" if pack[1:] else "")
        where = f"at {places[place]}, on {maps[map_id]}" if place else f"on {maps[map_id]}"
        until = "" if place else f", until you bring {'them' if pack[1:] else 'it'} on"
        taken = [one.name for one in pack if one.name != was[one.id]]
        renaming = [f"The name is taken, so this adds {listed_briefly(taken)}."] if taken else []
        yield Line(_pack_name([one.name for one in pack]), f"{kind} {where}{until}", renaming)


def _time_line(adventure: Adventure, zone: Zone) -> Line:
    parts = []
    if zone.starts is not None:
        parts.append("is already under way" if zone.starts < 0 else f"starts {_when(zone.starts)}")
    if coming := [time for time in zone.fades if time > 0]:
        parts.append(f"weakens {_when(min(coming))}")
    if zone.ends is not None:
        parts.append(f"ends {_when(zone.ends)}" if zone.ends > 0 else "is over")
    where = [f"on {one.name}" for one in adventure.maps if one.id == zone.map]
    return Line(zone.name, " · ".join(map(capfirst, filter(None, [*where, listed(parts)]))))


def _when(rounds: int) -> str:
    return f"{format_rough(rounds)} after the import" if rounds else "at the import"
