"""The GM sees the party as a row for each character or crowd, which opens for the rest."""

from collections.abc import Iterable, Iterator
from typing import Any

from campaigns.core.displays import Decision
from campaigns.core.presenters import status
from campaigns.core.presenters.health import health_of
from campaigns.core.presenters.phrases import Phrase, Verdict, grouped_by_crowd, name_of
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.gear.presenters import item_text
from campaigns.maps.zones.presenters import zone_tag
from campaigns.monsters.forms import attack_text
from campaigns.offstage.presenters import row_links
from campaigns.party import conditions
from campaigns.spells.presenters import detection
from rules.engine.character import Character
from rules.odds.base import Budget
from rules.space.hazards import all_parts_at
from rules.space.maps import Zone

STEPS_FOR_ALL_PROGNOSES = 100_000

Row = dict[str, Any]
"""A character's row is cached as HTML under all that it holds, so it holds only plain values."""


def roster(scene: Scene, ticked: list[str] | None = None) -> dict[str, list[Row]]:
    """Returns each section's rows. Unless it is told who is `ticked`, the player characters are."""
    everyone = scene.world.everyone
    if ticked is None:
        ticked = [character.id for character in everyone if character.is_player_character]
    budget = Budget(STEPS_FOR_ALL_PROGNOSES)
    # Player characters have the first call on the budget.
    in_turn = sorted(everyone, key=lambda character: not character.is_player_character)
    own = {c.id: _character_row(scene, c, budget, ticked=c.id in ticked) for c in in_turn}

    def rows_of(characters: Iterable[Character]) -> list[Row]:
        groups = grouped_by_crowd(characters)
        return _sorted(own[g[0].id] if len(g) == 1 else _crowd_row(scene, g, own) for g in groups)

    return {
        "party": rows_of(c for c in everyone if not c.foe and c.presence != "archived"),
        "foes": rows_of(c for c in everyone if c.foe),
        "archived": rows_of(c for c in everyone if c.presence == "archived"),
    }


def gauge_label(scene: Scene) -> str:
    gauge = display_of(scene.rules).status.gauge
    everyone = scene.world.everyone
    return gauge(scene.rules, everyone[0], dark=False).label if everyone else ""


def _sorted(rows: Iterable[Row]) -> list[Row]:
    """Puts the absent below those who are here, and the dead below them."""
    return sorted(rows, key=lambda row: (row["state"] != "present", row["state"] == "dead"))


def _crowd_row(scene: Scene, members: list[Character], own: dict[str, Row]) -> Row:
    rows = _sorted(own[member.id] for member in members)
    return {
        "id": members[0].id,
        "name": name_of(members),
        "state": rows[0]["state"],
        "gauge": None if members[0].foe else conditions.crowd_gauge(scene, members),
        "condition": conditions.of_group(scene, members) + _changed(scene, members),
        "progress": None,
        "decisions": [decision for row in rows for decision in row["decisions"]],
        "next_up": _next_up(scene, members),
        "crowd": members[0].crowd,
        "members": rows,
        "stage": row_links(scene.world, members),
    }


def _character_row(scene: Scene, character: Character, budget: Budget, *, ticked: bool) -> Row:
    display = display_of(scene.rules).status
    health = health_of(scene, character, dark=False)
    return {
        "id": character.id,
        "name": character.name,
        "state": "dead" if character.dead else character.presence,
        "gauge": None if character.foe else display.gauge(scene.rules, character, dark=False),
        "condition": conditions.of_group(scene, [character]) + _afterglow(scene, character),
        "progress": None if character.dead else display.progress(scene, character),
        "decisions": _decisions(scene, character),
        "next_up": _next_up(scene, [character]),
        "presence": character.presence,
        "ticked": ticked,
        "is_local": character.is_local,
        "stage": row_links(scene.world, [character]),
        "symptoms": display.symptoms(scene.rules, character, dark=False),
        "facts": list(_facts(scene, character)),
        "looks": health.looks,
        "figures": health.rolls + health.changes,
        "lines": health.outlook + _lines(scene, character, budget),
        "can_leave": character.can_leave,
        "can_settle": character.active and character.unsettled and not character.is_tireless,
        "can_purge": character.active and bool(character.intakes),
        "can_attack": character.active and bool(character.attack),
        "foe": character.foe,
        "concentrating": character.active and bool(scene.world.concentration(character.id)),
        "diagnosed": scene.campaign.hidden and scene.row(character.id).diagnosed,
        "notes": scene.row(character.id).notes,
    }


