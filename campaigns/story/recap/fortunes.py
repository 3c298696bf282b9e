"""What befell them in one day: sickness and recovery, blasts, fights, spells and telling dice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from campaigns.core.presenters.wording import Wording, Words, check_total, roll_name
from campaigns.core.scene import Scene
from campaigns.journal.chronicle.facts import Doing, Fact, Order
from campaigns.journal.chronicle.fortunes import Fortune, fortunes_in
from campaigns.journal.chronicle.names import KnownNames
from campaigns.story.recap.sentences import Deed, times_text
from rules.actions.gear import PickUp, PutDown
from rules.actions.monsters import MonsterAttack
from rules.actions.places import Detonate
from rules.dice.cup import NATURALS
from rules.engine.events import AttackRolled, D20Event, Event, Save, SpellCast
from rules.ruleset import Ruleset
from rules.units.words import listed, listed_briefly

NARROW = 1
"""A save that passes by no more than this is a close call."""


def acts(scene: Scene, doings: Sequence[Fact[Doing]]) -> Iterator[Deed]:
    targets: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, Order] = {}
    for fact in doings:
        action = fact.what
        if isinstance(action, Detonate) and action.zones:
            left = listed([zone.name for zone in action.zones])
            yield Deed(fact.place, f"went off, leaving {left}", subject="a blast")
        elif isinstance(action, PickUp | PutDown):
            verb = "picked up" if isinstance(action, PickUp) else "put down"
            yield Deed(fact.place, f"{verb} {action.name}", (action.holder,))
        elif isinstance(action, MonsterAttack):
            places.setdefault(action.name, fact.place)
            targets[action.name][scene.name(action.target) or "another creature"] += 1
    attackers = defaultdict(list)
    for name, counted in targets.items():
        told = [target + times_text(times) for target, times in counted.items()]
        attackers[f"attacked {listed_briefly(told)}"].append(name)
    for text, names in attackers.items():
        subject = listed_briefly([name or "a creature" for name in names])
        yield Deed(places[names[0]], text, subject=subject)


def fortunes(scene: Scene, events: Sequence[Fact[Event]], names: KnownNames) -> Iterator[Deed]:
    def words(event: Event, wording: Wording[Event]) -> Words[Event] | None:
        if wording.told_openly and not scene.campaign.hidden:
            return wording.told_openly
        return wording.seen_by_all if event.felt else None

    players = {one.id for one in scene.world.party if one.is_player_character}
    castings = {f.number for f in events if isinstance(f.what, SpellCast) and f.what.who in players}
    for who, fortune in fortunes_in(events).items():
        foe = fortune.events[0].what.foe
        if foe or not who:
            yield from _spells(fortune, subject=names.of_foe(foe) or "an enemy")
            # Any other death of a foe may have gone unseen.
            if fortune.death and fortune.death.number in castings:
                yield Deed(fortune.death.place, "was slain", subject=foe)
            continue
        yield from (Deed(fact.place, text, (who,)) for fact, text in fortune.story(words))
        yield from _spells(fortune, who=(who,))
        if who in players:
            yield from _telling_roll(scene, who, fortune)


def _spells(fortune: Fortune, who: tuple[str, ...] = (), subject: str = "") -> Iterator[Deed]:
    casts = [(f.place, f.what.spell) for f in fortune.events if isinstance(f.what, SpellCast)]
    if casts:
        counted = Counter(spell for _, spell in casts)
        spells = listed([spell + times_text(times) for spell, times in counted.items()])
        yield Deed(casts[0][0], f"cast {spells}", who, subject)


def _telling_roll(scene: Scene, who: str, fortune: Fortune) -> Iterator[Deed]:
    """Of the naturals and close calls that decided something, the weightiest is told."""
    hidden = scene.campaign.hidden
    rolls = [
        (led_to_milestone, fact.place, text)
        for fact, led_to_milestone in fortune.decisive_rolls()
        if (text := _roll_text(fact.rules, fact.what, hidden=hidden))
    ]
    if rolls:
        _, place, text = max(rolls)
        yield Deed(place, text, (who,))


def _roll_text(rules: Ruleset, roll: D20Event, *, hidden: bool) -> str:
    """In a hidden campaign it must not depend on how the roll turned out."""
    check, went_well = roll.check, roll.result in ("success", "hit", "critical hit")
    natural = f"rolled a natural {check.kept} on {_a_roll(rules, roll)}"
    if hidden:
        return natural
    if check.kept in NATURALS and went_well == (check.kept == max(NATURALS)):
        return f"{natural} {_against(roll)}"
    if isinstance(roll, Save) and went_well and check.total - check.test.dc <= NARROW:
        return f"scraped through {_a_roll(rules, roll)} with {check_total(check)} {_against(roll)}"
    return ""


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
