"""Brings the records of releases 0.1.0 and 0.9.0 up to 1.0.0, for migrations and archives alike.

It works in place on plain JSON and imports nothing of the project, so what it does never changes.
"""

import hashlib
import math
import struct
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import shapely

Record = dict[str, Any]
DAY = 14_400
SHOWN_BY = {"maps": "shared", "zones": "revealed"}
USUAL_PACE = {"speed": 30, "hours": None}
ENDINGS = {
    "its time is up": "expired",
    "the creature shakes it off": "shaken-off",
    "concentration is lost": "concentration-lost",
    "its caster is dead": "caster-dead",
    "another takes its place": "replaced",
    "a long casting takes its place": "long-casting",
    "it is dismissed": "dismissed",
    "the foe is dismissed": "foe-dismissed",
}


def add_shown(action: Record, patches: list[Record], shown: Mapping[str, Record]) -> None:
    """Gives an entry's maps and zones what players are shown, which 0.1.0 kept outside the game."""
    places = [action["map"]] if action["do"] == "save-map" else list(action.get("zones", ()))
    for patch in patches:
        patch["version"] = 2
        places += [place for kind in SHOWN_BY for place in patch.get(kind, {}).values() if place]
    for place in places:
        place.update(shown.get(place["id"], {}))


def listed_requests(request: Record | None) -> list[Record]:
    """Returns a list of requests for the one request to cast that 0.1.0 kept."""
    return [request | {"kind": "cast"}] if request else []


def packed_track(track: Iterable[Iterable[float]]) -> tuple[str, bytes]:
    """Returns the key and the points under which a track is stored."""
    points = b"".join(struct.pack("<3d", *point) for point in track)
    return hashlib.blake2b(points, digest_size=16).hexdigest(), points


def upgrade_event(kind: str, version: int, data: Record) -> None:
    """Drops what nothing reads, and puts keys where 0.1.0 stored phrases."""
    data.pop("is_worse", None)
    if version > 1:
        return
    if kind == "spell-ended":
        data["why"] = ENDINGS[data["why"]]
    elif kind == "rolled" and data.get("of") == "for how long":
        data["of"] = "duration"
    elif kind == "rolled" and data.get("of"):
        data.update(of="damage", damage_type=data["of"].removesuffix("damage").strip())
    elif data.get("defence") == "immune to radiation":
        data["defence"] = "radiation-immune"