def _decisions(scene: Scene, character: Character) -> list[tuple[str, Decision]]:
    """Pairs each with their name, which a crowd's row needs."""
    if character.presence == "archived":
        return []
    decisions = display_of(scene.rules).status.decisions(scene, character)
    return [(character.name, decision) for decision in decisions]


def _changed(scene: Scene, members: list[Character]) -> Phrase:
    display = display_of(scene.rules).status
    count = sum(member.active and display.looks_changed(scene, member) for member in members)
    return [f", {count} changed"] if count else []


def _afterglow(scene: Scene, character: Character) -> Phrase:
    """Says what the dead still give off, as death puts out neither an aura nor an artifact."""
    carried = _carried(scene, character) if character.dead else []
    shining = [part for part in carried if not scene.around.is_suppressed(part)]
    if not shining:
        return []
    worst = max(shining, key=lambda part: scene.rules.level_danger(part.level or ""))
    return [" · still gives off ", zone_tag(scene.rules, worst)]


def _carried(scene: Scene, character: Character) -> list[Zone]:
    """Returns the live sources that they carry, each at the level that it now has."""
    sources = scene.world.carried_by(character.id) if character.presence == "present" else []
    return all_parts_at(sources, scene.rules, scene.clock)


def _next_up(scene: Scene, group: list[Character]) -> str:
    """Says what is due, or else points out a newcomer whom the party's map does not reach."""
    if due := conditions.next_up(scene, group):
        return due
    if all(one.is_local and one.active for one in group):
        return "not in All"
    if not scene.map or any(one.map or one.foe or not one.active for one in group):
        return ""
    return "no token" if any(one.map and not one.foe for one in scene.world.everyone) else ""


def _lines(scene: Scene, character: Character, budget: Budget) -> list[Phrase]:
    display = display_of(scene.rules).status
    lines: list[Phrase] = []
    if prognosis := display.prognosis(scene, character, budget):
        lines.append(prognosis)
    lines += status.exposure_lines(scene, character)
    # The hottest part of a crater or a plume comes first, and stands for the whole.
    parts = _carried(scene, character) if character.dead else scene.around.zones(character)
    hottest = {part.whole: part for part in reversed(parts)}
    lines += [_zone_line(scene, character, part) for part in reversed(hottest.values())]
    if character.attack:
        lines.append([attack_text(scene.rules, character.attack)])
    if scene.around.shields.cover(character):
        lines.append([Verdict("Shielded", good=True)])
    if found := detection(scene, character):
        lines += [[found.verdict], *found.sources]
    if character.gear:
        lines.append([", ".join(item_text(scene, character, i) for i in character.gear)])
    return lines


def _zone_line(scene: Scene, character: Character, zone: Zone) -> Phrase:
    if zone.carrier == character.id and (character.foe or character.dead or zone.artifact):
        own = "Its aura" if character.foe and not zone.artifact else f"Carries {zone.name}"
        is_suppressed = scene.around.is_suppressed(zone)
        return [f"{own}: ", "suppressed" if is_suppressed else zone_tag(scene.rules, zone)]
    if scene.around.is_suppressed(zone):
        return [f"Near {zone.name}, which is suppressed"]
    is_ahead = character.is_warned(scene.clock) and zone.level == scene.around.reading(character)
    return [f"{'At the edge of' if is_ahead else 'In'} {zone.name}: ", zone_tag(scene.rules, zone)]


def _facts(scene: Scene, character: Character) -> Iterator[str]:
    stats = character.stats
    if character.foe and not scene.rules.is_immune(stats):
        gauge = display_of(scene.rules).status.gauge(scene.rules, character, dark=False)
        yield f"{gauge.label} {gauge.value}"
    yield from display_of(scene.rules).status.facts(scene.rules, character)
    if stats.ac:
        yield f"AC {stats.ac}"
    if stats.poison != "normal":
        yield f"Poison {stats.poison}"
    if stats.advantage:
        yield f"Advantage {display_of(scene.rules).status.advantage}"
    if stats.gms_own:
        yield "NPC"
    if scene.campaign.hidden and scene.row(character.id).diagnosed:
        yield "Diagnosed"
