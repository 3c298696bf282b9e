"""Tells one day's sickness and recovery, blasts, fights, spells, readings and notable dice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from campaigns.core.presenters.wording import Wording, Words, check_total, roll_name
from campaigns.core.registry import wording_of
from campaigns.core.scene import Scene
from campaigns.journal.chronicle import Activity, CharacterEvents, Fact, Order, events_by_character
from campaigns.story.known_names import KnownNames
from campaigns.story.recap.sentences import Clause, times_text
from rules.actions.gear import PickUp, PutDown
from rules.actions.maps import Detonate
from rules.actions.monsters import MonsterAttack
from rules.dice.cup import NATURALS, Check
from rules.dice.styles import Pool
from rules.engine.events import (
    AttackRolled,
    CheckEvent,
    CounterPeaked,
    CounterWarned,
    Event,
    Save,
    SpellCast,
)
from rules.ruleset import Ruleset
from rules.units.words import listed, listed_briefly

NARROW = 1
"""A save that passes by no more than this is a close call."""


def actions(activities: Sequence[Fact[Activity]], names: KnownNames) -> Iterator[Clause]:
    targets: dict[str, Counter[str]] = defaultdict(Counter)
    firsts: dict[str, Order] = {}
    for fact in activities:
        action = fact.what
        if isinstance(action, Detonate) and action.zones:
            left = listed([zone.name for zone in action.zones])
            yield Clause(fact.order, f"went off, leaving {left}", subject="a blast")
        elif isinstance(action, PickUp | PutDown):
            verb = "picked up" if isinstance(action, PickUp) else "put down"
            yield Clause(fact.order, f"{verb} {action.name}", (action.holder,))
        elif isinstance(action, MonsterAttack):
            firsts.setdefault(action.name, fact.order)
            targets[action.name][names.of_character(action.target) or "another creature"] += 1
    attackers = defaultdict(list)
    for name, counted in targets.items():
        told = [target + times_text(times) for target, times in counted.items()]
        attackers[f"attacked {listed_briefly(told)}"].append(name)
    for text, foes in attackers.items():
        subject = listed_briefly([name or "a creature" for name in foes])
        yield Clause(firsts[foes[0]], text, subject=subject)


def counter_readings(events: Sequence[Fact[Event]]) -> Iterator[Clause]:
    """Yields the day's highest reading, with a warning of anything higher still."""
    peak = _highest(events, CounterPeaked)
    warning = _highest(events, CounterWarned)
    texts = [f"peaked at {peak.rules.level(peak.what.level).name}"] if peak else []
    if warning and (not peak or _heat(warning) > _heat(peak)):
        texts.append(f"warned of {warning.rules.level(warning.what.level).name} ahead")
    if texts:
        order = max(reading.order for reading in (peak, warning) if reading)
        yield Clause(order, listed(texts), subject="the Geiger counter")


def _highest(events: Sequence[Fact[Event]], kind: type[Event]) -> Fact[Any] | None:
    return max((fact for fact in events if isinstance(fact.what, kind)), key=_heat, default=None)


def _heat(reading: Fact[Any]) -> int:
    return reading.rules.heat(reading.what.level)


def personal_events(
    scene: Scene, events: Sequence[Fact[Event]], names: KnownNames
) -> Iterator[Clause]:
    def words(event: Event, wording: Wording[Event]) -> Words[Event] | None:
        if wording.told_openly and not scene.campaign.hidden:
            return wording.told_openly
        return wording.seen_by_all if event.felt else None

    players = {one.id for one in scene.world.party if one.is_player_character}
    castings = {f.number for f in events if isinstance(f.what, SpellCast) and f.what.who in players}
    for who, theirs in events_by_character(events).items():
        foe = theirs[0].what.foe
        if foe or not who:
            yield from _spells(theirs, subject=names.of_foe(foe) or "an enemy")
            # Any other death of a foe may have gone unseen.
            if theirs.death and theirs.death.number in castings:
                yield Clause(theirs.death.order, "was slain", subject=foe)
            continue
        yield from (Clause(fact.order, text, (who,)) for fact, text in theirs.worded(words))
        yield from _spells(theirs, who=(who,))
        if who in players:
            yield from _notable_roll(who, theirs, hidden=scene.campaign.hidden)


def _spells(
    events: CharacterEvents, who: tuple[str, ...] = (), subject: str = ""
) -> Iterator[Clause]:
    casts = [(f.order, f.what.spell) for f in events if isinstance(f.what, SpellCast)]
    if casts:
        counted = Counter(spell for _, spell in casts)
        spells = listed([spell + times_text(times) for spell, times in counted.items()])
        yield Clause(casts[0][0], f"cast {spells}", who, subject)


def _notable_roll(who: str, events: CharacterEvents, *, hidden: bool) -> Iterator[Clause]:
    """Tells the weightiest of the naturals and close calls that decided something."""
    rolls = [
        (led_to_milestone, fact.order, text)
        for fact, led_to_milestone in _decisive_rolls(events)
        if (text := _roll_text(fact.rules, fact.what, hidden=hidden))
    ]
    if rolls:
        _, order, text = max(rolls)
        yield Clause(order, text, (who,))


def _decisive_rolls(events: CharacterEvents) -> Iterator[tuple[Fact[CheckEvent], bool]]:
    """Yields the checks that something hung on, each with whether a milestone came of it.
    A daily save, or one of a run, counts only if one did."""
    for _, at_once in groupby(events, key=lambda fact: (fact.number, fact.at)):
        roll = None
        for fact in at_once:
            event = fact.what
            milestone = wording_of(fact.rules, event).milestone
            if isinstance(event, CheckEvent):
                roll = Fact(*fact[:-1], event)
                if not event.folded and not (isinstance(event, Save) and event.daily):
                    yield roll, False
            elif roll and event.felt and milestone and milestone(fact.rules, event):
                yield roll, True


def _roll_text(rules: Ruleset, roll: CheckEvent, *, hidden: bool) -> str:
    check = roll.check
    natural = f"rolled a natural {check.kept} on {_a_roll(rules, roll)}"
    if hidden:
        # The words must not depend on how the roll turned out.
        return natural
    went_well = roll.result in ("success", "hit", "critical hit")
    against = roll.target if isinstance(roll, AttackRolled) else f"DC {check.test.dc}"
    if check.natural and went_well == (check.natural == max(NATURALS)):
        return f"{natural} against {against}"
    if not (isinstance(roll, Save) and went_well and _is_narrow(check)):
        return ""
    scraped = f"scraped through {_a_roll(rules, roll)} with"
    if check.test.style:
        return f"{scraped} exactly the {check_total(check)} needed"
    return f"{scraped} {check_total(check)} against {against}"


def _is_narrow(check: Check) -> bool:
    # In a pool, just enough sixes is the usual pass.
    if check.extra.passed is not None or isinstance(check.test.style, Pool):
        return False
    return check.total - check.test.dc <= (0 if check.test.style else NARROW)


def _a_roll(rules: Ruleset, roll: CheckEvent) -> str:
    if isinstance(roll, AttackRolled):
        return "an attack"
    name = roll_name(rules, roll.kind)
    article = "an" if name.startswith(tuple("AEIOU")) else "a"
    return f"{article} {name}{'' if name.endswith(' save') else ' check'}"