@dataclass
class Journal:
    """Upgrades one campaign's entries, which it must be given oldest first."""

    rulesets: Callable[[str], Record]
    """Gives the tables of a ruleset version, by its id."""
    zones: Mapping[str, Record]
    """The zones in play, by id."""
    keep_track: Callable[[Any], str]
    """Stores a track, and gives its key."""
    paces: dict[str, Record] = field(default_factory=dict)
    _party: set[str] = field(default_factory=set)
    _days: dict[str, tuple[Counter[str], int]] = field(default_factory=dict)
    _last_version: str | None = None

    def upgrade_entry(self, entry: Record, events: Iterable[Record], *, undone: bool) -> None:
        """Upgrades all of an entry but its events, which it reads only if there is no ledger."""
        action = entry["action"]
        action.pop("rings", None)
        self.note_paces(entry)
        for patch in (entry["before"], entry["after"]):
            patch.pop("version", None)
            for key, character in patch.get("characters", {}).items():
                self.upgrade_character(character)
                if character and not character.get("foe"):
                    self._party.add(key)
        if action["do"] == "replace":
            entry["other_version"] = entry["version"] if undone else self._last_version
        self._last_version = entry["version"]
        ledger = entry.get("ledger")
        if ledger is None:
            ledger = {
                "stints": list(self._settled_stints(entry, events)),
                "ordered_walks": list(_ordered_walks(action)),
            }
        elif ledger.keys() & {"totals", "exposures"}:
            ledger = {
                "stints": list(self._ledger_stints(entry)),
                "journeys": ledger.get("journeys"),
            }
        entry["ledger"] = {name: lines for name, lines in ledger.items() if lines}

    def note_paces(self, entry: Record) -> None:
        """Learns the speed and hours of the walks that an entry orders. 0.1.0 kept neither."""
        for who, march in _marches(entry["action"]):
            for character in map(entry["after"].get("characters", {}).get, who):
                if walk := self._keyed_walk(character):
                    pace = {"speed": march["speed"], "hours": march.get("hours")}
                    self.paces.setdefault(walk["track"], pace)

    def upgrade_character(self, character: Record | None) -> None:
        walk = self._keyed_walk(character)
        if walk and not walk.get("speed"):
            walk.update(self.paces.setdefault(walk["track"], USUAL_PACE))

    def _keyed_walk(self, character: Record | None) -> Record | None:
        """Returns their walk, with a key in the place of its own copy of the track."""
        walk: Record | None = character.get("walk") if character else None
        if walk and not isinstance(walk["track"], str):
            walk["track"] = self.keep_track(walk["track"])
        return walk

    def _settled_stints(self, entry: Record, events: Iterable[Record]) -> Iterator[Record]:
        """Yields the time that each settling adds to its exposure day. 0.1.0 kept no other."""
        for event in events:
            who = event["who"]
            if event["kind"] != "exposure" or who not in self._party:
                continue
            totals = Counter(event["data"]["totals"])
            earlier, day_ends = self._days.get(who, (Counter(), 0))
            if event["at"] > day_ends or not earlier or not totals > earlier:
                earlier = Counter()
                day_ends = event["at"] - max(totals.values(), default=0) + DAY
            self._days[who] = totals, day_ends
            added = totals - earlier
            by_level = _worst_first(self.rulesets(entry["version"]), added)
            for level, rounds in _each_round_once(by_level, max(added.values(), default=0)).items():
                origin = {"kind": "stay", "name": "", "level": level}
                yield _stint(who, max(0, event["at"] - rounds), rounds, origin, undated=True)

    def _ledger_stints(self, entry: Record) -> Iterator[Record]:
        """Yields stints, mildest first, for the overlapping times that 0.9.0 kept."""
        ledger = entry["ledger"]
        levels: dict[str, dict[str, int]] = defaultdict(dict)
        for total in ledger.get("totals", ()):
            for who in total["who"]:
                levels[who][total["level"]] = total["rounds"]
        origins: dict[tuple[str, str], dict[tuple[str, str], int]] = defaultdict(dict)
        exposures = ledger.get("exposures", ())
        for one in sorted(exposures, key=lambda one: (one["rounds"], one["origin"]["name"])):
            origin = one["origin"]
            for who in one["who"]:
                origins[who, origin["level"]][origin["kind"], origin["name"]] = one["rounds"]
        walked = {who: one["rounds"] for one in ledger.get("journeys", ()) for who in one["who"]}
        passed = entry["after"]["table"].get("clock", 0) - entry["started"]
        for who, totals in levels.items():
            met = [(level, name) for level in totals for _, name in origins[who, level]]
            exposed = max(totals.values()) if self._overlap(met) else passed
            by_level = _worst_first(self.rulesets(entry["version"]), totals)
            start = entry["started"]
            for level, room in reversed(_each_round_once(by_level, exposed).items()):
                for (kind, name), rounds in _each_round_once(origins[who, level], room).items():
                    origin = {"kind": kind, "name": name, "level": level}
                    origin["zone"] = self._zone_called(name)
                    walking = start + rounds <= entry["started"] + walked.get(who, 0)
                    yield _stint(who, start, rounds, origin, walking=walking)
                    start += rounds

    def _zone_called(self, name: str) -> str | None:
        """Returns the id of the only zone of that name, since 0.9.0 kept no more than the name."""
        found = [key for key, zone in self.zones.items() if zone["name"] == name]
        return found[0] if len(found) == 1 else None

    def _overlap(self, origins: list[tuple[str, str]]) -> bool:
        """Returns whether two origins of different levels share any ground."""
        keys = ((level, self._zone_called(name)) for level, name in origins)
        zones = ((level, self.zones[key]) for level, key in keys if key)
        drawn = [
            (level, zone["map"], _outline(zone))
            for level, zone in zones
            if zone.get("map") and not zone.get("carrier")
        ]
        return any(
            level != other_level and map_id == other_map and outline.intersects(other)
            for (level, map_id, outline), (other_level, other_map, other) in combinations(drawn, 2)
        )


def _marches(action: Record) -> Iterator[tuple[list[str], Record]]:
    for group in action["groups"] if action["do"] == "spend" else ():
        if group.get("march") and group["who"]:
            yield group["who"], group["march"]


def _ordered_walks(action: Record) -> Iterator[Record]:
    for who, march in _marches(action):
        feet = sum(map(math.dist, march["path"], march["path"][1:]))
        yield {"who": who, "map": march["map"], "unit": march.get("unit", "ft"), "feet": feet}


def _stint(who: str, start: int, rounds: int, origin: Record, **flags: bool) -> Record:
    return {"who": [who], "start": start, "rounds": rounds, "origins": [origin], **flags}


def _worst_first(ruleset: Record, totals: Mapping[str, int]) -> dict[str, int]:
    ranks = {one["key"]: rank for rank, one in enumerate(ruleset.get("severities", ()), 1)}

    def danger(level: Record) -> int:
        return sum(ranks.get(cell, 0) for cell in level.get("cells", ()))

    keys = [level["key"] for level in sorted(ruleset["levels"], key=danger)]
    return {key: totals[key] for key in reversed(keys) if key in totals}


def _each_round_once(times: Mapping[Any, int], room: int) -> Counter[Any]:
    """Returns times that fit in the room, taking each to lie within the next if they do not."""
    if sum(times.values()) <= room:
        return Counter(times)
    nested: Counter[Any] = Counter()
    for key, rounds in times.items():
        nested[key] = max(0, min(rounds, room) - nested.total())
    return +nested


def _outline(zone: Record) -> shapely.Polygon:
    if zone.get("centre"):
        return shapely.Point(zone["centre"]).buffer(zone.get("radius", 0) * 1.005, quad_segs=8)
    if zone.get("spread") != "plume":
        return shapely.Polygon(zone["corners"])
    # A teardrop, drawn in the complex plane from 0 to 1 and then turned downwind.
    origin, tip = (complex(*end) for end in zone["corners"])
    teardrop = []
    for turn in (math.pi * number / 14 for number in range(-13, 15)):
        across = 0.2 * math.sin(turn) * math.sqrt(abs(math.sin(turn / 2))) / 0.86
        corner = origin + complex((1 - math.cos(turn)) / 2, across) * (tip - origin)
        teardrop.append((corner.real, corner.imag))
    return shapely.Polygon(teardrop)
