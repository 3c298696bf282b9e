"""This works out what a player's sheet shows."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from campaigns import models
from campaigns.core.presenters import status
from campaigns.core.presenters.graphics import Chart, step_chart
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.registry import display_of, wording_of
from campaigns.core.scene import known_spells, rules_at
from campaigns.core.secrets import PlayersScene, as_they_look
from campaigns.core.storage import history
from campaigns.exposure.meter import meter_of, others_meter
from campaigns.gear.presenters import item_notes
from campaigns.journal.entries import history_lines
from campaigns.maps.drawing import shared_maps
from campaigns.requests.presenters import of_player
from campaigns.requests.standing import waiting_requests
from campaigns.sheet.rolls import owing_beside
from campaigns.spells.presenters import detection, own_spells
from rules.engine.events import Died
from rules.engine.state import Character
from rules.units.clock import format_clock

LINES_SHOWN = 12
EVENTS_CHARTED = 200
RECENT_EVENTS = 48


def sheet(scene: PlayersScene, row: models.Character) -> dict[str, Any]:
    """Returns all that the player sees and nothing else, since they poll with its digest."""
    character = scene.world.characters[row.pk]
    dark = row.in_the_dark
    display = display_of(scene.rules).status
    known = scene.history(row)
    events = history.read_with_versions(known[:RECENT_EVENTS])
    charted = [(event.kind, event.at, event.numbers) for _, event in events]
    earlier = known.values_list("kind", "at", "numbers")
    charted += earlier[RECENT_EVENTS:EVENTS_CHARTED]
    is_cut = len(events) == RECENT_EVENTS
    lines = history_lines(events, dark=dark, most=LINES_SHOWN + 1)
    # The oldest line may have lost its cause.
    whole_lines = lines[:-1] if is_cut else lines
    has_folded = not dark and any(wording_of(rules_at(k), e).sums_up for k, e in events)
    meter = meter_of(scene, character)
    kit = list(_kit(scene, character))
    others = [other for other in scene.world.party if other is not character]
    can_give = any(item["can_be_used"] for item in kit)
    return {
        "id": character.id,
        "name": character.name,
        "campaign": scene.campaign.name,
        "clock": format_clock(scene.clock),
        "state": "dead" if character.dead else character.presence,
        "save": status.save_text(scene.rules, character),
        "gauge": display.sheet_gauge(scene, character, dark=dark),
        "effects": status.effects(scene, character),
        "symptoms": display.symptoms(scene.rules, character, dark=dark),
        "looks_well": display.looks(scene.rules, character) == "well",
        "lines": [] if dark else _diagnosis(scene, character),
        "marks": display.lasting_harm(scene.rules, character, dark=dark),
        "chart": _chart(scene, character, charted, dark=dark),
        "history": whole_lines[:LINES_SHOWN],
        "has_older": is_cut or has_folded or len(lines) > LINES_SHOWN,
        "meter": meter,
        "others_meter": [] if meter else others_meter(scene),
        "kit": kit,
        "patients": [(other.id, other.name) for other in others if can_give and other.active],
        "running": own_spells(scene, character),
        "detection": detection(scene, character, for_player=True),
        "known": known_spells(row) if character.active else [],
        "requests": of_player(scene, row),
        "has_map": bool(shared_maps(scene)),
        "companions": as_they_look(scene.rules, others),
        "owed": [(scene.last_entry.pk, ask.id) for ask in scene.asks(row.pk) if scene.last_entry],
        "owing": owing_beside(scene, row),
    }


def _diagnosis(scene: PlayersScene, character: Character) -> list[Phrase]:
    course = display_of(scene.rules).status.course_lines(scene, character)
    return course + status.exposure_lines(scene, character)


def _kit(scene: PlayersScene, character: Character) -> Iterator[dict[str, Any]]:
    asked = {request.topic for request in waiting_requests(scene, character)}
    for item in character.gear:
        is_free = character.active and item.key not in asked
        yield {
            "key": item.key,
            "name": item.gear.name,
            "notes": item_notes(scene, character, item, discreet=scene.campaign.hidden),
            "worn": item.worn if is_free and item.can_be_worn else None,
            "can_be_used": is_free and item.can_be_used,
        }


def _chart(
    scene: PlayersScene,
    character: Character,
    newest: list[tuple[str, int, dict[str, int]]],
    *,
    dark: bool,
) -> Chart | None:
    display = display_of(scene.rules).status
    end = scene.clock
    if character.dead and (until_death := list(dropwhile(lambda e: e[0] != Died.kind, newest))):
        newest = until_death
        end = until_death[0][1]
    points = [*((at, numbers) for _, at, numbers in reversed(newest)), (end, character.numbers)]
    values = {
        label: [numbers[key] for _, numbers in points]
        for label, key in display.series(scene.rules, dark=dark).items()
    }
    if all(len(set(line)) == 1 for line in values.values()):
        return None
    top = display.gauge(scene.rules, character, dark=dark).full
    return step_chart([time for time, _ in points], values, top)
