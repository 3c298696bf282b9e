"""Version 1's records made into version 2's, for the database migration and for archives.

Version 1 kept what players are shown of maps and zones outside the game, where undo left it
alone. Writing the latest value into the whole journal keeps that true of those entries.
"""

from collections.abc import Mapping
from typing import Any

Record = dict[str, Any]
SHOWN_BY = {"maps": "shared", "zones": "revealed"}


def upgrade_entry(action: Record, patches: list[Record], shown: Mapping[str, Record]) -> None:
    """`shown` holds, by id, the fields that a map or a zone gains."""
    pieces = [action["map"]] if action["do"] == "save-map" else list(action.get("zones", ()))
    for patch in patches:
        patch["version"] = 2
        pieces += [piece for kind in SHOWN_BY for piece in patch.get(kind, {}).values() if piece]
    for piece in pieces:
        piece.update(shown.get(piece["id"], {}))


def upgrade_campaign(campaign: Record) -> dict[str, Record]:
    """For an archive's campaign.json. Returns what `upgrade_entry` needs."""
    shown = {}
    for kind, field in SHOWN_BY.items():
        for key, row in campaign[kind].items():
            shown[key] = {field: row.pop(field)}
            if row["state"]:
                row["state"].update(shown[key])
    return shown
