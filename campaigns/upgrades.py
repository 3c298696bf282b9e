"""Older records made into newer ones.

Version 1 kept what players are shown of maps and zones outside the game, where undo left it
alone. Writing the latest value into the whole journal keeps that true of those entries.
Migration 0002 calls `upgrade_entry`, so what that does must never change.

Version 2 kept a copy of the track in every walk. Version 3 keeps its key.
Version 2 gave every event the same three numbers. Version 3 keeps those of the mechanic.

Versions 4 to 8 of a patch only add fields that have defaults, so version 3 is read as it is.
Version 5 of an archive gives each character a list of requests, where it had one to cast.
"""

from collections.abc import Callable, Container, Mapping
from typing import Any

import msgspec

from rules.space.places import Track

Record = dict[str, Any]
SHOWN_BY = {"maps": "shared", "zones": "revealed"}


def upgrade_entry(action: Record, patches: list[Record], shown: Mapping[str, Record]) -> None:
    """From version 1 to 2. `shown` holds, by id, the fields that a map or a zone gains."""
    places = [action["map"]] if action["do"] == "save-map" else list(action.get("zones", ()))
    for patch in patches:
        patch["version"] = 2
        places += [place for kind in SHOWN_BY for place in patch.get(kind, {}).values() if place]
    for place in places:
        place.update(shown.get(place["id"], {}))


def upgrade_campaign(campaign: Record) -> dict[str, Record]:
    """An archive's campaign.json, from version 1 to 2. Returns what `upgrade_entry` needs."""
    shown = {}
    for kind, field in SHOWN_BY.items():
        for key, row in campaign[kind].items():
            shown[key] = {field: row.pop(field)}
            if row["state"]:
                row["state"].update(shown[key])
    return shown


def upgrade_patch(patch: Record, keep: Callable[[Track], str]) -> Record:
    """From version 2 to 3. `keep` takes a track and gives its key."""
    characters = patch.get("characters", {})
    upgraded = {key: upgrade_character(state, keep) for key, state in characters.items()}
    return patch | {"characters": upgraded, "version": 3}


def upgrade_character(state: Record | None, keep: Callable[[Track], str]) -> Record | None:
    if not state or not state.get("walk"):
        return state
    key = keep(msgspec.convert(state["walk"]["track"], Track))
    return state | {"walk": state["walk"] | {"track": key}}


def upgrade_event(event: Record, counted: Container[str]) -> None:
    """From archive version 2 to 3. `counted` names the numbers that the mechanic keeps."""
    numbers = {name: event.pop(name) for name in ("con", "creep", "exhaustion")}
    event["numbers"] = {k: v for k, v in numbers.items() if k in counted and v is not None}
    event["data_version"] = 1


def upgrade_request(request: Record | None) -> list[Record]:
    """From archive version 4 to 5. Migration 0007 calls this, so it must never change."""
    return [request | {"kind": "cast"}] if request else []
