"""Random parties and stretches of play for the property tests."""

import random
from collections import Counter

from hypothesis import strategies as st

from rules.actions.health import Hit, Treat
from rules.actions.roster import SetPresence
from rules.actions.time import Group, Spend, Wait
from rules.engine.character import StatBlock
from rules.engine.state import Options
from rules.homebrew.library import BUILT_IN, built_in
from rules.units.clock import DAY, NIGHT
from tests.dose_rules import HOMEBREW

RULES = {key: built_in(key) for key in BUILT_IN} | HOMEBREW
GRID_KEYS = [key for key, rules in RULES.items() if rules.columns]
DOSE_KEYS = [key for key in RULES if key not in GRID_KEYS]
NAMES = ("a", "b", "c")
spans = st.sampled_from([1, 10, 12, 101, 601, NIGHT, DAY - 1, DAY, 3 * DAY + 7])
options = st.builds(
    Options, mixed_levels=st.sampled_from(["separate", "pooled"]), lingering=st.booleans()
)
stat_blocks = st.tuples(
    *(
        st.builds(
            StatBlock,
            name=st.just(name),
            con=st.integers(8, 30),
            save=st.integers(0, 14),
            advantage=st.booleans(),
            reduction=st.sampled_from([0, 0, 1]),
            resistance=st.sampled_from([0, 0, 25]),
        )
        for name in NAMES
    )
)


def stays(rules, level):
    """Where a level ticks, a stay is of a few ticks, since each may be typed."""
    if rules.columns:
        return spans
    return st.integers(1, 6 * rules.level(level).every)


def actions(rules):
    who = st.lists(st.sampled_from(NAMES), min_size=1, unique=True).map(tuple)
    levels = st.sampled_from([level.key for level in rules.levels])
    stay = levels.flatmap(lambda level: st.builds(Group, who, stays(rules, level), st.just(level)))
    stay = stay.map(lambda group: Spend((group,)))
    rest = st.builds(Group, who, st.sampled_from([NIGHT, 2 * DAY]), rest=st.just("night"))
    kinds = [
        stay,
        stay,
        rest.map(lambda group: Spend((group,))),
        st.builds(Wait, spans),
        st.builds(Treat, who, st.booleans(), st.integers(0, 2)),
        st.builds(SetPresence, st.sampled_from(NAMES), st.sampled_from(["present", "absent"])),
    ]
    if not rules.columns:
        kinds.append(st.builds(Treat, who, removes=st.sampled_from(["half", "1d4"])))
    if rules.bands or not rules.columns:
        kinds.append(st.builds(Hit, who, st.sampled_from(["7", "4d6"])))
    return st.lists(st.one_of(kinds), min_size=1, max_size=6)


def games_of(keys):
    return st.sampled_from(keys).flatmap(
        lambda key: st.tuples(
            st.just(key), options, stat_blocks, actions(RULES[key]), st.integers(0, 999)
        )
    )


GAMES = {"grid": games_of(GRID_KEYS), "dose": games_of(DOSE_KEYS)}


def fated(seed):
    """A roller under which each character's nth die for a purpose is fixed, whenever it falls."""
    used = Counter()

    def roll(who, purpose, sides):
        used[who, purpose] += 1
        return random.Random(f"{seed} {who} {purpose} {used[who, purpose]}").randint(1, sides)

    return roll
