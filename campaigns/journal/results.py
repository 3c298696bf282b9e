"""What an action came to, in a few words for the GM."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.presenters.wording import VERDICTS
from campaigns.journal.chronicle.fortunes import Fortune
from campaigns.journal.chronicle.reading import Chronicle
from rules.engine.events import Save, Suppressed
from rules.engine.state import Character
from rules.units.clock import DAY, plural
from rules.units.words import listed

MOST_MILESTONES = 6


def results(chronicle: Chronicle) -> Iterator[str]:
    """Yields “Ada and Bea: passed” for those who fared alike, and then a line for each crowd."""
    scene, alike = chronicle.scene, defaultdict(list)
    for fact in chronicle.events:
        if isinstance(fact.what, Suppressed):
            alike["suppressed"].append(fact.what.target)
    for who, fortune in chronicle.fortunes.items():
        if who not in scene.crowded and (result := _result(fortune)):
            alike[result].append(scene.name(who) or fortune.events[0].what.foe or "The enemy")
    yield from (f"{listed(names)}: {result}" for result, names in alike.items())
    for crowd in gathered(one for one in scene.world.everyone if one.crowd):
        if told := story(chronicle, crowd):
            yield f"{name_of(crowd)}: {told}"


def story(chronicle: Chronicle, group: Sequence[Character]) -> str:
    """Returns “fell sick on Day 2” for one, or “3 fell sick” for a crowd, and then their saves."""
    fortunes = [chronicle.fortune_of(character.id) for character in group]
    if len(group) == 1:
        latest = fortunes[0].milestones[-MOST_MILESTONES:]
        told = [f"{text} on Day {fact.at // DAY + 1}" for fact, text in latest]
    else:
        reached = (dict.fromkeys(text for _, text in one.milestones) for one in fortunes)
        counts = Counter(text for texts in reached for text in texts)
        told = [f"{count} {text}" for text, count in counts.items()]
    if saves := [save for fortune in fortunes for save in fortune.saves]:
        told.append(_saves_text(saves))
    return ", ".join(told)


def _result(fortune: Fortune) -> str:
    saves, rules, told = fortune.saves, fortune.events[0].rules, []
    if saves:
        told.append(_saves_text(saves) if len(saves) > 1 else VERDICTS[saves[0].result].text)
    told += [unit(rules, total) for unit, total in fortune.totals.items()]
    told += [text for _, text in fortune.story(lambda _, wording: wording.in_brief)[-1:]]
    return ", ".join(told)


def _saves_text(saves: Sequence[Save]) -> str:
    failed = sum(save.result != "success" for save in saves)
    if not failed or len(saves) == 1:
        return f"{plural(len(saves), 'save')} {'failed' if failed else 'passed'}"
    return f"{failed:,} of {plural(len(saves), 'save')} failed"
