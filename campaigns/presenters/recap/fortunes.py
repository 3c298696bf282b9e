"""What befell them in one day: sickness and recovery, fights, spells and memorable dice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from campaigns.presenters.event_wordings import wording_of
from campaigns.presenters.recap.facts import Fact
from campaigns.presenters.recap.sentences import Deed, times_text
from campaigns.presenters.secrets import PlayersScene
from campaigns.presenters.wording import check_total, roll_name
from rules.actions.monsters import MonsterAttack
from rules.dice.cup import NATURALS
from rules.engine.events import AttackRolled, D20Event, Died, Event, Save, SpellCast
from rules.ruleset import Ruleset
from rules.units.words import listed, listed_briefly

NARROW = 1
"""A save that passes by no more than this is a close call."""


def fortunes(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    yield from _changes(scene, facts)
    yield from _attacks(scene, facts)
    yield from _spells(facts)
    yield from _dice(scene, facts)


def _changes(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    """Of a run of someone's milestones of one kind, the last is told. The rest are told once."""
    deeds: dict[str, list[Deed]] = defaultdict(list)
    last_kinds: dict[str, str] = {}
    castings = {fact.number for fact in facts if isinstance(fact.what, SpellCast)}
    for place, (number, _, rules, event) in enumerate(facts):
        if not isinstance(event, Event) or not event.who:
            continue
        if event.foe:
            # Any other death of a foe may have gone unseen.
            if isinstance(event, Died) and number in castings:
                yield Deed(place, "was slain", subject=event.foe)
        elif text := _deed_text(scene, rules, event):
            theirs = deeds[event.who]
            if not wording_of(rules, event).milestone:
                if any(deed.text == text for deed in theirs):
                    continue
            elif last_kinds.get(event.who) == event.kind:
                theirs.pop()
            theirs.append(Deed(place, text, (event.who,)))
            last_kinds[event.who] = event.kind
    for theirs in deeds.values():
        yield from theirs


def _deed_text(scene: PlayersScene, rules: Ruleset, event: Event) -> str:
    wording = wording_of(rules, event)
    if wording.told_openly and not scene.campaign.hidden:
        return wording.told_openly(rules, event)
    return wording.seen_by_all(rules, event) if wording.seen_by_all and event.felt else ""


def _attacks(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    targets: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, int] = {}
    for place, fact in enumerate(facts):
        if isinstance(attack := fact.what, MonsterAttack):
            places.setdefault(attack.name, place)
            targets[attack.name][scene.name(attack.target) or "another creature"] += 1
    for name, counted in targets.items():
        told = [target + times_text(times) for target, times in counted.items()]
        yield Deed(places[name], f"attacked {listed_briefly(told)}", subject=name)


def _spells(facts: Sequence[Fact]) -> Iterator[Deed]:
    spells: dict[str | None, Counter[str]] = defaultdict(Counter)
    firsts: dict[str | None, tuple[int, SpellCast]] = {}
    for place, fact in enumerate(facts):
        if isinstance(cast := fact.what, SpellCast):
            firsts.setdefault(cast.who, (place, cast))
            spells[cast.who][cast.spell] += 1
    for who, (place, first) in firsts.items():
        text = f"cast {listed([name + times_text(times) for name, times in spells[who].items()])}"
        if who and not first.foe:
            yield Deed(place, text, (who,))
        else:
            yield Deed(place, text, subject=first.foe or "an enemy")


def _dice(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    """The players' naturals and close calls. Several of a kind are only counted."""
    players = {one.id for one in scene.world.party if one.is_player_character}
    alike: dict[tuple[str, int | None], list[tuple[int, Ruleset, D20Event]]] = defaultdict(list)
    for place, (_, _, rules, roll) in enumerate(facts):
        if isinstance(roll, D20Event) and roll.who and roll.who in players:
            if roll.check.kept in NATURALS:
                alike[roll.who, roll.check.kept].append((place, rules, roll))
            elif _is_close(roll):
                alike[roll.who, None].append((place, rules, roll))
    for (who, natural), rolls in alike.items():
        place, rules, roll = rolls[0]
        if len(rolls) > 1:
            count = f"{len(rolls):,}"
            text = (
                f"rolled {count} natural {natural}s"
                if natural
                else f"scraped through {count} saves"
            )
        elif natural:
            against = "" if scene.campaign.hidden else f" {_against(roll)}"
            text = f"rolled a natural {natural} on {_a_roll(rules, roll)}{against}"
        else:
            text = f"scraped through {_a_roll(rules, roll)} with {check_total(roll.check)}"
            text += f" {_against(roll)}"
        yield Deed(place, text, (who,))


def _is_close(roll: D20Event) -> bool:
    margin = roll.check.total - roll.check.test.dc
    return isinstance(roll, Save) and roll.result == "success" and margin <= NARROW


def _a_roll(rules: Ruleset, roll: D20Event) -> str:
    if isinstance(roll, AttackRolled):
        return "an attack"
    name = roll_name(rules, roll.kind)
    article = "an" if name.startswith(tuple("AEIOU")) else "a"
    return f"{article} {name}{'' if name.endswith(' save') else ' check'}"


def _against(roll: D20Event) -> str:
    if isinstance(roll, AttackRolled):
        return f"against {roll.target}"
    return f"against DC {roll.check.test.dc}"
