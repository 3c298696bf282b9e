"""The GM's view of the party: a card each, and what is coming up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.mechanics.registry import display_of
from campaigns.presenters import gear, spells, status
from campaigns.presenters.gauge import Gauge
from campaigns.presenters.maps import zone_tag
from campaigns.presenters.phrases import Phrase, Verdict
from campaigns.queries import Scene
from rules.engine.state import Character
from rules.engine.timeline import timers_of
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget
from rules.space.places import Zone
from rules.spells.running import spell_timers
from rules.units.clock import format_clock, format_rough
from rules.units.words import listed

COMING_UP = 8
STEPS_FOR_ALL_PROGNOSES = 100_000
_TIMER_TEXTS = {
    "dose": "{} wears off",
    "stay": "stay ends",
    "walk": "walk ends",
    "rest": "rest ends",
}


@dataclass(frozen=True)
class Card:
    id: str
    name: str
    state: str
    """“present”, “absent”, “archived” or “dead”."""
    presence: str
    gauge: Gauge
    facts: list[str]
    lines: list[Phrase]
    can_leave: bool
    can_settle: bool
    foe: bool
    concentrating: bool
    diagnosed: bool
    notes: str


@dataclass(frozen=True)
class Due:
    left: str
    when: str
    who: str
    what: str


def cards(scene: Scene) -> list[Card]:
    budget = Budget(STEPS_FOR_ALL_PROGNOSES)
    return [_card(scene, character, budget) for character in scene.world.everyone]


def _card(scene: Scene, character: Character, budget: Budget) -> Card:
    display = display_of(scene.rules).status
    lines = display.course_lines(scene, character)
    if prognosis := display.prognosis(scene, character, budget):
        lines.append(prognosis)
    lines += status.exposure_lines(scene, character)
    lines += [_zone_line(scene, zone) for zone in scene.around.zones(character)]
    if scene.around.shields.cover(character):
        lines.append([Verdict("Shielded", good=True)])
    if found := spells.detection(scene, character):
        lines += [[found.verdict], *found.sources]
    if character.gear:
        lines.append([", ".join(gear.item_text(scene, character, i) for i in character.gear)])
    if effects := status.effects(scene, character):
        lines.insert(0, [_sentence(", ".join(effects))])
    lines += display.lasting_lines(character)
    return Card(
        id=character.id,
        name=character.name,
        state="dead" if character.dead else character.presence,
        presence=character.presence,
        gauge=display.gauge(scene.rules, character, dark=False),
        facts=list(_facts(scene, character)),
        lines=lines,
        can_leave=character.active and bool(character.stay or character.inside),
        can_settle=character.active and character.unsettled,
        foe=character.foe,
        concentrating=character.active and bool(scene.world.concentration(character.id)),
        diagnosed=scene.campaign.hidden and scene.row(character.id).diagnosed,
        notes=scene.row(character.id).notes,
    )


def _zone_line(scene: Scene, zone: Zone) -> Phrase:
    if scene.around.is_suppressed(zone):
        return [f"Near {zone.name}, which is suppressed"]
    return [f"In {zone.name}: ", zone_tag(scene.rules, zone)]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _facts(scene: Scene, character: Character) -> Iterator[str]:
    stats = character.stats
    if not character.dead:
        yield status.save_text(scene.rules, character)
    yield from display_of(scene.rules).status.facts(scene.rules, character)
    if stats.ac:
        yield f"AC {stats.ac}"
    if stats.immune:
        yield "Immune to radiation"
    if stats.poison != "normal":
        yield f"Poison {stats.poison}"
    if stats.advantage:
        yield "Advantage against poison"


def coming_up(scene: Scene) -> list[Due]:
    names = defaultdict(list)
    for character in scene.world.party:
        for timer in _timers(scene, character) if character.active else ():
            names[timer].append(character.name)
    clock = scene.clock
    for ending in spell_timers(scene.world):
        if ending.kind == "spell" and ending.due is not None:
            names[ending.due, "ends"].append(ending.about)
    for zone in scene.world.zones.values():
        for due, what in ((zone.starts, "starts"), (zone.ends, "ends")):
            if zone.on and due is not None and due > clock:
                names[due, what].append(zone.name)
    return [
        Due(
            format_rough(due - clock) if due > clock else "now",
            format_clock(due),
            listed(who),
            what,
        )
        for (due, what), who in sorted(names.items())[:COMING_UP]
    ]


def _timers(scene: Scene, character: Character) -> Iterator[tuple[int, str]]:
    rules, levels = scene.rules, scene.around.levels(character)
    for timer in timers_of(mechanic_of(rules).harm, rules, character, levels, scene.clock):
        if timer.kind in _TIMER_TEXTS:
            text = _TIMER_TEXTS[timer.kind].format(timer.about)
        else:
            text = display_of(rules).status.timer_text(rules, timer)
        if text and timer.due is not None:
            yield timer.due, text
