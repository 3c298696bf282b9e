"""The wording of the events that every mechanic has, and where to find that of any event."""

from typing import Any

from campaigns.core.presenters.phrases import Phrase, Verdict, Working, level_tag
from campaigns.core.presenters.wording import (
    Wording,
    check_phrase,
    dice_phrase,
    own_roll,
    saying,
    told_alike,
)
from campaigns.core.registry import display_of
from campaigns.maps.travel.cautions import saves_in_brief, saves_text
from campaigns.party import journal
from campaigns.spells import journal as spell_wordings
from rules.engine import events
from rules.engine.events import Event
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.units.clock import format_rough, plural
from rules.units.distances import format_distance
from rules.units.words import listed

_TAKES_IN = {"ingested": "swallows", "inhaled": "breathes in", "injury": "is wounded by"}
_TOOK_IN = {"ingested": "swallowed", "inhaled": "breathed in", "injury": "was wounded by"}
_HALTS = {
    "fallout": "is reached by fallout",
    "sick": "has fallen sick",
    "danger": "could die of the next failure",
    "death": "has died",
    "full": "This is as much as one action holds",
}


def wording_of(rules: Ruleset, event: Event) -> Wording[Any]:
    return _COMMON.get(type(event)) or _own_wording(rules, event)


def wordings_under(rules: Ruleset) -> list[Wording[Any]]:
    return [*_COMMON.values(), *display_of(rules).journal.wordings]


def gm_phrase(rules: Ruleset, event: Event) -> Phrase:
    return wording_of(rules, event).for_gm(rules, event)


def player_phrase(rules: Ruleset, event: Event) -> Phrase:
    """An event as the character lived it, with none of the rules behind it."""
    phrase = wording_of(rules, event).for_player
    assert phrase, f"“{event.kind}” cannot be felt"
    return phrase(rules, event)


def halt_text(rules: Ruleset, reason: str) -> str:
    return display_of(rules).status.halts.get(reason, _HALTS[reason])


def from_afar(placed: events.Placed) -> str:
    return "" if placed.feet is None else f", {format_distance(placed.feet, placed.unit)} away"


def _own_wording(rules: Ruleset, event: Event) -> Wording[Any]:
    for wording in display_of(rules).journal.wordings:
        if wording.event is type(event):
            return wording
    raise RuleError(f"The {rules.mechanic} mechanic has no event called “{event.kind}”.")


def _save(rules: Ruleset, save: events.Save) -> Phrase:
    if not save.daily:
        return check_phrase(save)
    tag = display_of(rules).journal.save_tag(rules, save.check.test.severity or "")
    return [*check_phrase(save), Working(["daily save against ", tag])]


def _rolled(rules: Ruleset, event: events.DiceRolled) -> Phrase:
    purposes = {"": "", "duration": "for how long", "damage": f"{event.damage_type} damage".strip()}
    return [
        f"rolls {event.rolled.total} {purposes[event.of]}".strip(),
        *dice_phrase(event.rolled, rules),
    ]


def _given(rules: Ruleset, event: events.GearGiven) -> Phrase:
    doses = f" ({plural(event.doses, 'dose')})" if event.doses else ""
    return [f"gets {event.gear}{doses}"]


def _used(rules: Ruleset, event: events.GearUsed) -> Phrase:
    verb = "is treated with" if event.is_medicine else "takes"
    return [f"{verb} {event.gear}" + (" (the last dose)" if event.last else "")]


def _was_treated(rules: Ruleset, event: events.GearUsed) -> str:
    return f"{'was treated with' if event.is_medicine else 'took'} {event.gear}"


def _left(rules: Ruleset, event: events.GearLeft) -> Phrase:
    return [f"hands {event.gear} to {event.to}" if event.to else f"puts down {event.gear}"]


def _taken_in(rules: Ruleset, event: events.TakenIn) -> Phrase:
    told = f"{_TAKES_IN[event.way]} {event.label}: "
    return [told, level_tag(rules, event.level), f" for {format_rough(event.rounds)}"]


def _cut_short(_rules: Ruleset, event: events.CutShort) -> Phrase:
    if event.plan == "night":
        return ["the coming night’s rest is called off"]
    return [f"{event.plan} cut short, with {format_rough(event.left)} to go"]


_WORDINGS: tuple[Wording[Any], ...] = (
    Wording(events.Save, _save, own_roll),
    Wording(events.DiceRolled, _rolled),
    told_alike(
        events.Joined, lambda _, e: ["joins the party"], seen_by_all=saying("joined the party")
    ),
    told_alike(events.PresenceSet, lambda _, e: [f"is {e.presence}"]),
    told_alike(
        events.Died,
        lambda _, e: [Verdict("dies", good=False)],
        in_brief=saying("dies"),
        milestone=saying("died"),
        seen_by_all=saying("died"),
    ),
    Wording(
        events.Halted,
        lambda rules, e: [f"{halt_text(rules, e.reason)}, so time stops here"],
        place="aside",
        told_openly=lambda _, e: "was left one bad roll from death" if e.reason == "danger" else "",
    ),
    Wording(events.CutShort, _cut_short, place="group"),
    Wording(
        events.Placed,
        lambda _, e: [f"placed at the start of the walk{from_afar(e)}"],
        place="group",
    ),
    told_alike(
        events.Marched,
        lambda rules, e: [f"a forced march calls for {saves_text(rules, e.days)}"],
        place="group",
        in_brief=lambda rules, e: f"a forced march calls for {saves_in_brief(rules, e.days)}",
    ),
    Wording(
        events.Entered,
        lambda rules, e: [f"at {rules.level(e.level).name} until they leave"],
        place="opens",
    ),
    told_alike(
        events.CounterPeaked,
        lambda rules, e: ["the Geiger counter peaks at ", level_tag(rules, e.level)],
        place="opens",
    ),
    told_alike(
        events.CounterWarned,
        lambda rules, e: ["the Geiger counter warns of ", level_tag(rules, e.level), " just ahead"],
        place="opens",
    ),
    told_alike(events.GearGiven, _given),
    told_alike(events.GearUsed, _used, place="opens", seen_by_all=_was_treated),
    told_alike(events.GearLeft, _left, place="opens"),
    Wording(events.GearRefitted, lambda _, e: [f"{e.gear} is updated from the catalogue"]),
    Wording(events.TakenIn, _taken_in, told_openly=lambda _, e: f"{_TOOK_IN[e.way]} {e.label}"),
    Wording(events.Purged, lambda _, e: [f"is purged of {listed(list(e.labels))}"]),
    told_alike(events.WornOff, lambda _, e: [f"{e.gear} wears off"]),
    *spell_wordings.WORDINGS,
    *journal.WORDINGS,
)
_COMMON = {wording.event: wording for wording in _WORDINGS}
