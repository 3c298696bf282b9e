"""The saves that a forced march owes, which the table rolls."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from campaigns.core.presenters.crowds import named
from campaigns.core.registry import display_of
from rules.engine.marches import saves_ahead
from rules.engine.state import World
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.places import Walk
from rules.units.clock import plural


def forced_march(walk: Walk, who: Iterable[str], world: World, rules: Ruleset) -> list[str]:
    """Returns a sentence for all who would owe the same, if they set out now."""
    alike, state, going = defaultdict(list), world.campaign, set(who)
    for character in (one for one in world.everyone if one.id in going):
        if owed := saves_ahead(rules, state.options, character, walk, state.clock):
            alike[saves_text(rules, owed)].append(character)
    return [
        f"For a forced march, {named(group)} would {'each ' if group[1:] else ''}owe {text}."
        for text, group in alike.items()
    ]


def saves_text(rules: Ruleset, days: Sequence[Sequence[int]]) -> str:
    """Returns the saves, and what a failure costs."""
    failure = "each failure" if sum(map(len, days)) > 1 else "a failure"
    return f"{saves_in_brief(rules, days)}, with {mechanic_of(rules).march_penalty} for {failure}"


def saves_in_brief(rules: Ruleset, days: Sequence[Sequence[int]]) -> str:
    """Returns “2 Constitution saves (DC 11 and 12)”."""
    runs = []
    for dcs, alike in groupby(days):
        count = len(list(alike))
        runs.append(_dcs_text(dcs) + (f" on each of {count} days" if count > 1 else ""))
    saves = plural(sum(map(len, days)), f"{display_of(rules).status.save_name(rules)} save")
    return f"{saves} ({', then '.join(runs)})"


def _dcs_text(dcs: Sequence[int]) -> str:
    if len(dcs) == 1:
        return f"DC {dcs[0]}"
    return f"DC {dcs[0]} {'and' if len(dcs) == 2 else 'to'} {dcs[-1]}"
