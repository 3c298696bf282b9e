"""This works out what a player's sheet shows."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from campaigns import models
from campaigns.core.presenters import status
from campaigns.core.presenters.graphics import Chart, step_chart
from campaigns.core.presenters.health import Health, health_of
from campaigns.core.registry import display_of
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.history import Stored, read_stored
from campaigns.exposure.meter import meter_of, others_meter
from campaigns.gear.presenters import players_notes
from campaigns.maps.drawing import shared_maps
from campaigns.requests.presenters import of_player
from campaigns.requests.standing import waiting_requests
from campaigns.sheet.history import recent_history
from campaigns.sheet.rolls import owing_beside, own_dice
from campaigns.spells.presenters import detection, own_spells
from rules.engine.character import Character
from rules.engine.events import Died
from rules.units.clock import format_clock

EVENTS_CHARTED = 200


def sheet(scene: PlayersScene, row: models.Character) -> dict[str, Any]:
    """Returns all that the player sees and nothing else, since they poll with its digest."""
    character = scene.world.characters[row.pk]
    dark = row.in_the_dark
    display = display_of(scene.rules).status
    known = read_stored(scene.history(row)[:EVENTS_CHARTED])
    health = health_of(scene, character, dark=dark)
    meter = meter_of(scene, character)
    kit = list(_kit(scene, character))
    others = [other for other in status.in_company(scene) if other is not character]
    can_give = any(item["can_be_used"] for item in kit)
    return {
        "id": character.id,
        "name": character.name,
        "campaign": scene.campaign.name,
        "clock": format_clock(scene.clock),
        "state": "dead" if character.dead else character.presence,
        "gauge": display.sheet_gauge(scene, character, dark=dark),
        "progress": None if dark or character.dead else display.progress(scene, character),
        "symptoms": display.symptoms(scene.rules, character, dark=dark),
        "feeling": _feeling(scene, character, health),
        "health": health,
        "dice": own_dice(scene, row),
        "doing": [] if dark else status.exposure_lines(scene, character, for_player=True),
        "chart": _chart(scene, character, known, dark=dark),
        "history": recent_history(known, dark=dark),
        "meter": meter,
        "others_meter": [] if meter else others_meter(scene),
        "kit": kit,
        "patients": [(other.id, other.name) for other in others if can_give and other.active],
        "running": own_spells(scene, character),
        "detection": detection(scene, character, for_player=True),
        "known": scene.known_spells(row.pk) if character.active else [],
        "requests": of_player(scene, row),
        "has_map": bool(shared_maps(scene)),
        "companions": status.as_they_look(scene, others),
        "owed": [(scene.last_entry.pk, ask.id) for ask in scene.asks(row.pk) if scene.last_entry],
        "owing": owing_beside(scene, row),
    }


def _feeling(scene: PlayersScene, character: Character, health: Health) -> str:
    """Says how someone feels who has no symptoms."""
    if character.dead:
        return "You are dead."
    if display_of(scene.rules).status.looks(scene.rules, character) != "well":
        return "You do not feel sick, but your strength has not come back."
    if health.has("mark"):
        return "You do not feel sick, but you are not as you were."
    return "You do not feel sick." if health.has("worse") else "You feel fine."


def _kit(scene: PlayersScene, character: Character) -> Iterator[dict[str, Any]]:
    asked = {request.topic for request in waiting_requests(scene, character)}
    for item in character.gear:
        is_free = character.active and item.key not in asked
        yield {
            "key": item.key,
            "name": item.gear.name,
            "notes": players_notes(scene, character, item),
            "worn": item.worn if is_free and item.can_be_worn else None,
            "can_be_used": is_free and item.can_be_used,
        }


def _chart(
    scene: PlayersScene,
    character: Character,
    newest: list[Stored],
    *,
    dark: bool,
) -> Chart | None:
    display = display_of(scene.rules).status
    end = scene.clock
    if character.dead and (until_death := list(dropwhile(lambda e: e.kind != Died.kind, newest))):
        newest = until_death
        end = until_death[0].at
    points = [*((one.at, one.numbers) for one in reversed(newest)), (end, character.numbers)]
    values = {
        label: [numbers[key] for _, numbers in points]
        for label, key in display.series(scene.rules, dark=dark).items()
    }
    if all(len(set(line)) == 1 for line in values.values()):
        return None
    top = display.gauge(scene.rules, character, dark=dark).full
    return step_chart([time for time, _ in points], values, top)
