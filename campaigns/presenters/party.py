"""The GM's view of the party: a card each, and what is coming up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.presenters import magic, status
from campaigns.presenters.maps import zone_tag
from campaigns.presenters.odds import prognosis
from campaigns.presenters.phrases import Phrase, Verdict, listed
from campaigns.queries import Scene
from rules.engine.state import Character
from rules.space.places import Zone
from rules.units.clock import format_clock, format_rough

COMING_UP = 8


@dataclass(frozen=True)
class Card:
    id: str
    name: str
    state: str
    """“present”, “absent”, “archived” or “dead”."""
    presence: str
    gauge: status.Gauge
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
    return [_card(scene, character) for character in scene.world.everyone]


def _card(scene: Scene, character: Character) -> Card:
    lines = [*status.sickness_lines(scene, character), *filter(None, [prognosis(scene, character)])]
    lines += status.exposure_lines(scene, character)
    lines += [_zone_line(scene, zone) for zone in scene.around.zones(character)]
    if scene.around.shields.cover(character):
        lines.append([Verdict("Shielded", good=True)])
    if found := magic.detection(scene, character):
        lines += [[found.verdict], *found.sources]
    if character.gear:
        lines.append([", ".join(magic.item_text(scene, character, i) for i in character.gear)])
    if effects := status.effects(scene.world.campaign.options, character):
        lines.insert(0, [_sentence(", ".join(effects))])
    if character.injuries:
        lines.append([f"Injuries: {', '.join(character.injuries)}"])
    return Card(
        id=character.id,
        name=character.name,
        state="dead" if character.dead else character.presence,
        presence=character.presence,
        gauge=status.gauge(scene.rules, character),
        facts=[fact for fact in _facts(scene, character) if fact],
        lines=lines,
        can_leave=character.active and bool(character.stay or character.inside),
        can_settle=character.active and character.day is not None and character.day.unsettled,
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
    yield status.save_text(scene.rules, character) * (not character.dead)
    yield status.creep_text(scene.rules, character) * bool(character.creep)
    yield f"{character.drain} drained" * bool(character.drain)
    yield f"{character.from_radiation} from radiation" * bool(character.from_radiation)
    yield f"{character.hp_lost} hp lost" * bool(character.hp_lost)
    yield f"AC {stats.ac}" * bool(stats.ac)
    yield "Immune to radiation" * stats.immune
    yield f"Poison {stats.poison}" * (stats.poison != "normal")
    yield "Advantage against poison" * stats.advantage


def coming_up(scene: Scene) -> list[Due]:
    names = defaultdict(list)
    for character in scene.world.party:
        for timer in _timers(scene, character) if character.active else ():
            names[timer].append(character.name)
    clock = scene.clock
    for spell in scene.world.spells_in_force():
        if spell.ends is not None:
            names[spell.ends, "ends"].append(spell.name)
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
    if sickness := character.sickness:
        severity = scene.rules.severity(sickness.severity)
        onset, save = f"{severity.name} sickness sets in", f"daily save, DC {severity.dc}"
        yield sickness.due, onset if sickness.incubating else save
    yield from ((pending.due, "damage from a passed save") for pending in character.pending)
    if character.cure_at:
        yield character.cure_at, "medicine takes effect"
    yield from ((i.until, f"{i.gear.name} wears off") for i in character.gear if i.until)
    if character.day:
        yield character.day.ends, "exposure day ends"
    if character.stay and character.stay.ends:
        yield character.stay.ends, "stay ends"
    if character.walk:
        yield character.walk.ends, "walk ends"
    elif character.rest:
        yield character.rest.ends, "rest ends"
